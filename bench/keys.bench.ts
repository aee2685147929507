import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { findChromium } from '../e2e/support/chromium.ts';
import { cachedFolder } from '../electron/demo/servers/cache.ts';
import { freePort, LOOPBACK } from '../electron/demo/servers/private-server.ts';
import { run } from '../electron/demo/servers/run.ts';
import { RunningCommand } from '../electron/testing/command.ts';
import { built } from '../electron/testing/shared-by-run.ts';
import { benchmark, report, scaled } from './harness.ts';

const COMMANDER = 'redis-commander@0.9.0';
const ROUNDS = 5;
const PATIENCE_MS = 600_000;

/** Makes the backend print, on a signal, its longest pause since the last one and its live heap. */
const PROBE = `import { monitorEventLoopDelay } from 'node:perf_hooks';
  const delay = monitorEventLoopDelay({ resolution: 1 }); delay.enable(); let n = 0;
  process.on('SIGUSR2', () => {
    const pause = delay.max / 1e6; gc(); console.log('probe', ++n, pause, process.memoryUsage().heapUsed);
    setTimeout(() => delay.reset(), 20);
  });`;

async function fill(world, count: number, call: string) {
  for (let from = 1; from <= count; from += 50_000) {
    await world.redis.eval(`for i = ${from}, ${Math.min(count, from + 49_999)} do redis.call(${call}) end`, 0);
  }
}

/** Twenty folders of equal size. */
const addKeys = (world, count: number) => fill(world, count, "'SET', 'group' .. i % 20 .. ':' .. i, i");

async function newPage(world) {
  // Playwright cannot be bundled.
  const { chromium } = createRequire(resolve('package.json'))('@playwright/test');
  const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu'] });
  world.onClose(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
  page.setDefaultTimeout(PATIENCE_MS);
  return page;
}

/** Milliseconds, by the page's own clock, from a click to the frame after `selector` first matches. */
const timeClick = (target, selector: string): Promise<number> =>
  target.evaluate(
    (element, wanted) =>
      new Promise((done) => {
        const start = performance.now();
        const look = () =>
          document.querySelector(wanted)
            ? setTimeout(() => done(performance.now() - start))
            : requestAnimationFrame(look);
        element.click();
        requestAnimationFrame(look);
      }),
    selector,
  );

async function medianOf(measure: () => Promise<number>): Promise<number> {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure());
  return times.sort((a, b) => a - b)[ROUNDS >> 1];
}

async function startKeyrow(world) {
  await built('renderer');
  const NODE_OPTIONS = `--expose-gc --import data:text/javascript;base64,${btoa(PROBE)}`;
  const keyrow = await world.startKeyrow(['web', '--config', await world.writeConfig({}, { sql: undefined })], {
    NODE_OPTIONS,
  });
  const page = await newPage(world);
  await page.goto((await keyrow.printed(/http:\S+(?=\s)/))[0]);
  const screen = (name) => page.getByRole('navigation').getByRole('button', { name });
  let probes = 0;
  return {
    page,
    /** Reloads the page on another screen, which drops the listing, and gives the button that starts a new one. */
    async afresh() {
      await screen('History').click();
      await page.reload();
      await screen('Keys').waitFor();
      await page.evaluate('new Promise((idle) => requestIdleCallback(() => idle()))');
      return screen('Keys');
    },
    async probe() {
      keyrow.child.kill('SIGUSR2');
      const [, pause, heap] = await keyrow.printed(new RegExp(`probe ${++probes} (\\S+) (\\d+)\\n`));
      return { pause: Number(pause), heap: Number(heap) / 2 ** 20 };
    },
  };
}

const FIRST_KEYS = '[data-keys] [aria-expanded]';

