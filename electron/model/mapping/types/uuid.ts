import { type Bytes, fromArray } from '../../../../shared/bytes.ts';
import type { ColumnFormat } from '../../../../shared/tables.ts';
import { withDashes } from '../../codecs/scalars.ts';

export const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
export const UUID_DIGITS = /^[\da-f]{32}$/i;

export const withoutDashes = (text: string): string => text.replaceAll('-', '');

/** For each of a cell's first eight bytes, its place in the UUID. */
const ORDERS: Partial<Record<ColumnFormat, number[]>> = {
  // `UUID_TO_BIN(id, 1)` puts the slowest part of the time first.
  swapped: [6, 7, 4, 5, 0, 1, 2, 3],
  // .NET's `Guid.ToByteArray` has the first three groups little-endian.
  guid: [3, 2, 1, 0, 5, 4, 7, 6],
};
export const UUID_ORDERS: ColumnFormat[] = ['plain', 'swapped', 'guid'];

export function uuidText(cell: Bytes, format: ColumnFormat = 'plain'): string {
  const bytes = Buffer.from(cell, 'latin1');
  for (const [at, place] of ORDERS[format]?.entries() ?? []) bytes[place] = cell.charCodeAt(at);
  return withDashes(bytes.toString('hex'));
}

export function uuidBytes(text: string, format: ColumnFormat = 'plain'): Bytes | undefined {
  if (!UUID.test(text)) return undefined;
  const bytes = Buffer.from(withoutDashes(text), 'hex');
  return fromArray(bytes.map((byte, at) => bytes[ORDERS[format]?.[at] ?? at] ?? byte));
}

/** With fewer cells than this, a wrong order may give them all one version by chance. */
const TELLING_CELLS = 5;

/** The one byte order in which all of these are UUIDs of one version; undefined if they do not tell. */
export function orderOf(cells: Bytes[]): ColumnFormat | undefined {
  const distinct = [...new Set(cells)];
  const fitting = UUID_ORDERS.filter((order) => {
    const versions = new Set(distinct.map((cell) => /^.{14}([1-8]).{4}[89ab]/.exec(uuidText(cell, order))?.[1]));
    return versions.size === 1 && !versions.has(undefined);
  });
  return distinct.length >= TELLING_CELLS && fitting.length === 1 ? fitting[0] : undefined;
}
