import { appendFile, mkdir, readdir, readFile, rm, stat, truncate, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { RunningCommand } from '../../testing/command.ts';
import { addProducts, applied, PRODUCTS, reconciling, rowsOf, undoing } from '../../testing/records.ts';
import { test } from '../../testing/test.ts';
import { Journal } from './journal.ts';
import { JournalReader } from './journal-reader.ts';
import { HISTORY_FORMAT, headerPath, historyFolder, journalPath } from './run-format.ts';
import { changesPage, listRuns, pruneRuns } from './runs.ts';

async function staleCache(world, open, count = 2) {
  await addProducts(world, count);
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
  await appendFile(journalPath(world.host, run), '[1,{"batch":0,"ma');

  await world.redis.hset('product:1', { name: 'lamp 1', price: '9.90', stock: 5 });

  expect(await listRuns(workspace)).toMatchObject([{ id: run, uncertain: 2, progress: 'cutShort', damage: undefined }]);
  const undo = await applied(undoing(workspace, run));
  expect(await world.redis.hget('product:2', 'stock')).toBe('5');
  expect(await listRuns(workspace)).toMatchObject([
    { id: undo.run, undoes: run },
    { id: run, status: 'undone', undoneBy: undo.run },
  ]);
});

const summaryOf = async (workspace, run) => (await listRuns(workspace)).find(({ id }) => id === run);

function stoppedAfterOneBatch(plan) {
  const stop = new AbortController();
  return applied(plan, { signal: stop.signal, onBatch: () => stop.abort() });
}

test('a run is running, then cut short if it is stopped, and a stopped undo leaves it partly undone', async ({
  world,
  open,
}) => {
  const workspace = await staleCache(world, open, 9000);
  const journal = await Journal.start(world.host, { title: 'Open', targets: [] });
  expect(await listRuns(workspace)).toMatchObject([{ progress: 'running' }]);
  await journal.finish();

  const { run } = await applied(reconciling(workspace));
  const first = await stoppedAfterOneBatch(undoing(workspace, run));
  expect(await summaryOf(workspace, first.run)).toMatchObject({ progress: 'cutShort', planned: 9000 });
  expect(await summaryOf(workspace, run)).toMatchObject({
    progress: 'complete',
    status: 'partlyUndone',
    takenBack: first.applied,
  });
  expect((await world.keyrow(['history'])).stdout).toMatch(/cut short at [\d,]+ of 9,000.*\n.*partly undone/);
  const second = await applied(undoing(workspace, run));
  expect(await summaryOf(workspace, run)).toMatchObject({ status: 'undone', takenBack: 9000, undoneBy: second.run });
});

test('a run whose undo is undone is in effect again, until either is taken back', async ({ world, open }) => {
  const workspace = await staleCache(world, open);
  const undo = async (id) => (await applied(undoing(workspace, id))).run;
  const { run } = await applied(reconciling(workspace));
  const first = await undo(run);
  const redo = await undo(first);
  expect(await summaryOf(workspace, run)).toMatchObject({ status: 'inEffectAgain', takenBack: 0 });
  expect(await summaryOf(workspace, run)).not.toHaveProperty('undoneBy');
  await undo(await undo(redo));
  expect(await summaryOf(workspace, run)).toMatchObject({ status: 'inEffectAgain' });
  await world.redis.hset('product:1', 'stock', 1);
  await undo(run);
  expect(await summaryOf(workspace, run)).toMatchObject({ status: 'partlyUndone', takenBack: 1 });
});

const edited = (change) => async (path) => writeFile(path, change(await readFile(path, 'utf8')));

