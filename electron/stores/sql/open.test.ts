import { join } from 'node:path';
import { expect } from 'vitest';
import { freePort } from '../../features/demo/servers/private-server.ts';
import { stallingProxy } from '../../testing/stalling-proxy.ts';
import { storesOf } from '../../testing/stores.ts';
import { test } from '../../testing/test.ts';
import { direct } from '../net/route.ts';
import { openSql } from './open.ts';

const failure = (code, text) => ({ code, message: expect.stringMatching(text) });
const opener =
  (world) =>
  async (sql = world.sqlUrl) =>
    (await storesOf(world, { sql })).sql;
const TABLE = 'CREATE TABLE t (id INT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(2))';

test("cells are the server's own text, and a session is strict", async ({ world }) => {
  const sql = await opener(world)();
  expect(
    await sql.rows("SELECT '😀', x'ff00', NULL, '', 9007199254740993, 1.50, TIMESTAMP'2026-01-31 09:00:00.000001'"),
  ).toEqual([['\xf0\x9f\x98\x80', '\xff\x00', null, '', '9007199254740993', '1.50', '2026-01-31 09:00:00.000001']]);
  await world.query(TABLE);
  const write = (statement) => sql.transaction('write', (session) => session.run(statement));
  expect(await write("INSERT INTO t VALUES (0, 'a')")).toBe(1);
  expect(await write("UPDATE t SET name = 'a' WHERE id = 0")).toBe(1);
  await expect(write("UPDATE t SET name = 'long'")).rejects.toMatchObject({ code: 'server', cause: { errno: 1406 } });
  await expect(write('SELECT 1; DELETE FROM t')).rejects.toThrow(/syntax/);
  await expect(write("LOAD DATA LOCAL INFILE 'package.json' INTO TABLE t")).rejects.toThrow(/local/i);
});

test('only a write transaction that ends well changes anything', async ({ world }) => {
  await world.query(TABLE);
  const sql = await opener(world)();
  const locked = await opener(world)({ url: world.sqlUrl, readOnly: true });
  const insert = "INSERT INTO t VALUES (1, 'a')";
  const refused = { code: 'refused' };

  await expect(sql.rows(insert)).rejects.toMatchObject(refused);
  await expect(sql.transaction('read', (session) => session.run(insert))).rejects.toMatchObject(refused);
  await expect(
    sql.transaction('write', (session) => session.run(insert).then(() => Promise.reject('no'))),
  ).rejects.toBe('no');
  await expect(locked.transaction('write', async () => {})).rejects.toMatchObject(refused);
  await expect(locked.connect('write')).rejects.toMatchObject(refused);
  const own = await locked.connect('read');
  for (const statement of [
    insert,
    'SET SESSION TRANSACTION READ WRITE',
    'START TRANSACTION READ WRITE',
    'DROP TABLE t',
  ]) {
    await expect(own.run(statement)).rejects.toMatchObject(refused);
  }
  expect(await locked.transaction('read', (session) => session.rows('SELECT * FROM t LOCK IN SHARE MODE'))).toEqual([]);
});

test('a failure to connect names its cause', async ({ world }) => {
  const open = opener(world);
  const user = world.database;
  await world.query(`CREATE USER ${user}@'127.0.0.1' IDENTIFIED BY 'right'; ${TABLE}`);
  const as = (login) => world.sqlUrl.replace('root', login);
  await expect(open(`mysql://root@127.0.0.1:${await freePort()}/x`)).rejects.toMatchObject(
    failure('connection', /refused/),
  );
  await expect(open(`${world.sqlUrl}x`)).rejects.toMatchObject(failure('invalid', /has no database "shop_\w+x"/));
  await expect(open(as(user))).rejects.toMatchObject(failure('denied', /needs a password/));
  await expect(open(as(`${user}:wrong`))).rejects.toMatchObject(failure('denied', /wrong user name or password/));
  await expect(open(as(`${user}:right`))).rejects.toMatchObject(failure('denied', /no right to the database/));
  await world.query(`GRANT INSERT ON t TO ${user}@'127.0.0.1'`);
  await expect((await open(as(`${user}:right`))).rows('SELECT * FROM t')).rejects.toMatchObject(
    failure('denied', /SELECT/),
  );
});

test('aborting a statement ends it on the server', async ({ world }) => {
  const sql = await opener(world)();
  const statement = `SELECT SLEEP(100), '${world.database}'`;
  const running = () => world.query('SELECT id FROM information_schema.processlist WHERE info = ?', [statement]);
  const stop = new AbortController();
  const stopped = expect(sql.rows(statement, stop.signal)).rejects.toBe('stop');
  await expect.poll(running).toHaveLength(1);
  stop.abort('stop');
  await stopped;
  await expect.poll(running).toEqual([]);
  expect(await Promise.all(Array.from({ length: 20 }, () => sql.rows('SELECT 1')))).toHaveLength(20);
});

test('a server that dies fails calls, and is used again when it is back, over its socket too', async ({
  makeWorld,
}) => {
  const world = await makeWorld({ sqlArgs: [] });
  const sql = await opener(world)(
    `mysql://root@localhost/${world.database}?socket=${join(world.sqlServer.folder, 'sql.sock')}`,
  );
  const own = await sql.connect('write');
  const lost = expect(own.rows('SELECT SLEEP(100)')).rejects.toMatchObject(failure('connection', /was lost/));
  await world.sqlServer.kill();
  await lost;
  expect(own.ended.aborted).toBe(true);
  await expect(sql.rows('SELECT 1')).rejects.toMatchObject({ code: 'connection' });
  await world.sqlServer.restart();
  expect(await sql.rows('SELECT 1')).toEqual([['1']]);
});

test('a slow statement is waited for, and a stalled server is not', async ({ world }) => {
  const proxy = await stallingProxy(world, world.sqlPort);
  const address = { host: '127.0.0.1', port: proxy.port };
  const sql = await openSql({
    dialect: 'mysql',
    address,
    database: world.database,
    username: 'root',
    route: direct,
    timeoutMs: 3000,
  });
  world.onClose(() => sql.close());
  expect(await sql.rows('SELECT SLEEP(2.2)')).toEqual([['0']]);
  proxy.stalled = true;
  await expect(sql.rows('SELECT 1')).rejects.toMatchObject(failure('connection', /stopped answering/));
  proxy.stalled = false;
  await expect.poll(() => sql.rows('SELECT 1')).toEqual([['1']]);
});
