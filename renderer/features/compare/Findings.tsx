import { Button, Text } from '@mantine/core';
import { CircleCheck, CircleDashed, Hourglass, SearchX } from 'lucide-react';
import { type Ref, useEffect, useState } from 'react';
import type { CompareState, FindingSort } from '../../../shared/api/compare.ts';
import type { Outcome } from '../../../shared/changes.ts';
import { comparedCount, driftCount, type Finding, isDrift, type RecordRef, refId } from '../../../shared/findings.ts';
import { api } from '../../api/client.ts';
import { navigate, useNavigation, useParams } from '../../app/navigation.ts';
import { MenuButton } from '../../ui/buttons.tsx';
import { useCall } from '../../ui/calls.ts';
import { DataTable, type DataTableHandle } from '../../ui/DataTable.tsx';
import { usePagedRows } from '../../ui/paged-rows.ts';
import type { Sorting } from '../../ui/row-order.ts';
import { EmptyState, LoadingState } from '../../ui/states.tsx';
import { editMapping } from '../mappings/edit-mapping.ts';
import { useMappings } from '../mappings/store.ts';
import { CopyItems } from './CopyItems.tsx';
import { type Filter, toFindingFilter } from './Filters.tsx';
import { useFindingColumns } from './finding-columns.tsx';
import { copy, reconcile, refOf } from './repairs.ts';
import { t } from './text.ts';

interface NoFindingsProps {
  mapping: string;
  state: CompareState;
  filtered: boolean;
  onClearFilter(): void;
}

/** Says why the list is empty. It is green only if all of every record was compared and is equal. */
function NoFindings({ mapping, state, filtered, onClearFilter }: NoFindingsProps) {
  const key = useMappings()[mapping]?.key ?? '';
  if (state.phase === 'running') return <LoadingState label={t('state.runningAdvice')} />;
  if (filtered) {
    const clear = <Button onClick={onClearFilter}>{t('state.clearFilter')}</Button>;
    return <EmptyState icon={SearchX} title={t('state.noMatch')} actions={clear} />;
  }
  if (state.phase !== 'done')
    return (
      <EmptyState
        icon={CircleDashed}
        title={t(comparedCount(state) > 0 ? 'state.nothingSoFar' : 'state.noneCompared')}
      />
    );
  if (driftCount(state.counts) > 0) return <LoadingState />;
  if (comparedCount(state) === 0) {
    const actions = (
      <>
        <Button onClick={() => editMapping({ name: mapping })}>{t('edit')}</Button>
        <Button onClick={() => navigate('overview')}>{t('state.seeKeys')}</Button>
      </>
    );
    return <EmptyState icon={SearchX} {...t.withAdvice('state.noRecords', { key })} actions={actions} />;
  }
  if (state.counts.unsettled > 0) return <EmptyState icon={Hourglass} {...t.withAdvice('state.unsettled')} />;
  if (state.notCompared.length > 0)
    return <EmptyState icon={CircleCheck} {...t.withAdvice('state.agreeInPart', { count: state.counts.equal })} />;
  return <EmptyState icon={CircleCheck} tone="ok" {...t.withAdvice('state.agree', { count: state.counts.equal })} />;
}

function SelectionBar({ mapping, records, onClear }: { mapping: string; records: RecordRef[]; onClear(): void }) {
  const clearIfApplied = (outcome?: Outcome) => outcome && onClear();
  return (
    <div className="row foot" role="toolbar" aria-label={t('selected', { count: records.length })}>
      <Text fw={550} flex={1}>
        {t('selected', { count: records.length })}
      </Text>
      <Button onClick={onClear}>{t('clearSelection')}</Button>
      <MenuButton label={t('copy')} position="top-end">
        <CopyItems mapping={mapping} onCopy={(to) => copy(mapping, to, records).then(clearIfApplied)} />
      </MenuButton>
      <Button variant="filled" onClick={() => reconcile(mapping, records).then(clearIfApplied)}>
        {t('reconcileCount', { count: records.length })}
      </Button>
    </div>
  );
}

interface Props {
  mapping: string;
  state: CompareState;
  filter: Filter;
  sorting: Sorting & { sort?: FindingSort; held: boolean };
  chosen?: RecordRef;
  onChoose(record: RecordRef): void;
  onClearFilter(): void;
  ref: Ref<DataTableHandle>;
}

/** The selected findings. One that is put right, by whatever means, leaves the selection as it leaves the list. */
function useSelection(mapping: string, { phase, revision }: CompareState) {
  const [selected, setSelected] = useState(new Map<string, Finding>());
  async function dropRepaired(signal: AbortSignal) {
    const refs = [...selected.values()].filter(({ status }) => isDrift(status)).map(refOf);
    const drifting = new Set((await api.compare.drifting({ mapping, refs }, { signal })).map(refId));
    const repaired = new Set(refs.map(refId).filter((id) => !drifting.has(id)));
    if (repaired.size > 0) setSelected((last) => new Map([...last].filter(([id]) => !repaired.has(id))));
  }
  useCall(selected.size > 0 && phase !== 'running' ? dropRepaired : null, [], revision);
  return [selected, setSelected] as const;
}

export function Findings({ mapping, state, filter, sorting, chosen, onChoose, onClearFilter, ref }: Props) {
  const { status, column, cause, search } = filter;
  const { sort } = sorting;
  const held = sort !== undefined && sorting.held;
  const findings = usePagedRows(
    (page, signal) => api.compare.findings({ mapping, filter: toFindingFilter(filter), sort, held, page }, { signal }),
    [mapping, state.startedAt, status, column, cause, search, sort],
    `${state.revision} ${state.phase} ${held}`,
  );
  const [selected, setSelected] = useSelection(mapping, state);
  const { ref: box, columns } = useFindingColumns(column);

  const first = findings.at(0);
  const params = useParams('compare');
  useEffect(() => {
    // This can run just after the user has gone to another mapping or record, which must stand.
    // A mapping that was just added is asked for a moment before the window knows it.
    const isWanted = (params.mapping ?? mapping) === mapping;
    if (!chosen && first && isWanted && params === useNavigation.getState().params.compare) onChoose(first);
  }, [params, mapping, chosen, first, onChoose]);

  async function repair(finding: Finding) {
    if (await reconcile(mapping, selected.size > 0 ? [...selected.values()] : [finding])) setSelected(new Map());
  }

  const filtered = Boolean(status || column || cause || search);
  return (
    <div className="fill" ref={box}>
      <DataTable<Finding>
        ref={ref}
        name="findings"
        label={t('findings')}
        columns={columns}
        rows={findings}
        sorting={sorting}
        rowId={refId}
        activeId={chosen ? refId(chosen) : null}
        onActivate={onChoose}
        onOpen={repair}
        selection={{ rows: selected, onChange: setSelected }}
        empty={<NoFindings mapping={mapping} state={state} filtered={filtered} onClearFilter={onClearFilter} />}
      />
      {status === 'equal' && !search && findings.total < state.counts.equal && (
        <Text className="row foot" c="dimmed">
          {t('sample')}
        </Text>
      )}
      {selected.size > 0 && (
        <SelectionBar mapping={mapping} records={[...selected.values()]} onClear={() => setSelected(new Map())} />
      )}
    </div>
  );
}
