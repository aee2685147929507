import { setTimeout as sleep } from 'node:timers/promises';
import { printText } from '../electron/shells/cli/output.ts';
import { stockItems, WATCHED } from '../electron/testing/watch.ts';
import { benchmark, scaled } from './harness.ts';
import { measureWindow, WITH_EVENTS } from './window-under-load.ts';

/** Rows change in the first half, and keys are rewritten in the second: more records than Watch can remember. */
const ITEMS = scaled(100_000);

/** About 500 row changes a second, each followed by its eviction. */
async function changeRows(world, signal: AbortSignal) {
  for (let from = 1; !signal.aborted; from = (from + 50) % ITEMS) {
    await world.query('UPDATE items SET price = price + 1 WHERE id BETWEEN ? AND ?', [from, from + 49]);
    await world.redis.del(Array.from({ length: 50 }, (_, n) => `item:${from + n}`));
    await sleep(100);
  }
}

benchmark(
  'Live watch in a browser, at 20,000 events a second from a correct application',
  async (world) => {
    await stockItems(world, ITEMS * 2);
    const done = new AbortController();
    let changing: Promise<void>;
    const page = await measureWindow(world, {
      mappings: WATCHED,
      async prepare(page) {
        await page.getByText('Redis and MySQL agree').waitFor({ timeout: 120_000 });
        await page.getByRole('switch', { name: 'Live watch' }).click();
        await page.locator('input[aria-busy=false]:checked').waitFor({ state: 'attached' });
        changing = changeRows(world, done.signal);
      },
      command: (n) => ['hset', `item:${ITEMS * 2 - (n % Math.ceil(ITEMS * 0.9))}`, 'price', 10],
    });
    done.abort();
    await changing;
    if (await page.getByText(/^(By cause|Live watch (hears no|stopped))/).count())
      throw new Error('Watch raised an alarm.');
    await page.getByRole('button', { name: 'Activity' }).click();
    await page.getByRole('tab', { name: 'Watch' }).click();
    printText(await page.getByText(/^Key events/).innerText());
  },
  WITH_EVENTS,
);
