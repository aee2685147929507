import { Menu } from '@mantine/core';
import { ArrowLeft, ArrowRight } from 'lucide-react';
import type { Side } from '../../../shared/settings/mapping.ts';
import { t } from './text.ts';

/** Menu items that copy either way. `lacking` is a side with nothing to copy from. */
export function CopyItems({ onCopy, lacking = [] }: { onCopy(to: Side): void; lacking?: Side[] }) {
  return (
    <>
      <Menu.Item
        leftSection={<ArrowLeft size={14} />}
        disabled={lacking.includes('sql')}
        onClick={() => onCopy('redis')}
      >
        {t('copyTo.redis')}
      </Menu.Item>
      <Menu.Item
        leftSection={<ArrowRight size={14} />}
        disabled={lacking.includes('redis')}
        onClick={() => onCopy('sql')}
      >
        {t('copyTo.sql')}
      </Menu.Item>
    </>
  );
}
