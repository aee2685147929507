import { appendFile, mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { RunningCommand } from '../testing/command.ts';
import { addProducts, applied, PRODUCTS, reconciling, undoing } from '../testing/records.ts';
import { test } from '../testing/test.ts';
import { Journal } from './journal.ts';
import { headerPath, historyFolder, journalPath } from './run-format.ts';
import { changesOf, listRuns, pruneRuns } from './runs.ts';

async function staleCache(world, open) {
  await addProducts(world, 2);
  await world.query('UPDATE products SET stock = 0');
  return open({ products: PRODUCTS });
}

test('a run that broke off mid-line is listed and can be undone', async ({ world, open }) => {
  const workspace = await staleCache(world, open);
  const { run } = await applied(reconciling(workspace));
  const { tally: _, ...unfinished } = JSON.parse(await readFile(headerPath(world.host, run), 'utf8'));
  const [mapping, intent] = (await readFile(journalPath(world.host, run), 'utf8')).split('\n');
  await writeFile(headerPath(world.host, run), JSON.stringify(unfinished));
  await writeFile(journalPath(world.host, run), `${mapping}\n${intent}\n`);
  await appendFile(journalPath(world.host, run), '{"batch":0,"ma');

  expect(await listRuns(workspace)).toMatchObject([{ id: run, counts: {}, uncertain: 2 }]);
  const undo = await applied(undoing(workspace, run));
  expect(await world.redis.hget('product:2', 'stock')).toBe('5');
  expect(await listRuns(workspace)).toMatchObject([
    { id: undo.run, undoes: run },
    { id: run, undoneBy: undo.run },
  ]);
});

test('nothing is written if History cannot be', async ({ world, open }) => {
  const workspace = await staleCache(world, open);
  await mkdir(world.host.dataFolder, { recursive: true });
  await writeFile(historyFolder(world.host), 'in the way');
  await expect(applied(reconciling(workspace))).rejects.toThrow(/History cannot be written/);
  expect(await world.redis.dbsize()).toBe(2);
});

test('runs are private to the user and are undone only on their own servers', async ({ world, open }) => {
  const { run } = await applied(reconciling(await staleCache(world, open)));
  for (const path of [historyFolder(world.host), headerPath(world.host, run), journalPath(world.host, run)]) {
    expect((await stat(path)).mode & 0o077).toBe(0);
  }
  const elsewhere = await open({}, { redis: world.redisUrl.replace(/0$/, '1') });
  expect(await listRuns(elsewhere)).toEqual([]);
  await expect(undoing(elsewhere, run)).rejects.toThrow(/not connected to/);
  await expect(undoing(elsewhere, '../secrets')).rejects.toThrow(/no run/);
});

test('pruning keeps the latest 200 runs and all of the last 90 days', async ({ world }) => {
  const folder = historyFolder(world.host);
  await mkdir(folder, { recursive: true });
  const add = (day, count) =>
    Promise.all(
      Array.from({ length: count }, (_, n) => writeFile(join(folder, `${day}-${100_000 + n}-abcdef.json`), '{}')),
    );
  await add('20200101', 205);
  await pruneRuns(world.host);
  expect(await readdir(folder)).toHaveLength(200);
  await add(new Date().toISOString().slice(0, 10).replaceAll('-', ''), 210);
  await pruneRuns(world.host);
  expect(await readdir(folder)).toHaveLength(210);
});

test('a value with a Unicode line separator does not break its run', async ({ world, open }) => {
  const workspace = await staleCache(world, open);
  await world.redis.hset('product:1', 'name', 'one\u2028two\u2029three');
  const { run } = await applied(reconciling(workspace));
  expect(await applied(undoing(workspace, run))).toMatchObject({ applied: 2 });
  expect(await world.redis.hget('product:1', 'name')).toBe('one\u2028two\u2029three');
});

const changeOf = (key: string) => ({ side: 'redis', view: { action: 'evict', key, fields: [] } });

async function recordedKeys(host, id) {
  const batches = await Array.fromAsync(changesOf(host, id));
  return batches.flatMap(({ changes }) => changes.map(({ view }) => view.key));
}

test('large batches that are recorded at once stay apart', async ({ world }) => {
  const journal = await Journal.start(world.host, { title: 'Large', targets: [] });
  const keys = ['a', 'b', 'c'].map((letter) => letter.repeat(2 ** 21));
  await Promise.all(keys.map(async (key) => (await journal.intend([changeOf(key)]))([0])));
  const recorded = await recordedKeys(world.host, await journal.finish());
  expect(recorded.map((key) => keys.indexOf(key)).sort()).toEqual([0, 1, 2]);
});

test('a batch that did not fit on the disk does not spoil the next', async ({ world }) => {
  const script = `
    import { Journal } from ${JSON.stringify(new URL('journal.ts', import.meta.url))};
    const changeOf = ${changeOf};
    const journal = await Journal.start(${JSON.stringify(world.host)}, { title: 'Full', targets: [] });
    await journal.intend([changeOf('x'.repeat(100_000))]).catch((error) => console.error(error.message));
    await (await journal.intend([changeOf('small')]))([0]);
    console.log(await journal.finish());`;
  const limited = ['-c', 'ulimit -f 8 && exec "$@"', 'sh', process.execPath, '--input-type=module', '-e', script];
  const { stdout, stderr } = await new RunningCommand('sh', limited, {}).ended;
  expect(stderr).toMatch(/History cannot be written/);
  expect(await recordedKeys(world.host, stdout.trim())).toEqual(['small']);
});
