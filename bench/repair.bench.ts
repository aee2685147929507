import { open as openFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Cluster } from 'ioredis';
import { LOOPBACK } from '../electron/features/demo/servers/private-server.ts';
import { useCluster } from '../electron/testing/cluster.ts';
import { applied, copying, reconciling, undoing } from '../electron/testing/records.ts';
import { benchmark, race, scaled } from './harness.ts';
import { expectCount, MIRROR, open, SERVERS } from './keyrow.ts';
import { COLUMNS, countMissing, fillRedis, fillTable, guardedFill, pages } from './reference-shop.ts';

const COUNT = scaled(100_000);
const DATABASES = { MySQL: SERVERS, PostgreSQL: { dialect: 'postgres', sqlArgs: ['--shared_buffers=512MB'] } };

const asHash = (row) => ['hset', `item:${row.id}`, row];
const changeRows = (world) => world.query('UPDATE items SET stock = stock + 1');
const applyAll = async (planning, count = COUNT) =>
  expectCount((await applied(planning, { force: true })).applied, count);

/** Pages of the rows that differ from their hashes, each with its hash. */
async function* stalePages(world) {
  for await (const rows of pages(world)) {
    const replies = await world.redis.pipeline(rows.map((row) => ['hgetall', `item:${row.id}`])).exec();
    const pairs = rows.map((row, at) => ({ row, hash: replies[at][1] }));
    yield pairs.filter(({ row, hash }) => COLUMNS.some((column) => hash[column] !== String(row[column])));
  }
}

async function warming(world) {
  const count = world.dialect === 'mysql' ? 3 * COUNT : COUNT;
  await fillTable(world, count);
  const workspace = await open(world);
  const floor = async () => {
    await countMissing(world);
    await guardedFill(world, count);
  };
  await race(
    {
      'an unguarded pipeline': () => fillRedis(world, asHash),
      'keyrow sync': () => applyAll(copying(workspace, 'redis'), count),
      ...(world.dialect === 'mysql' && { 'floor: a preview, locks and a guard, with no History': floor }),
    },
    { items: count, before: () => world.redis.flushall() },
  );
}

async function repairingRedis(world) {
  await fillTable(world, COUNT);
  await fillRedis(world, asHash);
  const workspace = await open(world);
  const script = async () => {
    for await (const stale of stalePages(world)) await world.redis.pipeline(stale.map(({ row }) => asHash(row))).exec();
  };
  await race(
    { 'an unguarded script': script, 'keyrow reconcile': () => applyAll(reconciling(workspace)) },
    { items: COUNT, before: () => changeRows(world) },
  );
}

async function repairingRows(world) {
  const count = Math.ceil(COUNT / 2);
  await fillTable(world, count);
  await fillRedis(world, asHash);
  const workspace = await open(world, { ...MIRROR, truth: 'redis' });
  const onConflict =
    world.dialect === 'mysql'
      ? `ON DUPLICATE KEY UPDATE ${COLUMNS.map((column) => `${column} = VALUES(${column})`)}`
      : `ON CONFLICT (id) DO UPDATE SET ${COLUMNS.slice(1).map((column) => `${column} = excluded.${column}`)}`;
  const script = async () => {
    for await (const stale of stalePages(world)) {
      const values = stale.map(({ hash }) => COLUMNS.map((column) => hash[column]));
      await world.query(`INSERT INTO items VALUES ? ${onConflict}`, [values]);
    }
  };
  await race(
    { 'unguarded upserts, 2,000 at a time': script, 'keyrow reconcile': () => applyAll(reconciling(workspace), count) },
    { items: count, before: () => changeRows(world) },
  );
}

for (const [name, servers] of Object.entries(DATABASES)) {
  benchmark(`Warming an empty cache from ${name}`, warming, servers);
  benchmark(`Repairing every record from ${name}`, repairingRedis, servers);
  benchmark(`Repairing every row in ${name}`, repairingRows, servers);
}

benchmark(
  'Warming a cluster of three masters',
  async (world) => {
    const { nodes } = await useCluster(world);
    await fillTable(world, COUNT);
    const workspace = await open(world);
    const cluster = new Cluster([{ host: LOOPBACK, port: world.redisServer.port }], { enableAutoPipelining: true });
    world.onClose(() => cluster.disconnect());
    const script = async () => {
      for await (const rows of pages(world)) await Promise.all(rows.map((row) => cluster.hset(`item:${row.id}`, row)));
    };
    await race(
      { 'unguarded, a pipeline for each master': script, 'keyrow sync': () => applyAll(copying(workspace, 'redis')) },
      { items: COUNT, before: () => Promise.all(nodes.map(({ client }) => client.flushall())) },
    );
  },
  SERVERS,
);

benchmark(
  'Undoing a repair of every record',
  async (world) => {
    const count = Math.ceil(COUNT / 2);
    await fillTable(world, count);
    await fillRedis(world, asHash);
    const backup = join(world.folder, 'backup.jsonl');
    await writeFile(backup, await Array.fromAsync(pages(world), (rows) => `${JSON.stringify(rows)}\n`));
    await changeRows(world);
    const workspace = await open(world);
    let run: string;
    const restore = async () => {
      for await (const line of (await openFile(backup)).readLines()) {
        await world.redis.pipeline(JSON.parse(line).map(asHash)).exec();
      }
    };
    const before = async () => {
      ({ run } = await applied(reconciling(workspace)));
    };
    await race(
      { 'restoring a backup, unguarded': restore, 'keyrow undo': () => applyAll(undoing(workspace, run), count) },
      { items: count, before },
    );
  },
  SERVERS,
);

benchmark(
  'Evicting every document that holds a changed related row',
  async (world) => {
    await fillTable(world, COUNT);
    await world.query(`CREATE TABLE categories (id INT PRIMARY KEY, name VARCHAR(40));
      INSERT INTO categories SELECT n, CONCAT('Category ', n) FROM thousand`);
    const related = { category: { table: 'categories', join: { category_id: 'id' } } };
    const workspace = await open(world, { ...MIRROR, coverage: 'partial', layout: 'json', related });
    const staleDocument = (row) => JSON.stringify({ ...row, category: { id: row.category_id, name: 'Old' } });
    const script = async () => {
      for await (const rows of pages(world)) {
        const ids = [...new Set(rows.map((row) => row.category_id))];
        const categories = await world.query('SELECT * FROM categories WHERE id IN (?)', [ids]);
        const names = new Map(categories.map(({ id, name }) => [id, name]));
        const texts = await world.redis.mget(rows.map((row) => `item:${row.id}`));
        const isStale = (row, cached) =>
          COLUMNS.some((column) => cached[column] !== row[column]) ||
          cached.category.name !== names.get(row.category_id);
        const stale = rows.filter((row, at) => isStale(row, JSON.parse(texts[at])));
        await world.redis.del(stale.map((row) => `item:${row.id}`));
      }
    };
    await race(
      { 'an unguarded script': script, 'keyrow reconcile': () => applyAll(reconciling(workspace)) },
      { items: COUNT, before: () => fillRedis(world, (row) => ['set', `item:${row.id}`, staleDocument(row)]) },
    );
  },
  SERVERS,
);
