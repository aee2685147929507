import { Badge } from '@mantine/core';
import { t } from './text.ts';

export const OwnMark = () => (
  <Badge component="span" size="xs" variant="default" tt="none" mr={6} title={t('ownHint')}>
    {t('own')}
  </Badge>
);
