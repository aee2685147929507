import { groupBy } from '../../../shared/group-by.ts';

/** The share from which something counts as the rule, so that stale records and stray keys do not hide it. */
export const MOSTLY = 0.6;

export const countOf = <Item>(items: readonly Item[], test: (item: Item) => unknown): number =>
  items.reduce((count, item) => (test(item) ? count + 1 : count), 0);

export const mostly = <Item>(items: readonly Item[], test: (item: Item) => unknown): boolean =>
  items.length > 0 && countOf(items, test) >= MOSTLY * items.length;

export const largestFirst = <Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): [Key, Item[]][] =>
  [...groupBy(items, keyOf)].sort(([, a], [, b]) => b.length - a.length);

/** The first item of each list, then the second of each, and so on up to `limit`. */
export function inTurns<Item>(lists: readonly (readonly Item[])[], limit: number): Item[] {
  const taken: Item[] = [];
  for (let turn = 0, left = lists; left.length > 0 && taken.length < limit; turn++) {
    left = left.filter((list) => turn < list.length);
    for (const list of left.slice(0, limit - taken.length)) taken.push(list[turn] as Item);
  }
  return taken;
}
