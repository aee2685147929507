import { join } from 'node:path';
import { cachedFolder, run } from '../electron/features/demo/servers/install.ts';
import { freePort, LOOPBACK } from '../electron/features/demo/servers/private-server.ts';
import { RunningCommand } from '../electron/testing/command.ts';
import { benchmark, report, scaled } from './harness.ts';
import { newPage, openWindow, timeClick, watchTasks } from './window.ts';

const COMMANDER = 'redis-commander@0.9.0';
const ROUNDS = 5;

async function fill(world, count: number, call: string) {
  for (let from = 1; from <= count; from += 50_000) {
    await world.redis.eval(`for i = ${from}, ${Math.min(count, from + 49_999)} do redis.call(${call}) end`, 0);
  }
}

/** Twenty folders of equal size. */
const addKeys = (world, count: number) => fill(world, count, "'SET', 'group' .. i % 20 .. ':' .. i, i");

async function medianOf(measure: () => Promise<number>): Promise<number> {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure());
  return times.sort((a, b) => a - b)[ROUNDS >> 1];
}

async function startKeyrow(world) {
  const { page, probe } = await openWindow(world, await world.writeConfig({}, { sql: undefined }));
  const screen = (name) => page.getByRole('navigation').getByRole('button', { name });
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
    probe,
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
  const longestTask = await watchTasks(page);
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
