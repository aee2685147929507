import type { ReactNode } from 'react';
import type { Column } from './DataTable.tsx';
import { formatNumber } from './format.ts';

/** A column of figures, which sorts by them. A row that has none shows nothing. */
export function figureColumn<Row>(
  id: string,
  header: string,
  width: number,
  figureOf: (row: Row) => number | undefined,
  show: (figure: number) => ReactNode = formatNumber,
): Column<Row> {
  function cell(row: Row) {
    const figure = figureOf(row);
    return figure !== undefined && show(figure);
  }
  return { id, header, width, align: 'right', sortBy: figureOf, cell };
}
