// Redis lists pairs flat, in commands and in replies: name, value, name, value.

export function pairsOf<Item>(flat: readonly Item[]): [Item, Item][] {
  return Array.from({ length: flat.length >> 1 }, (_, at) => [flat[2 * at] as Item, flat[2 * at + 1] as Item]);
}

export const firstItems = <Item>(flat: readonly Item[]): Item[] => flat.filter((_, at) => at % 2 === 0);
export const secondItems = <Item>(flat: readonly Item[]): Item[] => flat.filter((_, at) => at % 2 === 1);
