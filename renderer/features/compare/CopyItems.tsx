import { Menu } from '@mantine/core';
import { ArrowLeft, ArrowRight, type LucideIcon } from 'lucide-react';
import type { Side } from '../../../shared/settings/mapping.ts';
import { MenuItem } from '../../ui/buttons.tsx';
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
  const item = (from: Side, to: Side, icon: LucideIcon) => {
    const disabled = lacking.includes(from) || !canCopy(settings, to);
    return <MenuItem icon={icon} label={t(`copyTo.${to}`)} disabled={disabled} onClick={() => onCopy(to)} />;
  };
  return (
    <>
      {item('sql', 'redis', ArrowLeft)}
      {item('redis', 'sql', ArrowRight)}
      {!canCopy(settings, 'redis') && <Menu.Label maw={260}>{t('record.onlyApplication')}</Menu.Label>}
    </>
  );
}
