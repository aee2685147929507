import { useMemo, useRef, useState } from 'react';
import { keepPlaces, type Sort, type SortValue, sortRows } from '../../shared/sorting.ts';

/** Which columns of a table sort, and how it is sorted now. */
export interface Sorting {
  columns: readonly string[];
  sort?: Sort;
  /** A column's header was pressed. */
  onSort(column: string): void;
  /** Told whether the user is among the rows, which must not move then. */
  onHold?(held: boolean): void;
}

/** Each press of a header goes on: ascending, descending, and back to the table's own order. */
export const nextSort = <By extends string>(sort: Sort<By> | undefined, by: By): Sort<By> | undefined =>
  sort?.by === by && sort.descending ? undefined : { by, descending: sort?.by === by };

export function useSorting<By extends string>(columns: readonly By[]) {
  const [sort, setSort] = useState<Sort<By>>();
  const [held, onHold] = useState(false);
  function onSort(column: string) {
    const by = columns.find((known) => known === column);
    setSort(by === undefined ? undefined : nextSort(sort, by));
  }
  return { columns, sort, onSort, held, onHold };
}

/** Sorts rows that are all at hand. While the user is among them they keep their places, and newcomers go last. */
export function useSortedRows<Row>(
  rows: readonly Row[],
  columns: { id: string; sortBy?(row: Row): SortValue }[],
  idOf: (row: Row) => string,
) {
  const sorting = useSorting(columns.flatMap(({ id, sortBy }) => (sortBy ? [id] : [])));
  const { sort, held } = sorting;
  const read = columns.find(({ id }) => id === sort?.by)?.sortBy;
  const shown = useRef({ sort, rows });
  // biome-ignore lint/correctness/useExhaustiveDependencies: only these can change the order
  shown.current = useMemo(() => {
    if (!sort || !read) return { sort, rows };
    const keeps = held && shown.current.sort === sort;
    return { sort, rows: keeps ? keepPlaces(shown.current.rows, rows, idOf) : sortRows(rows, read, sort.descending) };
  }, [rows, sort, held]);
  return { rows: shown.current.rows, sorting };
}
