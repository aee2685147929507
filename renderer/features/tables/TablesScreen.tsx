import { Anchor, Button } from '@mantine/core';
import { Database, RotateCw, Table2 } from 'lucide-react';
import { useRef, useState } from 'react';
import { relatedTableNames } from '../../../shared/settings/related.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import { navigate, useParams } from '../../app/navigation.ts';
import { type Column, DataTable, type DataTableHandle } from '../../ui/DataTable.tsx';
import { formatCompact } from '../../ui/format.ts';
import { ScreenHeader } from '../../ui/ScreenHeader.tsx';
import { SearchInput } from '../../ui/SearchInput.tsx';
import { EmptyState, ErrorState, LoadingState } from '../../ui/states.tsx';
import { Value } from '../../ui/Value.tsx';
import { useCatalog } from '../mappings/catalog.ts';
import { useHasSql, useMappings } from '../mappings/store.ts';
import { useOpenWorkspace } from '../workspace/store.ts';
import { TableRows } from './TableRows.tsx';
import { t } from './text.ts';

const open = ({ name }: TableInfo) => navigate('tables', { table: name });

function TableList({ catalog: { tables }, error, loading, reload }: ReturnType<typeof useCatalog>) {
  const [search, setSearch] = useState('');
  const grid = useRef<DataTableHandle>(null);
  const mappings = Object.entries(useMappings());
  const readers = ({ name }: TableInfo) =>
    mappings
      .flatMap(([mapping, settings]) =>
        [settings.table, ...relatedTableNames(settings)].includes(name) ? mapping : [],
      )
      .join(', ');
  const kind = ({ isView }: TableInfo) => t(isView ? 'list.view' : 'list.table');
  const columns: Column<TableInfo>[] = [
    {
      id: 'name',
      header: t('list.name'),
      sortBy: ({ name }) => name,
      cell: (table) => (
        <Anchor component="button" tabIndex={-1} onClick={() => open(table)}>
          <Value value={table.name} />
        </Anchor>
      ),
    },
    { id: 'mappings', header: t('list.mappings'), sortBy: readers, cell: readers },
    { id: 'kind', header: t('list.kind'), width: 90, sortBy: kind, cell: kind },
    {
      id: 'rows',
      header: t('list.rows'),
      width: 130,
      align: 'right',
      sortBy: ({ estimatedRows }) => estimatedRows,
      cell: ({ estimatedRows }) => estimatedRows > 0 && formatCompact(estimatedRows),
    },
  ];
  const found = tables.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()));
  const none = <EmptyState icon={Table2} title={t(search ? 'list.noMatch' : 'list.none')} />;
  return (
    <>
      <ScreenHeader
        title={t('title')}
        detail={t('detail')}
        actions={
          <Button leftSection={<RotateCw size={14} />} onClick={reload}>
            {t('refresh')}
          </Button>
        }
      >
        <SearchInput
          maw={420}
          label={t('list.search')}
          value={search}
          onChange={setSearch}
          onKeyDown={({ key }) => {
            if (key === 'Enter' && found[0]) open(found[0]);
            if (key === 'ArrowDown') grid.current?.focus();
          }}
        />
      </ScreenHeader>
      {error ? (
        <ErrorState error={error} onRetry={reload} />
      ) : (
        <DataTable
          ref={grid}
          name="tables"
          label={t('title')}
          columns={columns}
          rows={found}
          rowId={({ name }) => name}
          onOpen={open}
          empty={loading ? <LoadingState /> : none}
        />
      )}
    </>
  );
}

function Tables() {
  const params = useParams('tables');
  const call = useCatalog(!useOpenWorkspace().sql?.lost);
  const { table } = params;
  if (table === undefined) return <TableList {...call} />;
  return <TableRows key={table} {...params} table={table} links={call.catalog.links} />;
}

export function TablesScreen() {
  if (useHasSql()) return <Tables />;
  return (
    <>
      <ScreenHeader title={t('title')} />
      <EmptyState icon={Database} title={t('noSql')}>
        {t('noSqlAdvice')}
      </EmptyState>
    </>
  );
}
