import { z } from 'zod';
import { compareNames } from './keys/order.ts';

export interface Sort<By extends string = string> {
  by: By;
  descending: boolean;
}

export const sortSchema = <By extends string>(columns: readonly By[]) =>
  z.object({ by: z.enum(columns), descending: z.boolean() });

/** Rows without a value come last, whichever the direction. */
export type SortValue = string | number | undefined;

const DECIMAL = /^-?\d+(\.\d+)?$/;

/** Stores hold numbers as text, where `-5` and `1.25` would fall out of place. */
const numberIn = (value: SortValue): number | undefined =>
  typeof value !== 'string' ? value : DECIMAL.test(value) ? Number(value) : undefined;

/** Numbers by size, then text as keys are listed. Rows that tie keep their order. */
export function sortRows<Row>(rows: readonly Row[], read: (row: Row) => SortValue, descending: boolean): Row[] {
  const keyed = rows.map((row) => {
    const value = read(row);
    return { row, value, number: numberIn(value) };
  });
  keyed.sort((a, b) => {
    if (a.value === undefined || b.value === undefined) return +(a.value === undefined) - +(b.value === undefined);
    const bySize =
      a.number === undefined || b.number === undefined
        ? +(a.number === undefined) - +(b.number === undefined)
        : a.number - b.number;
    return (bySize || compareNames(String(a.value), String(b.value))) * (descending ? -1 : 1);
  });
  return keyed.map(({ row }) => row);
}

/** Today's rows in the order that they were last shown in, with newcomers at the end. */
export function keepPlaces<Row>(shown: readonly Row[], rows: readonly Row[], idOf: (row: Row) => string): Row[] {
  const unplaced = new Map(rows.map((row) => [idOf(row), row]));
  const placed: Row[] = [];
  for (const id of shown.map(idOf)) {
    const row = unplaced.get(id);
    if (row !== undefined) placed.push(row);
    unplaced.delete(id);
  }
  return placed.concat([...unplaced.values()]);
}
