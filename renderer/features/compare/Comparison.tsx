import { Progress, Text, UnstyledButton } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { type KeyboardEvent, useCallback, useRef, useState } from 'react';
import { FINDING_SORTS } from '../../../shared/api/compare.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import { type MappingSettings, sourceName } from '../../../shared/settings/mapping.ts';
import { api } from '../../api/client.ts';
import { setParams } from '../../app/navigation.ts';
import { useCall } from '../../ui/calls.ts';
import type { DataTableHandle } from '../../ui/DataTable.tsx';
import { layoutName, SideName } from '../../ui/marks.tsx';
import { useSorting } from '../../ui/row-order.ts';
import { ScreenHeader } from '../../ui/ScreenHeader.tsx';
import { SearchInput } from '../../ui/SearchInput.tsx';
import { SplitPane } from '../../ui/SplitPane.tsx';
import { ErrorNote, ErrorState, LoadingState } from '../../ui/states.tsx';
import { editMapping } from '../mappings/edit-mapping.ts';
import { WatchNotes } from '../watch/WatchNotes.tsx';
import { ChosenRecord } from './ChosenRecord.tsx';
import classes from './compare.module.css';
import { CauseChips, FieldChips, StatusChips } from './Filters.tsx';
import { Findings } from './Findings.tsx';
import { NO_FILTER, withoutVanished } from './filter.ts';
import { Notices } from './Notices.tsx';
import { refOf } from './repairs.ts';
import { settleMsOf } from './settle-time.ts';
import { useComparison, useComparisons } from './store.ts';
import { Toolbar } from './Toolbar.tsx';
import { t } from './text.ts';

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
          <div className={classes.listBar}>
            <SearchInput
              w={170}
              flex="none"
              label={t('search')}
              value={filter.search}
              onChange={(text) => setFilter({ ...filter, search: text })}
              onKeyDown={leaveSearch}
            />
            {neverExpire > 0 && (
              <Text c="dimmed" fz="xs" truncate>
                {t('patterns.neverExpire', { count: neverExpire })}
              </Text>
            )}
          </div>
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
