import { Readable } from 'node:stream';

/** One batch at each server, and one being judged. */
export const LEAST_IN_FLIGHT = 3;

/** `work` on each item, with up to `depth` under way at once so that both servers stay busy. Results keep their order. */
export async function* overlapped<Item, Result>(
  items: AsyncIterable<Item> | Iterable<Item>,
  depth: () => number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const running: Promise<Result>[] = [];
  for await (const item of items) {
    const result = work(item);
    // A failure is reported when its turn comes, or never if the caller has left.
    result.catch(() => {});
    running.push(result);
    while (running.length >= depth()) yield await (running.shift() as Promise<Result>);
  }
  for (let result = running.shift(); result; result = running.shift()) yield await result;
}

/**
 * Starts at once, and stays up to `count` items ahead of the caller, so that a server works while Keyrow does. A failure
 * is thrown when the caller next asks. It stops when the caller's loop ends, or at `destroy`.
 */
export function readAhead<Item>(
  items: AsyncIterable<Item> | Item[],
  count: number,
): AsyncIterable<Item> & { destroy(): void } {
  const stream = Readable.from(items, { highWaterMark: count }).on('error', () => {});
  stream.read(0);
  return stream;
}
