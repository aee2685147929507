import { readFile } from 'node:fs/promises';
import { expect } from 'vitest';
import { createStateTable } from '../../stores/sql/mysql/dialect.ts';
import {
  lines,
  linesBecome,
  parkedIn,
  questionsOf,
  startEngine,
  notifyingTest as test,
} from '../../testing/engines.ts';

/** The names of the database, the tables and the keys are all part of an engine's id. */
const DATABASE = 'stored_state';
const FEEDS = { heard: { feed: 'keyspace' }, stamped: { feed: 'timestamps', zset: 'stamps', every: '50ms' } };

/** Puts the stored rows into `keyrow_state` as if they had been written beside this world's Redis. */
async function install(world, format) {
  await world.query(`CREATE DATABASE ${DATABASE}; USE ${DATABASE}`);
  world.onClose(() => world.query(`DROP DATABASE ${DATABASE}`));
  const text = await readFile(new URL(`fixtures/format-${format}-state.jsonl`, import.meta.url), 'utf8');
  const parse = (jsonl) => jsonl.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
  const { runIds, sentinels } = JSON.parse(parse(text)[0][3]).redis;
  const [, runId] = /run_id:(\w+)/.exec(await world.redis.info('server'));
  await world.redis.mset(sentinels.flat());
  await world.query(`${createStateTable('keyrow_state')}; INSERT INTO keyrow_state VALUES ?`, [
    parse(text.replaceAll(runIds[0], runId)),
  ]);
}

test('format 1: engines carry on unheld, and keep their parked records and suspect keys', async ({ world, open }) => {
  await install(world, 1);
  const mappings = {};
  for (const [table, sync] of Object.entries(FEEDS)) {
    mappings[table] = { table, key: `${table}:{id}`, truth: 'redis', sync };
    await world.query(`CREATE TABLE ${table} (id VARCHAR(9) PRIMARY KEY, name VARCHAR(5), stock DECIMAL(9,0));
      INSERT INTO ${table} VALUES (1, 'a', 5), (2, 'a', 5), (3, 'a', 5)`);
    await world.redis.hset(`${table}:1`, { name: 'a', stock: 6 });
    await world.redis.hset(`${table}:3`, 'stock', 1);
  }
  await world.redis.pipeline().hset('heard:2', 'stock', 1).hset('stamped:2', { name: 'too long', stock: 5 }).exec();
  const workspace = await open(mappings, { sql: world.sqlUrl.replace(world.database, DATABASE) });

  const heard = await startEngine(workspace, 'heard');
  expect(await lines(world, 'SELECT stock FROM heard ORDER BY id')).toEqual(['6', '5', '5']);
  expect(await parkedIn(heard)).toEqual(
    expect.arrayContaining([2, 3].map((id) => expect.stringMatching(`^heard:${id}: Redis may have lost`))),
  );
  expect(await lines(world, "SELECT kind FROM keyrow_state WHERE kind = 'lapsed'")).toEqual([]);
  const stamped = await startEngine(workspace, 'stamped');
  expect(await lines(world, 'SELECT stock FROM stamped ORDER BY id')).toEqual(['6', '5', '1']);
  expect(await stamped.readSaved()).toMatchObject([{ label: 'stamped:2', at: 1798769331263 }]);
});

test('format 2: an engine keeps its notes, its questions, their answers and a waiting delete', async ({
  world,
  open,
}) => {
  await install(world, 2);
  await world.query(`CREATE TABLE heard (id VARCHAR(9) PRIMARY KEY, name VARCHAR(5), stock DECIMAL(9,0));
    INSERT INTO heard VALUES (1, 'a', 5), (2, 'a', 5), (3, 'a', 5), (4, 'a', 5)`);
  await world.redis.hset('heard:1', { name: 'a', stock: 4 });
  await world.redis.pipeline().hset('heard:2', 'stock', 9).hset('heard:3', 'stock', 1).exec();
  const heard = { table: 'heard', key: 'heard:{id}', truth: 'redis', sync: { ...FEEDS.heard, deletes: true } };
  const workspace = await open({ heard }, { sql: world.sqlUrl.replace(world.database, DATABASE) });

  const engine = await startEngine(workspace, 'heard');
  await linesBecome(world, ['1|4', '2|5', '3|6'], 'SELECT id, stock FROM heard ORDER BY id');
  await expect.poll(() => questionsOf(engine)).toEqual({ 'heard:2': 'restarted' });
});
