import { Button } from '@mantine/core';
import { ArrowLeft, ChevronLeft, ChevronRight, RotateCw, Table2 } from 'lucide-react';
import { useEffect, useMemo, useRef, useState } from 'react';
import {
  PAGE_ROWS,
  type PageStates,
  type RowId,
  type RowPage,
  type RowQuery,
  type TableCell,
} from '../../../shared/api/tables.ts';
import { api } from '../../api/client.ts';
import { navigate, type TablesParams } from '../../app/navigation.ts';
import { useStream } from '../../ui/calls.ts';
import { DataTable, type DataTableHandle } from '../../ui/DataTable.tsx';
import { formatCompact } from '../../ui/format.ts';
import { nextSort } from '../../ui/row-order.ts';
import { ScreenHeader } from '../../ui/ScreenHeader.tsx';
import { SplitPane } from '../../ui/SplitPane.tsx';
import { EmptyState, ErrorNote, Note } from '../../ui/states.tsx';
import { settleMsOf } from '../compare/store.ts';
import { editMapping } from '../mappings/edit-mapping.ts';
import type { TableReference } from '../mappings/offers.ts';
import { useWrites } from '../plans/open-plan.ts';
import { useOpenWorkspace } from '../workspace/store.ts';
import { FilterBar } from './FilterBar.tsx';
import { Gaps } from './Holders.tsx';
import { cellIn, change } from './links.ts';
import { RowPanel } from './RowPanel.tsx';
import { cacheColumn, columnId, valueColumns } from './row-columns.tsx';
import classes from './tables.module.css';
import { t } from './text.ts';

async function* readPage(table: string, query: RowQuery, signal: AbortSignal) {
  let known: { page?: RowPage; cache?: PageStates } = {};
  for await (const event of await api.tables.page({ table, ...query, settleMs: settleMsOf() }, { signal })) {
    known = { ...known, ...event };
    yield known;
  }
}

const idOf = ({ table, key }: RowPage, row: TableCell[]): RowId =>
  table.columns.flatMap(({ name }, at): RowId => {
    const cell = row[at];
    return cell && (key.length > 0 ? key.includes(name) : cell.size === undefined) ? [[name, cell.bytes]] : [];
  });

/** A new object whenever what is shown should be read again: on request, after a write, or with a connection back. */
function useRevision(refreshes: number): object {
  const { mappings, redis, sql } = useOpenWorkspace();
  const state = JSON.stringify([refreshes, useWrites(), mappings, !redis.lost, !sql?.lost]);
  return useMemo(() => ({ state }), [state]);
}

interface Props extends TablesParams {
  table: string;
  links: TableReference[];
}

export function TableRows({ table, filters = [], sort, pages = [], row: openId, back, links }: Props) {
  const [refreshes, setRefreshes] = useState(0);
  const revision = useRevision(refreshes);
  const query = { filters, sort, from: pages.at(-1) };
  const asked = JSON.stringify(query);
  const { data, error, loading, reload } = useStream((signal) => readPage(table, query, signal), [asked], revision);
  const { page, cache } = data ?? {};
  const rows = page?.rows ?? [];

  // The header outlives its page, so that it keeps its widths and the focus while the next one is read.
  const latest = useRef(page);
  const sample = useRef(rows);
  if (page) latest.current = page;
  if (rows.length > sample.current.length) sample.current = rows;
  const info = latest.current?.table;
  const columns = info?.columns ?? [];

  const [grid, keys] = [useRef<DataTableHandle>(null), useRef<DataTableHandle>(null)];
  const openIndex = rows.findIndex((row) =>
    openId?.every(([column, bytes]) => info && cellIn(info, row, column)?.bytes === bytes),
  );
  useEffect(() => {
    // The panel has by then taken its room.
    const frame = requestAnimationFrame(() => openIndex >= 0 && grid.current?.reveal(openIndex));
    return () => cancelAnimationFrame(frame);
  }, [openIndex, grid]);
  const open = (row: TableCell[]) => page && change({ row: idOf(page, row) });
  function close() {
    change({ row: undefined });
    grid.current?.focus();
  }

  const first = pages.length * PAGE_ROWS;
  const size = info?.estimatedRows ? t('estimate', { rows: formatCompact(info.estimatedRows) }) : undefined;
  const actions = (
    <>
      {back?.table !== undefined && (
        <Button leftSection={<ArrowLeft size={14} />} maw={260} onClick={() => navigate('tables', back)}>
          {t('back', { table: back.table })}
        </Button>
      )}
      <Button leftSection={<Table2 size={14} />} onClick={() => navigate('tables', {})}>
        {t('all')}
      </Button>
      <Button leftSection={<RotateCw size={14} />} onClick={() => setRefreshes(refreshes + 1)}>
        {t('refresh')}
      </Button>
    </>
  );
  const addMapping = (
    <Button onClick={() => editMapping({ name: table, settings: { table } })}>{t('addMapping')}</Button>
  );

  return (
    <>
      <ScreenHeader title={table} detail={info?.isView ? t('list.view') : size} actions={actions}>
        <FilterBar columns={columns} filters={filters} />
      </ScreenHeader>
      <SplitPane id="tables" orientation="vertical" initial={45}>
        <div className="fill">
          <DataTable
            ref={grid}
            wide
            label={t('rows')}
            columns={[
              cacheColumn(cache, Boolean(error)),
              ...(latest.current ? valueColumns(latest.current, sample.current) : []),
            ]}
            rows={{ total: rows.length, at: (index) => rows[index], loading, error: page ? undefined : error, reload }}
            rowId={(_, index) => String(index)}
            activeId={String(openIndex)}
            onActivate={open}
            onOpen={(row) => (openIndex < 0 ? open(row) : keys.current?.focus())}
            onRowKeyDown={({ key }) => key === 'Escape' && close()}
            sorting={{
              columns: columns.map(({ name }) => columnId(name)),
              sort: sort && { ...sort, by: columnId(sort.by) },
              onSort: (id) => change({ sort: nextSort(sort, id.slice(columnId('').length)), pages: [] }),
            }}
            empty={<EmptyState icon={Table2} title={t(filters.length > 0 ? 'noMatch' : 'noRows')} />}
          />
          {page && <ErrorNote m="xs" error={error} onRetry={reload} />}
          {!openId && cache?.mappings.length === 0 && (
            <Note m="xs" action={addMapping}>
              {t('unmapped')}
            </Note>
          )}
          {!openId && cache && <Gaps search={cache} />}
          <div className={classes.footer}>
            <span className="figures">
              {rows.length > 0 && t('range', { first: first + 1, last: first + rows.length })}
            </span>
            <Button
              size="compact-xs"
              leftSection={<ChevronLeft size={13} />}
              disabled={pages.length === 0}
              onClick={() => change({ pages: pages.slice(0, -1) })}
            >
              {t('previous')}
            </Button>
            <Button
              size="compact-xs"
              rightSection={<ChevronRight size={13} />}
              disabled={page && page.next === undefined}
              onClick={() => page?.next !== undefined && change({ pages: [...pages, page.next] })}
            >
              {t('next')}
            </Button>
          </div>
        </div>
        {openId && latest.current && (
          <RowPanel page={latest.current} id={openId} links={links} revision={revision} keys={keys} onClose={close} />
        )}
      </SplitPane>
    </>
  );
}
