import { Group, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import type { CompareState } from '../../../shared/api/compare.ts';
import { DRIFT_STATUSES, driftCount, noCounts, type Status } from '../../../shared/findings.ts';
import { formatNumber } from '../../ui/format.ts';
import { StatusMark } from '../../ui/marks.tsx';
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
      aria-pressed={filter.status === status}
      data-partial={(status === 'equal' && state?.phase !== 'done') || undefined}
      onClick={() => onChange({ ...filter, status, column: undefined })}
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
