import { useDebouncedValue } from '@mantine/hooks';
import { useMemo } from 'react';
import type { TableInfo } from '../../../shared/tables.ts';
import { api } from '../../api/client.ts';
import { useCall } from '../../ui/calls.ts';
import { linksAmong, type TableReference } from './offers.ts';
import type { RowsDraft } from './rows-draft.ts';

/** What the form can be picked from. */
export interface Catalog {
  tables: TableInfo[];
  links: TableReference[];
}

export function useCatalog(workspaceId: unknown) {
  const { data, ...call } = useCall(
    (signal) =>
      Promise.all([api.mappings.tables(undefined, { signal }), api.mappings.foreignKeys(undefined, { signal })]),
    [workspaceId],
  );
  const catalog = useMemo((): Catalog => {
    const [tables = [], foreignKeys = []] = data ?? [];
    return { tables, links: linksAmong(tables, foreignKeys) };
  }, [data]);
  return { ...call, catalog };
}

/** None while the query is wrong, which the preview explains. */
export function useQueryColumns(typed: string | undefined): string[] {
  const [query] = useDebouncedValue(typed, 300);
  return useCall(query ? (signal) => api.mappings.queryColumns({ query }, { signal }) : null, [query]).data ?? [];
}

export const columnsOf = ({ tables }: Catalog, table: string | undefined): string[] =>
  tables.find(({ name }) => name === table)?.columns.map(({ name }) => name) ?? [];

/** Columns that can be flattened into a record, such as `customer.country.name`. */
export const relatedColumns = (catalog: Catalog, { related = [] }: RowsDraft): string[] =>
  related.flatMap((relation) => {
    if (relation.many || relation.count) return relation.count ? relation.name : [];
    const paths = [...columnsOf(catalog, relation.table), ...relatedColumns(catalog, relation)];
    return paths.map((path) => `${relation.name}.${path}`);
  });

/** A table or column that has gone stays on offer, so that the form shows what the file says. */
export const including = (names: Iterable<string>, chosen?: string): string[] => [
  ...new Set([...names, ...(chosen ? [chosen] : [])]),
];
