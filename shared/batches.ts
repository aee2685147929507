export function inBatches<Item>(items: readonly Item[], size: number): Item[][] {
  const batches: Item[][] = [];
  for (let at = 0; at < items.length; at += size) batches.push(items.slice(at, at + size));
  return batches;
}

/** The item at `index` of a list that is known to have one, such as a reply that answers a request. */
export function itemAt<Item>(items: readonly Item[], index: number): Item {
  if (index >= items.length) throw new RangeError(`Expected more than ${items.length} items`);
  return items[index] as Item;
}
