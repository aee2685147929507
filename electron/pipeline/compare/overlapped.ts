/** `work` on each item, with up to `depth` under way at once so that both servers stay busy. Results keep their order. */
export async function* overlapped<Item, Result>(
  items: AsyncIterable<Item>,
  depth: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const running: Promise<Result>[] = [];
  for await (const item of items) {
    const result = work(item);
    // A failure is reported when its turn comes, or never if the caller has left.
    result.catch(() => {});
    if (running.push(result) >= depth) yield await (running.shift() as Promise<Result>);
  }
  for (const result of running) yield await result;
}

/** Asks for each next item before the caller has dealt with the last, so that a server works while Keyrow does. */
export async function* readAhead<Item>(items: AsyncGenerator<Item>): AsyncGenerator<Item> {
  try {
    for (let step = await items.next(); !step.done; ) {
      const next = items.next();
      next.catch(() => {});
      yield step.value;
      step = await next;
    }
  } finally {
    items.return(undefined).catch(() => {});
  }
}
