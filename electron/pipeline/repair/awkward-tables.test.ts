import { expect } from 'vitest';
import { applied, compare, copying, reconciling, rowsOf, undoing } from '../../testing/records.ts';
import { test } from '../../testing/test.ts';
import { openWorkspace } from '../../workspace/open.ts';

const SAVED = { table: 't', key: 't:{id}', truth: 'redis', coverage: 'full' };

async function ownServer(makeWorld, setting) {
  const world = await makeWorld({ sqlArgs: [setting] });
  async function open(mappings) {
    const workspace = await openWorkspace(await world.writeConfig(mappings), { host: world.host });
    world.onClose(() => workspace.close());
    return workspace;
  }
  return { world, open };
}

test('undo brings back values that strict mode would refuse today', async ({ makeWorld }) => {
  const { world, open } = await ownServer(makeWorld, '--sql-mode=TRADITIONAL');
  await world.query(`SET sql_mode = 'ALLOW_INVALID_DATES'; CREATE TABLE t (id INT PRIMARY KEY, d DATE, e ENUM('a'));
    INSERT INTO t VALUES (1, '0000-00-00', 'a'), (2, '2020-02-31', 'z'), (3, '2020-00-00', 'z')`);
  await world.redis.hset('t:3', { d: '2020-01-01', e: 'a' });
  const snapshot = () => rowsOf(world, 'SELECT CONCAT(d), e + 0 FROM t ORDER BY id');
  const original = await snapshot();
  const workspace = await open({ t: SAVED });
  const { run } = await applied(reconciling(workspace, { deletes: true }));
  expect(await applied(undoing(workspace, run))).toMatchObject({ applied: 3, reasons: {} });
  expect(await snapshot()).toEqual(original);
});

test('a row is not deleted while SQL takes some key for it', async ({ world, open }) => {
  await world.query(`CREATE TABLE t (id VARCHAR(9) COLLATE utf8mb4_general_ci PRIMARY KEY, n INT) CHARSET utf8mb4;
    INSERT INTO t VALUES ('ann', 1), ('bob', 1)`);
  await world.redis.hset('t:Ann', 'n', 1);
  expect(await applied(reconciling(await open({ t: SAVED }), { deletes: true }))).toMatchObject({ skipped: 2 });
  expect(await rowsOf(world, 'SELECT id FROM t')).toEqual(['ann']);
});

test('large records are sent within the packet limit, and one beyond it fails alone', async ({ makeWorld }) => {
  const { world, open } = await ownServer(makeWorld, '--max-allowed-packet=1M');
  await world.query('CREATE TABLE t (id INT PRIMARY KEY, b LONGBLOB)');
  for (let id = 1; id <= 9; id++) await world.redis.set(`t:${id}`, Buffer.alloc(id === 1 ? 600_000 : 200_000, 255));
  const outcome = await applied(reconciling(await open({ t: { ...SAVED, layout: 'string', value: 'b' } })));
  expect(outcome).toMatchObject({ applied: 8, reasons: { 't:1': expect.stringContaining('max_allowed_packet') } });
});

test('a mapped ON UPDATE column still agrees after its row is saved', async ({ world, open }) => {
  await world.query(`CREATE TABLE t (id INT PRIMARY KEY, n INT, at DATETIME ON UPDATE CURRENT_TIMESTAMP);
    INSERT INTO t VALUES (1, 1, '2020-01-01')`);
  await world.redis.hset('t:1', { n: 2, at: '2020-01-01 00:00:00' });
  const workspace = await open({ t: { ...SAVED, fields: { n: 'n', at: 'at' } } });
  await applied(reconciling(workspace));
  expect(await compare(workspace)).toMatchObject({ equal: 1, findings: [] });
});

test('saved totals can be copied back to a Redis that lost them', async ({ world, open }) => {
  await world.query('CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 10)');
  await applied(copying(await open({ t: { ...SAVED, counters: 'total' } }), 'redis'), { force: true });
  expect(await world.redis.hget('t:1', 'n')).toBe('10');
});

test('the noise that adding leaves in a score is no drift, but a further decimal is', async ({ world, open }) => {
  await world.query('CREATE TABLE t (id INT PRIMARY KEY, n DECIMAL(8,2)); INSERT INTO t VALUES (1, 0.3), (3, 0.3)');
  await world.redis.zadd('t', 0.1 + 0.2, 1, 0.1 + 0.2, 2, 0.300001, 3);
  const workspace = await open({ t: { ...SAVED, key: 't', layout: 'zset-member', member: '{id}', value: 'n' } });
  expect((await compare(workspace)).drift).toEqual({ 't 2': 'onlyRedis', 't 3': 'different n' });
  expect(await applied(reconciling(workspace))).toMatchObject({ applied: 1, failed: 1 });
});

test('padding that the server adds to a CHAR is no drift, and a column may be named __proto__', async ({
  makeWorld,
}) => {
  const { world, open } = await ownServer(makeWorld, '--sql-mode=ANSI_QUOTES,PAD_CHAR_TO_FULL_LENGTH,NO_ZERO_DATE');
  await world.query(`CREATE TABLE t (id CHAR(4) PRIMARY KEY, code CHAR(8), __proto__ TEXT);
    INSERT INTO t VALUES ('a', 'x', 'kept'), ('b', 'y', 'old')`);
  await world.redis.hset('t:a', 'code', 'x', '__proto__', 'kept');
  await world.redis.hset('t:b', 'code', 'y', '__proto__', 'new');
  const workspace = await open({ t: SAVED });
  expect((await compare(workspace)).drift).toEqual({ 't:b': 'different __proto__' });
  await applied(reconciling(workspace));
  expect(await compare(workspace)).toMatchObject({ equal: 2, findings: [] });
});
