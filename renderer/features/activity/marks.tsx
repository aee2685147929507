import { Badge, Text } from '@mantine/core';
import { formatTime } from '../../ui/format.ts';
import { t } from './text.ts';

/** A time of day with `digits` places of its second. */
export function Clock({ at, digits = 3 }: { at: number; digits?: 3 | 6 }) {
  const micros = `${Math.round(at * 1000)}`.slice(-6);
  return (
    <Text span c="dimmed" className="mono" ff="monospace" fz="xs">
      {formatTime(at)}.{micros.slice(0, digits)}
    </Text>
  );
}

export const OwnMark = () => (
  <Badge component="span" size="xs" variant="default" tt="none" mr={6} title={t('ownHint')}>
    {t('own')}
  </Badge>
);
