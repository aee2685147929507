import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findChromium } from '../e2e/support/chromium.ts';
import { printTable } from '../electron/cli/output.ts';
import { built } from '../electron/testing/shared-by-run.ts';
import { scaled } from './harness.ts';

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

/** Makes the backend print its live heap and its resident size, in bytes, on a signal. */
const PROBE = `let n = 0; process.on('SIGUSR2', () => {
  gc(); console.log('memory', ++n, process.memoryUsage().heapUsed, process.memoryUsage.rss());
});`;

const megabytes = (bytes) => (bytes / 2 ** 20).toFixed(1);

export const WITH_EVENTS = { redisArgs: ['--notify-keyspace-events', 'KA'] };

interface Load {
  mappings?: object;
  prepare(page): Promise<unknown>;
  /** The `n`th Redis command. */
  command(n: number): unknown[];
}

/** Prints how the window and the backend fare through a minute of 20,000 writes a second, and returns the page. */
export async function measureWindow(world, { mappings, prepare, command }: Load) {
  // Playwright cannot be bundled.
  const { chromium } = createRequire(resolve('package.json'))('@playwright/test');
  await built('renderer');
  const NODE_OPTIONS = `--expose-gc --import data:text/javascript;base64,${btoa(PROBE)}`;
  const keyrow = await world.startKeyrow(['web', '--config', await world.writeConfig(mappings)], { NODE_OPTIONS });
  const args = ['--disable-gpu', '--js-flags=--expose-gc', '--enable-precise-memory-info'];
  const browser = await chromium.launch({ executablePath: findChromium(), args });
  world.onClose(() => browser.close());
  const page = await browser.newPage();
  await page.goto((await keyrow.printed(/http:\S+(?=\s)/))[0]);
  await prepare(page);
  await page.evaluate(`tasks = [];
    new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration)))
      .observe({ type: 'longtask' })`);

  const lines = [];
  let sent = 0;
  for (let part = 1; part <= 6; part++) {
    const rate = await writeFor(world.redis, scaled(10_000), () => command(sent++));
    const longest = await page.evaluate('Math.max(0, ...tasks.splice(0))');
    const pageHeap = await page.evaluate('gc(), performance.memory.usedJSHeapSize');
    keyrow.child.kill('SIGUSR2');
    const [, heap, resident] = await keyrow.printed(new RegExp(`memory ${part} (\\d+) (\\d+)\\n`));
    const task = longest ? longest.toFixed(0) : 'under 50';
    lines.push([`${part}/6`, `${rate}`, task, ...[pageHeap, heap, resident].map(megabytes)]);
  }
  printTable(['part', 'events/s', 'longest task, ms', 'page heap, MB', 'backend heap', 'resident'], lines);
  return page;
}
