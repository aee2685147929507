import { Button, Menu, Text } from '@mantine/core';
import { ChevronDown } from 'lucide-react';
import type { Outcome } from '../../../shared/changes.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import { CopyItems } from './CopyItems.tsx';
import classes from './compare.module.css';
import { copy, reconcile } from './repairs.ts';
import { t } from './text.ts';

export function SelectionBar({
  mapping,
  records,
  onClear,
}: {
  mapping: string;
  records: RecordRef[];
  onClear(): void;
}) {
  const clearIfApplied = (outcome?: Outcome) => outcome && onClear();
  return (
    <div className={classes.bar} role="toolbar" aria-label={t('selected', { count: records.length })}>
      <Text fw={550} flex={1}>
        {t('selected', { count: records.length })}
      </Text>
      <Button onClick={onClear}>{t('clearSelection')}</Button>
      <Menu position="top-end">
        <Menu.Target>
          <Button rightSection={<ChevronDown size={14} />}>{t('copy')}</Button>
        </Menu.Target>
        <Menu.Dropdown>
          <CopyItems mapping={mapping} onCopy={(to) => copy(mapping, to, records).then(clearIfApplied)} />
        </Menu.Dropdown>
      </Menu>
      <Button variant="filled" onClick={() => reconcile(mapping, records).then(clearIfApplied)}>
        {t('reconcileCount', { count: records.length })}
      </Button>
    </div>
  );
}
