import type { Bytes } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { msg } from '../../../shared/messages/message.ts';
import { DecodeError, type Value } from '../codecs/codec.ts';
import type { Binding } from './bindings.ts';
import { showValue } from './held.ts';
import type { Relation } from './relations.ts';
import { openItems } from './shapes/items.ts';
import type { Opened, Row } from './shapes/shape.ts';
import { fieldName } from './shown.ts';
import type { Id } from './template.ts';

/** A cached item beside its row. One without a row is an item too many; a row without an item is missing. */
export interface ItemPair {
  item?: Opened;
  row?: Row;
  /** The item's place in its list. */
  index?: number;
}

/** How many of an item's columns and relations differ from a row. */
type Distance = (item: Opened, row: Row) => number;

/** Beyond this many tries, items that equal no row are not paired with the row that is most like them. */
const MAX_NEAREST = 2500;

/** What an item holds for a column, as its table spells it. */
export function cellOf(binding: Binding, item: Opened): Bytes | undefined {
  const held = item.slots.get(binding)?.held;
  try {
    return held && held.value !== null ? binding.type.toCell(held) : undefined;
  } catch (error) {
    if (error instanceof KeyrowError) return undefined;
    throw error;
  }
}

/** The id that an item holds, as its table spells it. */
export function idOfItem({ bindings }: Relation, item: Opened): Id | undefined {
  const id = bindings.idBindings?.map((binding) => cellOf(binding, item));
  return id?.every((cell) => cell !== undefined) ? id : undefined;
}

/** Gives each item the first free row that has the same cells in `bindings` and that it `accepts`. */
function pairBy(pairs: ItemPair[], free: Set<Row>, bindings: Binding[], accepts: (item: Opened, row: Row) => boolean) {
  const waiting = pairs.filter(({ row }) => !row);
  if (waiting.length === 0 || free.size === 0) return;
  const groups = groupBy(free, (row) => bindings.map(({ position }) => row[position]).join('\u0100'));
  for (const pair of waiting) {
    const { item } = pair;
    const group = item && groups.get(bindings.map((binding) => cellOf(binding, item)).join('\u0100'));
    const at = group?.findIndex((row) => accepts(item as Opened, row)) ?? -1;
    if (at !== -1) [pair.row] = group?.splice(at, 1) ?? [];
    if (pair.row) free.delete(pair.row);
  }
}

/** So that a changed item without an id shows as one difference, rather than as one item too many and one missing. */
function pairNearest(pairs: ItemPair[], free: Set<Row>, distance: Distance, width: number): void {
  const waiting = pairs.filter(({ row }) => !row);
  for (const pair of waiting.length * free.size > MAX_NEAREST ? [] : waiting) {
    let least = width;
    for (const row of free) {
      const apart = distance(pair.item as Opened, row);
      if (apart < least) [least, pair.row] = [apart, row];
    }
    if (pair.row) free.delete(pair.row);
  }
}

/** The rows that a list must still hold. Of those that tie at its limit any will do, so only their number counts. */
function missingRows(pairs: ItemPair[], free: Set<Row>, rows: Row[], limit = Infinity): Row[] {
  const tiedRank = rows.length > limit ? rows.at(-1)?.rank : undefined;
  if (tiedRank === undefined) return [...free];
  let places = limit - tiedRank + 1;
  for (const pair of pairs) if (pair.row?.rank === tiedRank && places-- <= 0) pair.row = undefined;
  return [...free].filter(({ rank }) => rank !== tiedRank || places-- > 0);
}

/**
 * Pairs what a relation's member holds with the relation's rows: by id where the items hold one, and otherwise as a
 * multiset. The items come first, in their order. Throws `DecodeError` if the member holds something else.
 */
export function pairItems(relation: Relation, value: Value, rows: Row[], distance: Distance): ItemPair[] {
  const { bindings, join, kind } = relation;
  const items = openItems(relation, value);
  if (kind === 'one') {
    const [item] = items;
    // Where no unique key says so, several rows may be the one, and the application may have taken any.
    const row = (item && rows.length > 1 && rows.find((each) => distance(item, each) === 0)) || rows[0];
    return item || row ? [{ item, row }] : [];
  }

  if (join.order.length > 0) for (const [at, row] of rows.entries()) row.rank ??= at + 1;
  const pairs = items.map((item, index): ItemPair => ({ item, index }));
  const free = new Set(rows);
  const ids = bindings.idBindings;
  if (ids && items.every((item) => ids.every((binding) => item.slots.has(binding)))) {
    pairBy(pairs, free, ids, () => true);
  } else if (join.byItemIds) throw new DecodeError(msg('mapping.itemLacksId'));
  else {
    const isEqual = (item: Opened, row: Row) => distance(item, row) === 0;
    // Grouping by one exact column saves trying every row for every item.
    const exact = bindings.required.find(({ kind }) => kind === 'integer' || kind === 'text');
    if (exact && rows.length > 10) pairBy(pairs, free, [exact], isEqual);
    pairBy(pairs, free, [], isEqual);
    pairNearest(pairs, free, distance, bindings.required.length);
  }
  return join.byItemIds ? pairs : [...pairs, ...missingRows(pairs, free, rows, join.limit).map((row) => ({ row }))];
}

/** The first item that stands after one which it should come before. Rows that tie may come in any order. */
export function firstMisplaced(pairs: ItemPair[]): ItemPair | undefined {
  let highest = 0;
  return pairs.find(({ item, row }) => {
    if (!item || row?.rank === undefined) return false;
    highest = Math.max(highest, row.rank);
    return row.rank < highest;
  });
}

/** Such as `lines[id=7]`, or `lines[2]` for an item without an id. */
export function itemPath(path: string, { kind, bindings }: Relation, { item, row, index }: ItemPair): string {
  if (kind === 'one') return path;
  const parts = (bindings.idBindings ?? []).map((binding) => {
    const [slot, cell] = [item?.slots.get(binding), row?.[binding.position]];
    const name = fieldName(binding, slot, bindings) || binding.name;
    if (item) return slot && `${name}=${showValue(slot.held.value)}`;
    return cell ? `${name}=${binding.type.show(cell)}` : undefined;
  });
  return `${path}[${parts.length > 0 && parts.every(Boolean) ? parts.join(',') : (index ?? '')}]`;
}

export const memberPath = (path: string, name: string): string => (path && name ? `${path}.${name}` : path || name);