benchmark('Browsing two million keys, in a browser', async (world) => {
  const count = scaled(2_000_000);
  await addKeys(world, count);
  const { page, afresh, probe } = await startKeyrow(world);
  report(`first keys on screen, of ${count}`, await medianOf(async () => timeClick(await afresh(), FIRST_KEYS)), 'ms');

  const keys = await afresh();
  await probe();
  await page.evaluate(`tasks = [];
    new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration)))
      .observe({ type: 'longtask' })`);
  const longestTask = () => page.evaluate('Math.max(0, ...tasks.splice(0))');
  const startedAt = performance.now();
  await keys.click();
  await page.getByText('List', { exact: true }).last().click();
  await page.locator(`[data-keys] [aria-rowcount="${count + 1}"]`).waitFor();
  report('whole scan, sorted into the list', performance.now() - startedAt, 'ms');
  report('longest renderer task while scanning (0 is none over 50)', await longestTask(), 'ms');

  await page.locator('[data-keys]').hover();
  for (let step = 0; step < 200; step++) await page.mouse.wheel(0, step % 20 === 0 ? 300_000 : 400);
  await page.locator('[data-keys] [role=grid]').press('End');
  await page
    .locator(`[data-keys] [aria-rowindex="${count + 1}"]`)
    .getByText('group')
    .waitFor();
  report('longest renderer task while scrolling (0 is none over 50)', await longestTask(), 'ms');
  const { pause, heap } = await probe();
  report('longest pause of the backend', pause, 'ms');
  report('heap of the backend', heap, 'MB');
});

benchmark('Opening a hash of a million fields, in a browser', async (world) => {
  const count = scaled(1_000_000);
  await fill(world, count, "'HSET', 'hash', 'field:' .. i, 'value ' .. i");
  await world.redis.set('other', 1);
  const { page, afresh } = await startKeyrow(world);
  await (await afresh()).click();
  const row = (name) => page.locator('[data-keys]').getByText(name, { exact: true });
  const time = await medianOf(async () => {
    await row('other').click();
    await page.getByRole('textbox', { name: 'Value' }).waitFor();
    return timeClick(row('hash'), '[title^="field:"]');
  });
  report(`count and first fields on screen, of ${count}`, time, 'ms');
});

benchmark(`First keys on screen, against ${COMMANDER}`, async (world) => {
  const count = scaled(200_000);
  await addKeys(world, count);
  const folder = await cachedFolder(COMMANDER, async (draft) => {
    await run('npm', ['install', '--prefix', draft, '--ignore-scripts', '--no-audit', '--no-fund', COMMANDER]);
  });
  const port = await freePort();
  const addresses = [
    '--address',
    LOOPBACK,
    '--port',
    `${port}`,
    '--redis-host',
    LOOPBACK,
    '--redis-port',
    `${world.redisServer.port}`,
  ];
  const program = join(folder, 'node_modules/redis-commander/bin/redis-commander.js');
  const commander = new RunningCommand(process.execPath, [program, ...addresses, '--noload', '--nosave'], {
    cwd: world.folder,
  });
  world.onClose(() => commander.stop());
  await commander.printed(/listening on/);

  const page = await newPage(world);
  // It asks for its keys as its page loads. The clock starts at that request, so loading the page is not held against it.
  await page.addInitScript(`shown = new Promise((done) => {
    const asked = () => performance.getEntriesByType('resource').find(({ name }) => name.includes('keystree')).startTime;
    const look = () => document.querySelector('#keyTree .jstree-node .jstree-node')
      ? setTimeout(() => done(performance.now() - asked())) : requestAnimationFrame(look);
    look();
  })`);
  const theirs = await medianOf(async () => {
    await page.goto(`http://${LOOPBACK}:${port}/`);
    // Its page signs in and loads again by itself, which only a locator waits through.
    await page.locator('#keyTree .jstree-node .jstree-node').first().waitFor();
    return page.evaluate('shown');
  });
  await page.close();
  const { afresh } = await startKeyrow(world);
  const ours = await medianOf(async () => timeClick(await afresh(), FIRST_KEYS));
  report(`redis-commander, ${count} keys`, theirs, 'ms');
  report('Keyrow', ours, 'ms');
  report('Keyrow is sooner by', theirs / ours, 'times');
});
