import { Group, Text, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import type { CompareState } from '../../../shared/api/compare.ts';
import { CAUSES, DRIFT_STATUSES, driftCount, noCounts, type Status } from '../../../shared/findings.ts';
import { formatNumber } from '../../ui/format.ts';
import { StatusMark } from '../../ui/marks.tsx';
import { useWatch } from '../watch/store.ts';
import { t as watchText } from '../watch/text.ts';
import classes from './compare.module.css';
import type { Filter } from './filter.ts';
import { t } from './text.ts';

interface Props {
  state?: CompareState;
  filter: Filter;
  onChange(filter: Filter): void;
}

const ORDER: Status[] = [...DRIFT_STATUSES, 'unsettled', 'equal'];

/** Counts that filter. A status that no record has is left out. */
export function StatusChips({ state, filter, onChange }: Props) {
  const counts = state?.counts ?? noCounts();
  const chip = (status: Status | undefined, label: ReactNode, count: number) => (
    <UnstyledButton
      key={status ?? 'drift'}
      className={classes.chip}
      aria-pressed={filter.status === status && !filter.cause}
      data-partial={(status === 'equal' && state?.phase !== 'done') || undefined}
      onClick={() => onChange({ ...filter, status, column: undefined, cause: undefined })}
    >
      {label} <b>{formatNumber(count)}</b>
    </UnstyledButton>
  );
  return (
    <Group gap={6} role="group" aria-label={t('filters')}>
      {chip(undefined, t('allDrift'), driftCount(counts))}
      {ORDER.filter((status) => counts[status] > 0 || status === 'equal' || status === filter.status).map((status) =>
        chip(status, <StatusMark status={status} />, counts[status]),
      )}
    </Group>
  );
}

/** The drift that a watch saw happen, by its cause. The line is there from the start, so that the list does not move. */
export function CauseChips({ mapping, state, filter, onChange }: Props & { mapping: string }) {
  const phase = useWatch(mapping)?.phase;
  // In a fixed order, so that no chip moves as the counts change.
  const byCause = CAUSES.flatMap((known) => state?.patterns.byCause.find(({ cause }) => cause === known) ?? []);
  const waiting = byCause.length === 0 && (phase === 'starting' || phase === 'live') && phase;
  if (byCause.length === 0 && !waiting) return null;
  return (
    <Group gap={6} mih={28} role="group" aria-label={watchText('byCause')}>
      <Text c="dimmed" fz="xs">
        {watchText(waiting ? `phases.${waiting}` : 'byCause')}
      </Text>
      {byCause.map(({ cause, count }) => (
        <UnstyledButton
          key={cause}
          className={classes.chip}
          aria-pressed={filter.cause === cause}
          onClick={() => onChange({ search: filter.search, cause: filter.cause === cause ? undefined : cause })}
        >
          {watchText(`causes.${cause}.name`)} <b>{formatNumber(count)}</b>
        </UnstyledButton>
      ))}
    </Group>
  );
}

const MOST_COLUMNS = 6;

/** What the drift has in common. Each field filters. */
export function Patterns({ state, filter, onChange }: Props) {
  const { byColumn = [], neverExpire = 0 } = state?.patterns ?? {};
  return (
    <div className={classes.patterns}>
      {byColumn.length > 0 && <span>{t('patterns.byField')}</span>}
      <div className={classes.byField}>
        {byColumn.slice(0, MOST_COLUMNS).map(({ column, count }) => (
          <UnstyledButton
            key={column}
            className={classes.fieldChip}
            aria-pressed={filter.column === column}
            onClick={() =>
              onChange({ ...filter, status: undefined, column: filter.column === column ? undefined : column })
            }
          >
            {column} <b>{formatNumber(count)}</b>
          </UnstyledButton>
        ))}
      </div>
      {neverExpire > 0 && <span>{t('patterns.neverExpire', { count: neverExpire })}</span>}
    </div>
  );
}
