import { expect } from 'vitest';
import { postgresTest as test } from '../../../testing/test.ts';

test('a private PostgreSQL has a logical log, and keeps its commits through a crash', async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: [] });
  await world.query('CREATE TABLE items (id bigint PRIMARY KEY)');
  await world.query('INSERT INTO items VALUES (?)', [7]);
  await world.sqlServer.restart();
  world.sql = await world.connectSql();
  expect(await world.query("SELECT id, current_setting('wal_level') AS log FROM items")).toEqual([
    { id: 7, log: 'logical' },
  ]);
});
