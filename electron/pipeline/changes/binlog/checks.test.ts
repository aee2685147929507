import { expect } from 'vitest';
import { createStock } from '../../../testing/mirror.ts';
import { test } from '../../../testing/test.ts';
import { compileMapping } from '../../../workspace/mappings.ts';
import { openStores } from '../../../workspace/open.ts';
import { checkBinlog } from './checks.ts';

/** Connects anew each time, since an open session keeps its old rights. */
async function unmet(world, url, key = 'stock:{id}') {
  const { sql, close } = await openStores({ redis: world.redisUrl, sql: url }, world.host);
  const mapping = await compileMapping(sql, 'stock', { table: 'stock', key });
  return (await checkBinlog(sql, mapping).finally(close)).filter(({ status }) => status !== 'passed');
}

test('each missing right and setting comes with a statement that fixes it', async ({ makeWorld }) => {
  const world = await makeWorld({
    sqlArgs: ['--binlog-format=MIXED', '--binlog-row-image=MINIMAL', '--loose-innodb-native-foreign-keys=ON'],
  });
  await world.query('CREATE TABLE shelves (id INT PRIMARY KEY)');
  await createStock(world, 'stock', 0, 'sku INT UNIQUE, FOREIGN KEY (stock) REFERENCES shelves (id) ON DELETE CASCADE');
  await world.query(`CREATE USER reader@localhost, reader@'127.0.0.1';
    GRANT SELECT ON stock TO reader@localhost, reader@'127.0.0.1';
    GRANT REPLICATION CLIENT ON *.* TO reader@localhost, reader@'127.0.0.1'`);
  const url = world.sqlUrl.replace('root', 'reader');

  const checks = await unmet(world, url, 'stock:{sku}');
  expect(checks.map(({ status, fix }) => `${status}: ${fix}`)).toEqual([
    expect.stringMatching(/^failed: SET \w+ binlog_format = 'ROW'/),
    expect.stringMatching(/^failed: GRANT REPLICATION SLAVE, REPLICATION CLIENT ON \*\.\* TO 'reader'@/),
    expect.stringMatching(/^warning: SET \w+ binlog_row_image = 'FULL'/),
    expect.stringMatching(/^failed: GRANT SELECT ON .*shelves/),
  ]);

  for (const { fix } of checks) await world.query(fix);
  expect(await unmet(world, url, 'stock:{sku}')).toMatchObject([
    { status: 'warning', detail: expect.stringContaining('one from shelves') },
  ]);
});

test('a log that would leave the changes out is refused', async ({ makeWorld }) => {
  const world = await makeWorld({ sqlArgs: ['--binlog-do-db=other', '--read-only', '--log-slave-updates=OFF'] });
  await createStock(world, 'stock', 0);
  expect(
    (await unmet(world, world.sqlUrl)).map(({ status, fix }) => `${status}: ${String(fix).split('\n').at(-1)}`),
  ).toEqual([`failed: binlog-do-db = ${world.database}`, expect.stringMatching(/^failed: log-\w+-updates = ON/)]);
});
