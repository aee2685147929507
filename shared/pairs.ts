// Redis lists pairs flat, in commands and in replies: name, value, name, value.

export function pairsOf<Item>(flat: readonly Item[]): [Item, Item][] {
  return Array.from({ length: flat.length >> 1 }, (_, at) => [flat[2 * at] as Item, flat[2 * at + 1] as Item]);
}

function everyOther<Item>(flat: readonly Item[], first: number): Item[] {
  const items = new Array<Item>((flat.length + 1 - first) >> 1);
  for (let at = 0; at < items.length; at++) items[at] = flat[2 * at + first] as Item;
  return items;
}

export const firstItems = <Item>(flat: readonly Item[]): Item[] => everyOther(flat, 0);
export const secondItems = <Item>(flat: readonly Item[]): Item[] => everyOther(flat, 1);
