import { setTimeout as sleep } from 'node:timers/promises';
import { createPool } from 'mysql2/promise';
import { servicesOf } from '../electron/testing/services.ts';
import { openWorkspace } from '../electron/workspace/open.ts';
import { benchmark, race, report, scaled } from './harness.ts';

const SERVERS = {
  // Commits are as durable as MySQL makes them by default.
  sqlArgs: ['--innodb-flush-log-at-trx-commit=1', '--sync-binlog=1'],
  // Redis must keep a burst for a slow subscriber, or the plain handlers would lose events rather than be slow.
  redisArgs: ['--notify-keyspace-events', 'KA', '--client-output-buffer-limit', 'pubsub 0 0 0'],
};

const mappingOf = (table) => ({ table, key: `${table}:{id}`, truth: 'redis', sync: { feed: 'keyspace' } });

const WRITE =
  "for id = ARGV[2], ARGV[3] do redis.call('HSET', ARGV[1] .. ':' .. id, 'owner', 'shopper ' .. id, 'items', 3, 'total', '59.70', 'version', ARGV[4]) end";

async function writeCarts(world, table, from, to, version) {
  for (let id = from; id <= to; id += 2000)
    await world.redis.eval(WRITE, 0, table, id, Math.min(to, id + 1999), version);
}

/** A table and its hashes, in step at version 0. */
async function createCarts(world, table, count) {
  await world.query(
    `CREATE TABLE ${table} (id INT PRIMARY KEY, owner VARCHAR(40), items INT, total DECIMAL(10,2), version INT)`,
  );
  for (let from = 1; from <= count; from += 5000) {
    const ids = Array.from({ length: Math.min(5000, count - from + 1) }, (_, at) => from + at);
    await world.query(`INSERT INTO ${table} VALUES ?`, [ids.map((id) => [id, `shopper ${id}`, 3, '59.70', 0])]);
  }
  await writeCarts(world, table, 1, count, 0);
}

async function saved(world, table, count, version) {
  const has = async (where) =>
    (await world.query(`SELECT COUNT(*) AS n FROM ${table} WHERE version = ${version} AND ${where}`))[0].n;
  while (!(await has(`id = ${count}`))) await sleep(5);
  while ((await has('TRUE')) < count) await sleep(20);
}

async function startEngine(world, table) {
  const workspace = await openWorkspace(await world.writeConfig({ [table]: mappingOf(table) }), { host: world.host });
  world.onClose(() => workspace.close());
  const engine = servicesOf(workspace).engines().named(table);
  engine.start();
  while (engine.status.state === 'starting') await sleep(20);
  if (engine.status.state !== 'live') throw new Error(engine.status.reason);
  return engine;
}

/** The usual recipe: for each event, one `HGETALL` and one upsert, on so many connections at once. */
async function startPlainHandler(world, table, connections) {
  const [subscriber, reader] = [world.redis.duplicate(), world.redis.duplicate()];
  const pool = createPool({ uri: world.sqlUrl, connectionLimit: connections });
  world.onClose(() => Promise.all([subscriber.disconnect(), reader.disconnect(), pool.end()]));
  const upsert = `INSERT INTO ${table} VALUES (?, ?, ?, ?, ?) ON DUPLICATE KEY UPDATE
    owner = VALUES(owner), items = VALUES(items), total = VALUES(total), version = VALUES(version)`;
  await subscriber.psubscribe(`__keyspace@0__:${table}:*`);
  subscriber.on('pmessage', async (_, channel) => {
    const id = channel.slice(channel.lastIndexOf(':') + 1);
    const { owner, items, total, version } = await reader.hgetall(`${table}:${id}`);
    await pool.execute(upsert, [id, owner, items, total, version]);
  });
}

benchmark(
  'Keyspace: from a write to its committed row, at 2,000 writes a second',
  async (world) => {
    const count = Math.max(2000, scaled(60_000));
    await createCarts(world, 'carts', count);
    await world.writeConfig({ carts: mappingOf('carts') });
    await (await world.startKeyrow(['run', '--json'])).printed(/"live"/);

    const waiting = new Map();
    const delays = [];
    // A row counts when another connection has read it, so the figures include up to one round of this loop.
    const watching = (async () => {
      for (; delays.length < count; await sleep(2)) {
        if (waiting.size === 0) continue;
        for (const { id } of await world.query('SELECT id FROM carts WHERE version = 1 AND id IN (?)', [
          [...waiting.keys()],
        ])) {
          delays.push(performance.now() - waiting.get(id));
          waiting.delete(id);
        }
      }
    })();
    const start = performance.now();
    for (let id = 1; id <= count; id++) {
      const early = start + id / 2 - performance.now();
      if (early > 1) await sleep(early);
      waiting.set(id, performance.now());
      world.redis.hset(`carts:${id}`, 'version', 1);
    }
    report('rate reached', (count / (performance.now() - start)) * 1000, 'writes/s');
    await watching;
    delays.sort((a, b) => a - b);
    report('median', delays[count >> 1], 'ms');
    report('p99', delays[Math.ceil(count * 0.99) - 1], 'ms');
  },
  SERVERS,
);

benchmark(
  'Keyspace: draining a burst in which every event is for another key',
  async (world) => {
    const count = scaled(50_000);
    const tables = { 'plain handler': 'plain', 'plain handler, 10 connections': 'pooled', keyrow: 'carts' };
    for (const table of Object.values(tables)) await createCarts(world, table, count);
    await startPlainHandler(world, 'plain', 1);
    await startPlainHandler(world, 'pooled', 10);
    await startEngine(world, 'carts');

    let version = 0;
    const burst = (table) => async () => {
      await writeCarts(world, table, 1, count, ++version);
      await saved(world, table, count, version);
    };
    await race(Object.fromEntries(Object.entries(tables).map(([name, table]) => [name, burst(table)])), {
      items: count,
    });
  },
  SERVERS,
);

benchmark(
  'Keyspace: memory while MySQL takes no write at all',
  async (world) => {
    const quarter = scaled(250_000);
    await createCarts(world, 'carts', 0);
    const engine = await startEngine(world, 'carts');
    const blocker = await world.connectSql();
    await blocker.query('LOCK TABLES carts WRITE');

    for (let part = 0; part <= 4; part++) {
      if (part > 0) await writeCarts(world, 'carts', (part - 1) * quarter + 1, part * quarter, 1);
      while (/omem=[1-9]/.test(await world.redis.client('LIST', 'TYPE', 'pubsub'))) await sleep(20);
      globalThis.gc();
      report(
        `heap after ${(part * quarter).toLocaleString('en')} events`,
        process.memoryUsage().heapUsed / 2 ** 20,
        'MB',
      );
    }
    report('records held', engine.status.pending, 'records');
    const start = performance.now();
    await blocker.query('UNLOCK TABLES');
    await saved(world, 'carts', 4 * quarter, 1);
    report('every row saved afterwards, in', (performance.now() - start) / 1000, 's');
  },
  SERVERS,
);
