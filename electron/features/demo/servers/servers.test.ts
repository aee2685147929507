import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { test } from '../../../testing/test.ts';
import { startRedis } from './redis.ts';
import { scratchFolder, sweepScratch } from './scratch.ts';

test('the SQL server writes a row-based binary log', async ({ world }) => {
  expect(await world.query('SELECT @@log_bin AS log, @@binlog_format AS format')).toEqual([{ log: 1, format: 'ROW' }]);
});

test('a killed server comes back on its port with its data', async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: [] });
  await world.query('CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (7)');
  await world.redis.set('saved', '1');
  await world.redis.save();
  await world.redis.set('unsaved', '1');

  await Promise.all([world.sqlServer.restart(), world.redisServer.restart()]);

  world.sql = await world.connectSql();
  expect(await world.query('SELECT id FROM t')).toEqual([{ id: 7 }]);
  expect(await world.redis.keys('*')).toEqual(['saved']);
});

test('stopping a server removes its folder', async () => {
  const server = await startRedis();
  await server.stop();
  expect(existsSync(server.folder)).toBe(false);
});

test("a server that cannot start fails in the server's own words", async () => {
  await expect(startRedis(['--no-such-setting', '1'])).rejects.toThrow(/did not start.*no-such-setting/s);
});

test('a sweep removes the scratch folders of ended processes, and nothing else', () => {
  const parent = scratchFolder();
  const ended = spawnSync(process.execPath, ['--version']).pid;
  const kept = [`keyrow-${process.pid}-abcdef`, `keyrow-${ended}-notes`];
  for (const name of [...kept, `keyrow-${ended}-abcdef`]) mkdirSync(join(parent, name, 'data'), { recursive: true });
  sweepScratch(parent);
  expect(readdirSync(parent).sort()).toEqual(kept.sort());
});
