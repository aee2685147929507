import { Button, Group, Progress, Stack, UnstyledButton } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Columns2 } from 'lucide-react';
import { type KeyboardEvent, useCallback, useRef, useState } from 'react';
import { type CompareState, FINDING_SORTS } from '../../../shared/api/compare.ts';
import { comparedCount, type RecordRef, type RecordView, refId } from '../../../shared/findings.ts';
import { type MappingSettings, sourceName } from '../../../shared/settings/mapping.ts';
import { api } from '../../api/client.ts';
import { setParams } from '../../app/navigation.ts';
import { useAction, useCall } from '../../ui/calls.ts';
import type { DataTableHandle } from '../../ui/DataTable.tsx';
import { formatDuration } from '../../ui/format.ts';
import { layoutName, SideName } from '../../ui/marks.tsx';
import { useSorting } from '../../ui/row-order.ts';
import { ScreenHeader } from '../../ui/ScreenHeader.tsx';
import { SearchInput } from '../../ui/SearchInput.tsx';
import { SplitPane } from '../../ui/SplitPane.tsx';
import { EmptyState, ErrorNote, ErrorState, Hint, LoadingState, Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { editMapping } from '../mappings/edit-mapping.ts';
import { changeMapping, useMappings } from '../mappings/store.ts';
import { useWrites } from '../plans/open-plan.ts';
import { WatchNotes } from '../watch/controls.tsx';
import { useWatchPulse } from '../watch/store.ts';
import classes from './compare.module.css';
import { CauseChips, FieldChips, NO_FILTER, StatusChips, withoutVanished } from './Filters.tsx';
import { Findings } from './Findings.tsx';
import { notComparedText } from './not-compared.ts';
import { RecordPanel } from './RecordPanel.tsx';
import { mayLackKey } from './RecordStatus.tsx';
import { refOf } from './repairs.ts';
import { settleMsOf, useComparison, useComparisons } from './store.ts';
import { Toolbar } from './Toolbar.tsx';
import { t } from './text.ts';

const NAMED_PATHS = 12;

/** What a reader must know before trusting the list. */
function Notices({ mapping, state }: { mapping: string; state: CompareState }) {
  const zoning = useAction((_, timezone: string) => changeMapping(mapping, { timezone }));
  const count = comparedCount(state);
  const partial = t('state.partial', { count });
  const notices = [
    state.phase === 'failed' && (
      <Note key="failed" tone="danger" title={t('state.failed')}>
        {translated(state.error)} {count > 0 && partial}
      </Note>
    ),
    state.phase === 'cancelled' && (
      <Note key="cancelled" tone="warn" title={t('state.cancelled')}>
        {partial}
      </Note>
    ),
    state.phase !== 'running' && state.notCompared.length > 0 && (
      <Note key="notCompared" action={<Button onClick={() => editMapping({ name: mapping })}>{t('edit')}</Button>}>
        <span title={notComparedText(state.notCompared)}>{notComparedText(state.notCompared, NAMED_PATHS)}</span>
      </Note>
    ),
    ...state.notes.map((note) => <Note key={String(note)}>{translated(note)}</Note>),
    ...(state.phase === 'running' ? [] : state.patterns.timeShifts).map(({ column, offsetMinutes, timezone }) => (
      <Note
        key={column}
        tone="warn"
        action={
          <Button loading={zoning.pending} onClick={() => zoning.run(timezone)}>
            {t('patterns.useZone', { timezone })}
          </Button>
        }
      >
        {t('patterns.shift', { column, timezone, offset: formatDuration(Math.abs(offsetMinutes) * 60_000) })}
      </Note>
    )),
  ].filter(Boolean);
  return notices.length > 0 && <Stack gap={6}>{notices}</Stack>;
}

/** The list is as old as its comparison, while the record beside it was read just now. Says so when the two disagree. */
function OutdatedFinding({ record }: { record: RecordView }) {
  const { mapping } = record;
  const state = useComparison(mapping);
  const settings = useMappings()[mapping];
  const agrees = record.status === 'equal' || mayLackKey(record, settings) || !(record.hasKey || record.hasRow);
  const listed = useCall(
    agrees && state?.phase === 'done'
      ? (signal) => api.compare.drifting({ mapping, refs: [refOf(record)] }, { signal })
      : null,
    [mapping, refId(record), state?.revision],
  );
  const rechecking = useAction(() => api.compare.recheck({ mapping }));
  if (!listed.data?.length) return null;
  const action = (
    <Button loading={rechecking.pending} onClick={() => rechecking.run()}>
      {t('record.updateList')}
    </Button>
  );
  return (
    <Note m="xs" action={action}>
      {t('record.noLongerStale')}
    </Note>
  );
}

/** Reads the chosen record afresh: when it is chosen, after each write, with each new comparison, and while it is watched. */
function ChosenRecord({ mapping, chosen }: { mapping: string; chosen?: RecordRef }) {
  const revision = `${useWrites()} ${useComparison(mapping)?.startedAt} ${useWatchPulse(mapping)}`;
  const { data, error, reload } = useCall(
    chosen ? (signal) => api.compare.record({ mapping, ref: refOf(chosen) }, { signal }) : null,
    [mapping, chosen && refId(chosen)],
    revision,
  );
  // The last record stays, out of reach, until the next has come: arrowing through the list does not flicker.
  const last = useRef<RecordView>(undefined);
  if (data) last.current = data;

  let content = <LoadingState />;
  if (!chosen) content = <EmptyState icon={Columns2} {...t.withAdvice('record.choose')} />;
  else if (error) content = <ErrorState error={error} onRetry={reload} />;
  else if (last.current) {
    content = (
      <div className={classes.waiting} inert={!data}>
        <RecordPanel record={last.current} onChanged={reload} />
        <OutdatedFinding record={last.current} />
      </div>
    );
  }
  return <div className={classes.record}>{content}</div>;
}

function Summary({ mapping, settings }: { mapping: string; settings: MappingSettings }) {
  const { key, member, truth } = settings;
  return (
    <UnstyledButton className={classes.summary} title={t('edit')} onClick={() => editMapping({ name: mapping })}>
      <span className="mono">
        <SideName side="redis">{member ? `${key} › ${member}` : key}</SideName>
        {` ${{ sql: '←', redis: '→', none: '↔' }[truth ?? 'none']} `}
        <SideName side="sql">{sourceName(settings)}</SideName>
      </span>{' '}
      {layoutName(settings)} · {t(`truth.${truth ?? 'none'}`)}
    </UnstyledButton>
  );
}

interface Props {
  mapping: string;
  settings: MappingSettings;
  chosen?: RecordRef;
}

export function Comparison({ mapping, settings, chosen }: Props) {
  const state = useComparison(mapping);
  const neverCompared = useComparisons(({ states }) => states !== undefined && !states.has(mapping));
  const starting = useCall(neverCompared ? () => api.compare.start({ mapping, settleMs: settleMsOf() }) : null, [
    JSON.stringify(settings),
  ]);

  const [filter, setFilter] = useState(NO_FILTER);
  const current = withoutVanished(filter, state);
  if (current !== filter) setFilter(current);
  const [search] = useDebouncedValue(filter.search, 150);
  const neverExpire = state?.patterns.neverExpire ?? 0;
  const sorting = useSorting(FINDING_SORTS);
  const table = useRef<DataTableHandle>(null);
  const choose = useCallback((record: RecordRef) => setParams('compare', { mapping, ref: refOf(record) }), [mapping]);

  // The list holds only what differs, so a typed key or id is also looked up, which finds equal records too.
  async function lookUp(signal: AbortSignal) {
    const records = await api.compare.lookUp({ text: search }, { signal });
    const found = records.find((record) => record.mapping === mapping);
    if (found && !signal.aborted) choose(found);
  }
  const lookedUp = useCall(search ? lookUp : null, [search]);

  function leaveSearch(event: KeyboardEvent) {
    if (event.key === 'ArrowDown' || event.key === 'Enter') table.current?.focus();
  }

  return (
    <>
      <ScreenHeader
        title={mapping}
        longDetail
        detail={<Summary mapping={mapping} settings={settings} />}
        actions={<Toolbar mapping={mapping} state={state} filter={filter} sort={sorting.sort} />}
      >
        <StatusChips state={state} filter={filter} onChange={setFilter} />
        <FieldChips state={state} filter={filter} onChange={setFilter} />
        <CauseChips mapping={mapping} state={state} filter={filter} onChange={setFilter} />
        <WatchNotes mapping={mapping} />
        {state && <Notices mapping={mapping} state={state} />}
      </ScreenHeader>
      <div className={classes.progress}>
        {state?.phase === 'running' && (
          <Progress size={2} radius={0} value={state.progress * 100} aria-label={t('progress')} />
        )}
      </div>
      <SplitPane id="compare" initial={59}>
        <div className="fill">
          <Group flex="none" gap="sm" wrap="nowrap" p="8px 16px 4px">
            <SearchInput
              w={170}
              flex="none"
              label={t('search')}
              value={filter.search}
              onChange={(text) => setFilter({ ...filter, search: text })}
              onKeyDown={leaveSearch}
            />
            {neverExpire > 0 && <Hint truncate>{t('patterns.neverExpire', { count: neverExpire })}</Hint>}
          </Group>
          <ErrorNote m="xs" error={lookedUp.error} onRetry={lookedUp.reload} />
          {state && (
            <Findings
              ref={table}
              mapping={mapping}
              state={state}
              filter={{ ...filter, search }}
              sorting={sorting}
              chosen={chosen}
              onChoose={choose}
              onClearFilter={() => setFilter(NO_FILTER)}
            />
          )}
          {!state && starting.error !== undefined && (
            <ErrorState title={t('state.failed')} error={starting.error} onRetry={starting.reload} />
          )}
          {!state && starting.error === undefined && <LoadingState label={t('state.starting')} />}
        </div>
        <ChosenRecord mapping={mapping} chosen={chosen} />
      </SplitPane>
    </>
  );
}
