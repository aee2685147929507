import { setTimeout as sleep } from 'node:timers/promises';
import { printTable } from '../electron/shells/cli/output.ts';
import { scaled } from './harness.ts';
import { openWindow, watchTasks } from './window.ts';

const PER_SECOND = 20_000;
const TICK_MS = 50;

async function writeFor(redis, ms: number, nextCommand: () => unknown[]) {
  const startedAt = performance.now();
  let written = 0;
  while (performance.now() - startedAt < ms) {
    await sleep(TICK_MS);
    const due = Math.round(((performance.now() - startedAt) * PER_SECOND) / 1000) - written;
    await redis.pipeline(Array.from({ length: due }, nextCommand)).exec();
    written += due;
  }
  return Math.round((written * 1000) / (performance.now() - startedAt));
}

export const WITH_EVENTS = { redisArgs: ['--notify-keyspace-events', 'KA'] };

interface Load {
  mappings?: object;
  prepare(page): Promise<unknown>;
  /** The `n`th Redis command. */
  command(n: number): unknown[];
}

/** Prints how the window and the backend fare through a minute of 20,000 writes a second, and returns the page. */
export async function measureWindow(world, { mappings, prepare, command }: Load) {
  const { page, probe } = await openWindow(world, await world.writeConfig(mappings));
  await prepare(page);
  const longestTask = await watchTasks(page);

  const lines = [];
  let sent = 0;
  for (let part = 1; part <= 6; part++) {
    const rate = await writeFor(world.redis, scaled(10_000), () => command(sent++));
    const longest = await longestTask();
    const pageHeap = await page.evaluate('gc(), performance.memory.usedJSHeapSize / 2 ** 20');
    const { heap, resident } = await probe();
    const task = longest ? longest.toFixed(0) : 'under 50';
    lines.push([`${part}/6`, `${rate}`, task, ...[pageHeap, heap, resident].map((megabytes) => megabytes.toFixed(1))]);
  }
  printTable(['part', 'events/s', 'longest task, ms', 'page heap, MB', 'backend heap', 'resident'], lines);
  return page;
}
