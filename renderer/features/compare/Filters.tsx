import { Group, Menu, OverflowList, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import type { CompareState, FindingFilter } from '../../../shared/api/compare.ts';
import { CAUSES, type Cause, DRIFT_STATUSES, driftCount, noCounts, type Status } from '../../../shared/findings.ts';
import { formatNumber } from '../../ui/format.ts';
import { StatusMark } from '../../ui/marks.tsx';
import { Hint } from '../../ui/states.tsx';
import { useWatch } from '../watch/store.ts';
import { t as watchText } from '../watch/text.ts';
import classes from './compare.module.css';
import { t } from './text.ts';

export interface Filter {
  /** Without one, all drift. */
  status?: Status;
  column?: string;
  cause?: Cause;
  search: string;
}

export const NO_FILTER: Filter = { search: '' };

export const toFindingFilter = ({ status, column, cause, search }: Filter): FindingFilter => ({
  statuses: status ? [status] : [...DRIFT_STATUSES],
  column,
  cause,
  search: search || undefined,
});

/** The filter without a field or cause that no finding has any more, since its chip is gone and could not switch it off. */
export function withoutVanished(filter: Filter, state: CompareState | undefined): Filter {
  if (!state || state.phase === 'running') return filter;
  const column = state.patterns.byColumn.find((each) => each.column === filter.column)?.column;
  const cause = state.patterns.byCause.find((each) => each.cause === filter.cause)?.cause;
  return column === filter.column && cause === filter.cause ? filter : { ...filter, column, cause };
}

interface Props {
  state?: CompareState;
  filter: Filter;
  onChange(filter: Filter): void;
}

const ORDER: Status[] = [...DRIFT_STATUSES, 'unsettled', 'equal'];

/** Counts that filter. A status that no record has is left out. */
export function StatusChips({ state, filter, onChange }: Props) {
  const counts = state?.counts ?? noCounts();
  const checkedAll = state?.phase === 'done' && state.notCompared.length === 0;
  const chip = (status: Status | undefined, label: ReactNode, count: number) => (
    <UnstyledButton
      key={status ?? 'drift'}
      className={classes.chip}
      aria-pressed={filter.status === status && !filter.cause}
      data-partial={(status === 'equal' && (!checkedAll || count === 0)) || undefined}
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
      <Hint>{watchText(waiting ? `phases.${waiting}` : 'byCause')}</Hint>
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

/**
 * The drift by field. Its one line is there as soon as there is drift, so that the list does not move as fields are
 * found. Those that do not fit are in a menu.
 */
export function FieldChips({ state, filter, onChange }: Props) {
  if (!state || driftCount(state.counts) === 0) return null;
  const { byColumn } = state.patterns;
  const toggle = (column: string) =>
    onChange({ ...filter, status: undefined, column: filter.column === column ? undefined : column });
  const chip = ({ column, count }: (typeof byColumn)[number]) => (
    <UnstyledButton
      key={column}
      className={classes.fieldChip}
      aria-pressed={filter.column === column}
      onClick={() => toggle(column)}
    >
      {column} <b>{formatNumber(count)}</b>
    </UnstyledButton>
  );
  const menu = (rest: typeof byColumn) => {
    const chosen = rest.find(({ column }) => column === filter.column);
    return (
      // The list measures this element, which a menu alone is not.
      <div>
        <Menu position="bottom-end">
          <Menu.Target>
            <UnstyledButton className={classes.fieldChip} aria-pressed={chosen !== undefined}>
              {t('patterns.more', { count: rest.length })}
            </UnstyledButton>
          </Menu.Target>
          <Menu.Dropdown mah="60vh" style={{ overflowY: 'auto' }}>
            {rest.map((field) => (
              <Menu.Item
                key={field.column}
                fw={field === chosen ? 600 : undefined}
                rightSection={formatNumber(field.count)}
                onClick={() => toggle(field.column)}
              >
                {field.column}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      </div>
    );
  };
  return (
    <Group gap={6} h={24} wrap="nowrap" role="group" aria-label={t('patterns.byField')}>
      <Hint flex="none">{t(byColumn.length > 0 ? 'patterns.byField' : 'patterns.noField')}</Hint>
      <OverflowList flex={1} miw={0} gap={4} data={byColumn} renderItem={chip} renderOverflow={menu} />
    </Group>
  );
}