test.for([
  ['cut in half', async (path) => truncate(path, (await stat(path)).size >> 1)],
  ['gone', (path) => rm(path)],
  ['short of a line', edited((text) => text.replace(/.*"intent".*\n/, ''))],
  ['changed in one value', edited((text) => text.replace('"lamp 7"', '"lamp 8"'))],
])(
  'a journal that is %s is called damaged, and undo takes back only what is sound',
  async ([, spoil], { world, open }) => {
    const workspace = await staleCache(world, open, 3000);
    const { run } = await applied(reconciling(workspace));
    await utimes(headerPath(world.host, run), 0, 0);
    await spoil(journalPath(world.host, run));
    expect((await summaryOf(workspace, run)).damage).toMatch(/cannot be read or undone: [\d,]+ of 3,000/);

    const { total } = await changesPage(workspace, run, { offset: 0, limit: 1 });
    const undo = await applied(undoing(workspace, run));
    expect(undo).toMatchObject({ applied: total, failed: 1, reasons: { [run]: expect.stringMatching(/damaged/) } });
    expect(await world.redis.dbsize()).toBeLessThan(3000);
    expect(await world.redis.hget('product:7', 'name')).not.toBe('lamp 8');
    expect((await summaryOf(workspace, run)).status).toBe(total > 0 ? 'partlyUndone' : 'inEffect');
  },
);

test.for([[''], ['null'], ['{"format":2}'], [undefined]])(
  'a header of %j hides no other run',
  async ([text], { world, open }) => {
    const workspace = await staleCache(world, open);
    const { run } = await applied(reconciling(workspace));
    const broken = '20200102-030405-abcdef';
    await writeFile((text === undefined ? journalPath : headerPath)(world.host, broken), text ?? '');
    expect(await listRuns(workspace)).toMatchObject([
      { id: run, damage: undefined },
      { id: broken, startedAt: Date.UTC(2020, 0, 2, 3, 4, 5), damage: expect.stringMatching(/header/) },
    ]);
    await expect(undoing(workspace, broken)).rejects.toThrow(/cannot be undone/);
  },
);

test('undoing an insert spares a row that was filled in since, even after the preview', async ({ world, open }) => {
  await addProducts(world, 4);
  await world.query('DELETE FROM products');
  const workspace = await open({ products: { ...PRODUCTS, truth: 'redis' } });
  const { run } = await applied(reconciling(workspace));
  await world.query(`ALTER TABLE products ADD memo TEXT, ADD views INT NOT NULL DEFAULT 0;
    UPDATE products SET memo = 'keep' WHERE id = 1; UPDATE products SET views = 3 WHERE id = 2`);
  const plan = await undoing(workspace, run);
  expect(plan.summary.counts).toEqual({ delete: 2 });
  await world.query("UPDATE products SET memo = 'late' WHERE id = 3");
  await applied(plan);
  expect(await rowsOf(world, 'SELECT id FROM products')).toEqual(['1', '2', '3']);
});

test('a row that one run deleted twice comes back as it last was', async ({ world, open }) => {
  await world.query('CREATE TABLE t (id INT PRIMARY KEY, v TEXT)');
  const workspace = await open();
  const targets = [{ side: 'sql', server: workspace.sql.label }];
  const journal = await Journal.start(world.host, {
    title: 'Twice',
    byEngine: true,
    targets,
    table: { name: 't', idColumns: ['id'] },
  });
  for (const v of ['older', 'newer']) {
    const row = Object.entries({ id: '1', v });
    const [forward, backward] = [
      { id: ['1'], expect: row, set: null },
      { id: ['1'], expect: null, set: row },
    ];
    await (
      await journal.intend([{ side: 'sql', view: { action: 'delete', key: 't:1', fields: [] }, forward, backward }])
    )([0]);
  }
  expect(await applied(undoing(workspace, await journal.finish()))).toMatchObject({
    applied: 1,
    skipped: 1,
    failed: 0,
  });
  expect(await rowsOf(world, 'SELECT v FROM t')).toEqual(['newer']);
});

test('a run stays in History when its server is spelled another way', async ({ world, open }) => {
  const { run } = await applied(reconciling(await staleCache(world, open)));
  const respelled = await open({}, { redis: world.redisUrl.replace('127.0.0.1', 'LocalHost') });
  expect(await listRuns(respelled)).toMatchObject([{ id: run }]);
  expect(await applied(undoing(respelled, run))).toMatchObject({ applied: 2 });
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
  const batches = await Array.fromAsync(new JournalReader(host, { id, format: HISTORY_FORMAT }).batches());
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
