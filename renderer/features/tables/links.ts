import type { RowId, RowLink, TableCell } from '../../../shared/api/tables.ts';
import { showBytes } from '../../../shared/bytes.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import { api } from '../../api/client.ts';
import { navigate, type TablesParams, useNavigation } from '../../app/navigation.ts';
import { notifyError } from '../../ui/notify.ts';

const here = () => useNavigation.getState().params.tables;

/** Stays in the table that is shown. */
export const change = (params: TablesParams): void => navigate('tables', { ...here(), ...params });

/** Goes to other rows, and remembers the way back. */
export const follow = (link: RowLink): void => navigate('tables', { ...link, back: here() });

export const openRowOf = (mapping: string, ref: RecordRef): Promise<void> =>
  api.tables.linkOf({ mapping, ref }).then((link) => navigate('tables', link), notifyError);

export const textOf = ({ bytes, text }: TableCell): string | null => text ?? (bytes === null ? null : showBytes(bytes));

export const cellIn = ({ columns }: TableInfo, row: TableCell[], column: string): TableCell | undefined =>
  row[columns.findIndex(({ name }) => name === column)];

/** The rows of `target` whose `theirs` equal this row's `own`. There are none if one of those is NULL. */
export function linkBy(table: TableInfo, row: TableCell[], own: string[], target: string, theirs: string[]) {
  const filters = theirs.flatMap((column, at) => {
    const cell = cellIn(table, row, own[at] ?? '');
    if (!cell || cell.bytes === null || cell.size !== undefined) return [];
    return { column, test: '=' as const, text: textOf(cell) ?? '', cell: cell.bytes };
  });
  const id: RowId = filters.map(({ column, cell }) => [column, cell]);
  return filters.length === theirs.length ? { rows: { table: target, filters }, id } : undefined;
}
