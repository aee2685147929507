import { Button, Group, Menu, Text } from '@mantine/core';
import { GitCompareArrows, KeyRound, RotateCw, Table2 } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { isDrift, type RecordView, refId, relationDiffers } from '../../../shared/findings.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import { navigate, useNavigation } from '../../app/navigation.ts';
import { Slot } from '../../app/Slot.tsx';
import { CopyIcon, MenuItem, MoreMenu } from '../../ui/buttons.tsx';
import { formatDuration } from '../../ui/format.ts';
import { Hint, Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { RecordName } from '../../ui/Value.tsx';
import { useMappings } from '../mappings/store.ts';
import { openRowOf } from '../tables/links.ts';
import { AlignedFields } from './AlignedFields.tsx';
import { CopyItems } from './CopyItems.tsx';
import classes from './compare.module.css';
import { mayLackKey, RecordStatus } from './RecordStatus.tsx';
import { copy, reconcile, refOf } from './repairs.ts';
import { t } from './text.ts';

interface Props {
  record: RecordView;
  /** The record should be read again: it was written, or the user asked. */
  onChanged(): void;
}

/** A ref for the box that scrolls a record's fields, which brings the first difference into its view. */
export function useShownDifference(record: RecordView | undefined) {
  const body = useRef<HTMLDivElement>(null);
  const shown = record && `${record.mapping} ${refId(record)}`;
  // biome-ignore lint/correctness/useExhaustiveDependencies: only another record moves the view, not a fresh read
  useEffect(() => {
    body.current?.querySelector('[data-verdict="different"]')?.scrollIntoView({ block: 'nearest' });
  }, [shown]);
  return body;
}

/** A record beside its row, with the ways to repair it. It fills its flex parent. */
export function RecordPanel({ record, onChanged }: Props) {
  const { mapping, status, ttlMs, hasKey, hasRow } = record;
  const settings = useMappings()[mapping];
  const screen = useNavigation((now) => now.screen);
  const lacking = (['redis', 'sql'] satisfies Side[]).filter((side) => !(side === 'redis' ? hasKey : hasRow));
  // A full cache is never evicted, and Keyrow cannot write related rows.
  const needsApplication =
    settings?.coverage === 'full' && hasRow && status !== 'unreadable' && record.related.some(relationDiffers);

  const body = useShownDifference(record);

  return (
    <section className={classes.record} aria-label={t('record.label')}>
      <Group gap="xs" px="md" pt={10} pb={6} wrap="nowrap" align="flex-start">
        <div className="fill">
          <Group gap={4} wrap="nowrap">
            <Text className="clip" fw={600}>
              <RecordName name={record.label} member={record.memberLabel} />
            </Text>
            <CopyIcon text={record.label} label={t('record.copyKey')} />
          </Group>
          <Hint>
            {hasKey || hasRow ? <RecordStatus record={record} settings={settings} /> : t('record.neither')}
            {ttlMs !== undefined &&
              ` · ${ttlMs === null ? t('record.noTtl') : t('record.ttl', { ttl: formatDuration(ttlMs) })}`}
          </Hint>
        </div>
        {isDrift(status) && status !== 'unreadable' && !mayLackKey(record, settings) && !needsApplication && (
          <Button onClick={() => reconcile(mapping, [record]).then(onChanged)}>{t('repair')}</Button>
        )}
        <MoreMenu label={t('record.actions')}>
          <CopyItems mapping={mapping} lacking={lacking} onCopy={(to) => copy(mapping, to, [record]).then(onChanged)} />
          <Menu.Divider />
          <MenuItem icon={RotateCw} label={t('record.reload')} onClick={() => onChanged()} />
          {screen !== 'keys' && hasKey && (
            <MenuItem icon={KeyRound} label={t('record.inKeys')} onClick={() => navigate('keys', refOf(record))} />
          )}
          {hasRow && settings?.table && settings.rows !== 'any' && (
            <Menu.Item leftSection={<Table2 size={14} />} onClick={() => openRowOf(mapping, refOf(record))}>
              {t('record.inTables')}
            </Menu.Item>
          )}
          {screen !== 'compare' && (
            <MenuItem
              icon={GitCompareArrows}
              label={t('record.inCompare')}
              onClick={() => navigate('compare', { mapping, ref: refOf(record) })}
            />
          )}
        </MoreMenu>
      </Group>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it */}
      <div ref={body} className={classes.recordBody} tabIndex={0}>
        {record.reason && (
          <Note mx="md" my={6} tone={status === 'unreadable' ? 'warn' : 'dim'}>
            {translated(record.reason)}
          </Note>
        )}
        {needsApplication && (
          <Note mx="md" my={6}>
            {t('record.onlyApplication')}
          </Note>
        )}
        <AlignedFields record={record} truth={settings?.truth} />
        <Slot name="underRecord" props={{ record }} />
      </div>
    </section>
  );
}
