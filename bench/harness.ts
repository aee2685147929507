import { printTable, printText } from '../electron/cli/output.ts';
import globalSetup from '../electron/testing/global-setup.ts';
import { World, type WorldOptions } from '../electron/testing/world.ts';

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

/**
 * Times ways of doing the same work, taking turns so that noise falls on all alike, and prints each one's median and
 * its speed as a ratio to the first. `before` runs untimed ahead of every turn.
 */
export async function race(
  ways: Record<string, () => unknown>,
  { items, rounds = 3, before }: { items: number; rounds?: number; before?: () => unknown },
) {
  const results = Object.entries(ways).map(([name, run]) => ({ name, run, times: [] }));
  for (let round = 0; round < rounds; round++) {
    for (const { run, times } of results) {
      await before?.();
      globalThis.gc();
      const start = performance.now();
      await run();
      times.push(performance.now() - start);
    }
  }
  const medians = results.map(({ times }) => times.sort((a, b) => a - b)[rounds >> 1]);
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

/** Prints a figure that is not a duration of work, such as a lag or a heap size. */
export const report = (name: string, value: number, unit: string) => printText(`${name}: ${figure(value)} ${unit}`);
