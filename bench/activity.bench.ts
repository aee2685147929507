import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findChromium } from '../e2e/support/chromium.ts';
import { printTable } from '../electron/cli/output.ts';
import { built } from '../electron/testing/shared-by-run.ts';
import { benchmark, report, scaled } from './harness.ts';

const PER_SECOND = 20_000;
const TICK_MS = 50;
const WRITE = "for n = 1, ARGV[1] do redis.call('HSET', 'cart:' .. math.random(10000), 'items', n) end";

async function writeFor(redis, ms: number) {
  const startedAt = performance.now();
  let written = 0;
  while (performance.now() - startedAt < ms) {
    await sleep(TICK_MS);
    const due = Math.round(((performance.now() - startedAt) * PER_SECOND) / 1000) - written;
    await redis.eval(WRITE, 0, due);
    written += due;
  }
  return Math.round((written * 1000) / (performance.now() - startedAt));
}

benchmark(
  'Activity open in a browser, at 20,000 key events a second',
  async (world) => {
    // Playwright cannot be bundled.
    const { chromium } = createRequire(resolve('package.json'))('@playwright/test');
    await built('renderer');
    const keyrow = await world.startKeyrow(['web', '--config', await world.writeConfig()]);
    const browser = await chromium.launch({
      executablePath: findChromium(),
      args: ['--disable-gpu', '--js-flags=--expose-gc', '--enable-precise-memory-info'],
    });
    world.onClose(() => browser.close());
    const page = await browser.newPage();
    await page.goto((await keyrow.printed(/http:\S+(?=\s)/))[0]);
    await page.getByRole('button', { name: 'Activity' }).click();
    await page.getByText('Waiting for something to change').waitFor();
    await page.evaluate(`tasks = [];
      new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: 'longtask' })`);

    const lines = [];
    for (let part = 1; part <= 6; part++) {
      const rate = await writeFor(world.redis, scaled(10_000));
      const longest = await page.evaluate('Math.max(0, ...tasks.splice(0))');
      const heap = await page.evaluate('gc(), tasks.length = 0, performance.memory.usedJSHeapSize');
      const resident = Number(execFileSync('ps', ['-o', 'rss=', '-p', `${keyrow.child.pid}`]));
      lines.push([
        `${part}/6`,
        `${rate}`,
        longest ? longest.toFixed(0) : 'under 50',
        (heap / 2 ** 20).toFixed(1),
        (resident / 1024).toFixed(0),
      ]);
    }
    printTable(['part', 'events/s', 'longest page task, ms', 'page heap, MB', 'backend resident, MB'], lines);
    report('Gaps shown', await page.getByText(/^Gap of/).count(), '');
  },
  { redisArgs: ['--notify-keyspace-events', 'KA'] },
);
