import { Menu } from '@mantine/core';
import { ArrowLeft, ArrowRight } from 'lucide-react';
import type { Side } from '../../../shared/settings/mapping.ts';
import { useMappings } from '../mappings/store.ts';
import { canCopy } from './repairs.ts';
import { t } from './text.ts';

interface Props {
  mapping: string;
  onCopy(to: Side): void;
  /** A side with nothing to copy from. */
  lacking?: Side[];
}

/** Menu items that copy either way, where the mapping's records can be copied. */
export function CopyItems({ mapping, onCopy, lacking = [] }: Props) {
  const settings = useMappings()[mapping];
  return (
    <>
      <Menu.Item
        leftSection={<ArrowLeft size={14} />}
        disabled={lacking.includes('sql') || !canCopy(settings, 'redis')}
        onClick={() => onCopy('redis')}
      >
        {t('copyTo.redis')}
      </Menu.Item>
      <Menu.Item
        leftSection={<ArrowRight size={14} />}
        disabled={lacking.includes('redis') || !canCopy(settings, 'sql')}
        onClick={() => onCopy('sql')}
      >
        {t('copyTo.sql')}
      </Menu.Item>
      {!canCopy(settings, 'redis') && <Menu.Label maw={260}>{t('record.onlyApplication')}</Menu.Label>}
    </>
  );
}
