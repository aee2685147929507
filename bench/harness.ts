import { printTable, printText } from '../electron/shells/cli/output.ts';
import { limitHeapGrowth } from '../electron/shells/heap.ts';
import globalSetup from '../electron/testing/global-setup.ts';
import { World, type WorldOptions } from '../electron/testing/world.ts';

// As in every shell.
limitHeapGrowth();

const scale = Number(process.argv[2]);

/** A full-size count, times `--scale`. */
export const scaled = (count: number) => Math.max(1, Math.round(count * scale));

const queue = [];

/** Benchmarks run one after another, each with servers of its own. */
export function benchmark(title: string, run: (world: World) => Promise<void>, options?: WorldOptions) {
  if (!title.includes(process.argv[3])) return;
  if (queue.push({ title, run, options }) === 1) setImmediate(runQueue);
}

async function runQueue() {
  const tearDown = await globalSetup();
  for (const { title, run, options } of queue) {
    printText(`\n${title}`);
    const world = await World.create(options);
    await run(world).finally(() => world.close());
  }
  await tearDown();
}

const figure = (value: number) => value.toLocaleString('en', { maximumSignificantDigits: 3 });

/** Prints each way's median time, and its speed as a ratio to the first. */
export function printRace(timesByWay: Record<string, number[]>, items: number) {
  const results = Object.entries(timesByWay).map(([name, times]) => ({ name, times: times.toSorted((a, b) => a - b) }));
  const medians = results.map(({ times }) => times[times.length >> 1]);
  printTable(
    [`${items.toLocaleString('en')} items`, 'median ms', 'range', 'items/s', 'speed'],
    results.map(({ name, times }, index) => [
      name,
      figure(medians[index]),
      `${figure(times[0])} to ${figure(times.at(-1))}`,
      figure((items / medians[index]) * 1000),
      `${figure(medians[0] / medians[index])}×`,
    ]),
  );
}

/** Times ways of doing the same work, taking turns so that noise falls on all alike. `before` runs untimed ahead of every turn. */
export async function race(
  ways: Record<string, () => unknown>,
  { items, rounds = 3, before }: { items: number; rounds?: number; before?: () => unknown },
) {
  const timesByWay = Object.fromEntries(Object.keys(ways).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, run] of Object.entries(ways)) {
      await before?.();
      globalThis.gc();
      const start = performance.now();
      await run();
      timesByWay[name].push(performance.now() - start);
    }
  }
  printRace(timesByWay, items);
}

/** Prints a figure that is not a duration of work, such as a lag or a heap size. */
export const report = (name: string, value: number, unit: string) => printText(`${name}: ${figure(value)} ${unit}`);
