import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { run } from '../electron/features/demo/servers/install.ts';
import { LOOPBACK } from '../electron/features/demo/servers/private-server.ts';
import { printText } from '../electron/shells/cli/output.ts';
import { classPath } from '../electron/testing/jars.ts';
import { LOG_FEEDS } from '../shared/settings/feed.ts';
import { benchmark, printRace, report, scaled } from './harness.ts';

const SERVER = { sqlArgs: ['--innodb-buffer-pool-size=1G'] };
const MIRROR = { table: 'products', key: 'product:{id}', truth: 'sql', coverage: 'full' };

async function fill(world, rows) {
  await world.query(`CREATE TABLE products (id INT PRIMARY KEY, name VARCHAR(40), category VARCHAR(20),
    price DECIMAL(10,2), stock INT, weight INT, sku CHAR(12), note VARCHAR(60));
    INSERT INTO products VALUES (1, 'item', 'tools', 9.90, 0, 250, 'SKU-00000001', 'A short description of the item')`);
  for (let have = 1; have < rows; have *= 2) {
    await world.query(`INSERT INTO products SELECT id + ${have}, CONCAT('item ', id + ${have}), category, price, stock,
      weight, sku, note FROM products WHERE id <= ${rows - have}`);
  }
  await world.writeConfig({ products: { ...MIRROR, sync: { feed: LOG_FEEDS[world.dialect] } } });
}

async function live(world) {
  const keyrow = await world.startKeyrow(['run', '--json']);
  await keyrow.printed(/"live"/);
  return keyrow;
}

/** Resolves to the time at which it was seen. */
async function stockBecomes(world, key, stock) {
  while ((await world.redis.hget(key, 'stock')) !== String(stock)) await sleep(5);
  return performance.now();
}

const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

async function fromCommitToRedis(world) {
  const rows = Math.max(2000, scaled(60_000));
  const [perCommit, everyMs] = [4, 2];
  await fill(world, rows);
  await live(world);

  // Each row changes once, so the first event for its key is its write.
  const writtenAt = new Map();
  const listener = world.redis.duplicate();
  world.onClose(() => listener.disconnect());
  await world.redis.config('SET', 'notify-keyspace-events', 'Eh');
  await listener.subscribe('__keyevent@0__:hset');
  listener.on('message', (_, key) => key.startsWith('product:') && writtenAt.set(key, performance.now()));

  const sentAt = new Map();
  const start = performance.now();
  for (let id = 1; id <= rows; id += perCommit) {
    const early = start + ((id - 1) / perCommit) * everyMs - performance.now();
    if (early > 1) await sleep(early);
    const sent = performance.now();
    await world.query('UPDATE products SET stock = 1 WHERE id BETWEEN ? AND ?', [id, id + perCommit - 1]);
    for (let row = id; row < id + perCommit && row <= rows; row++) sentAt.set(`product:${row}`, sent);
  }
  report('rate reached', (rows / (performance.now() - start)) * 1000, 'rows/s');
  while (writtenAt.size < rows) await sleep(20);

  const delays = Array.from(sentAt, ([key, sent]) => writtenAt.get(key) - sent);
  report('from sending the UPDATE to the write in Redis, median', percentile(delays, 0.5), 'ms');
  report('from sending the UPDATE to the write in Redis, p99', percentile(delays, 0.99), 'ms');
}

benchmark('Binary log: from commit to Redis, at 2,000 rows a second', fromCommitToRedis, SERVER);
benchmark('PostgreSQL: from commit to Redis, at 2,000 rows a second', fromCommitToRedis, {
  dialect: 'postgres',
  sqlArgs: ['--shared_buffers=512MB'],
});

benchmark(
  'Binary log: an application that keeps changing the rows that Keyrow is reading',
  async (world) => {
    await fill(world, 50);
    const transact = async () => {
      const times = [];
      for (let turn = 0; turn < Math.max(200, scaled(20_000)); turn++) {
        const start = performance.now();
        // Against the order in which Keyrow locks. A deadlock would reject.
        await world.query(`BEGIN; UPDATE products SET stock = stock + 1 WHERE id = ${26 + (turn % 25)};
          UPDATE products SET stock = stock + 1 WHERE id = ${1 + (turn % 25)}; COMMIT`);
        times.push(performance.now() - start);
      }
      return times;
    };
    report('slowest transaction, alone', percentile(await transact(), 1), 'ms');
    await live(world);
    report('slowest transaction, beside Keyrow', percentile(await transact(), 1), 'ms');
  },
  SERVER,
);

async function debezium(world) {
  const jars = await classPath('debezium');
  await run('javac', ['-cp', jars, '-d', world.folder, 'bench/DebeziumToRedis.java']);
  const [{ version }] = await world.query('SELECT VERSION() AS version');
  const connector = version.includes('MariaDB') ? 'mariadb.MariaDbConnector' : 'mysql.MySqlConnector';
  await writeFile(
    join(world.folder, 'debezium.properties'),
    `name=bench
    connector.class=io.debezium.connector.${connector}
    database.hostname=${LOOPBACK}
    database.port=${world.sqlPort}
    database.user=root
    database.password=
    database.server.id=5401
    database.include.list=${world.database}
    topic.prefix=bench
    snapshot.mode=no_data
    include.schema.changes=false
    poll.interval.ms=10
    offset.flush.interval.ms=100
    offset.storage.file.filename=offsets
    schema.history.internal=io.debezium.storage.file.history.FileSchemaHistory
    schema.history.internal.file.filename=history`,
  );
  return () => {
    const args = ['-cp', `${jars}:.`, 'DebeziumToRedis', 'debezium.properties', String(world.redisServer.port)];
    const child = spawn('java', args, { cwd: world.folder, stdio: 'ignore' });
    const ended = once(child, 'exit');
    const stop = () => {
      child.kill();
      return ended;
    };
    world.onClose(stop);
    return { stop, ended };
  };
}

benchmark(
  "Binary log: catching up on changed rows, beside Debezium's embedded engine",
  async (world) => {
    const rows = Math.max(2000, scaled(300_000));
    await fill(world, rows);
    const startDebezium = await debezium(world);

    // Both take a position, get every key and stop. Debezium's keys come from a first round of changes.
    const first = startDebezium();
    for (let stock = -1; !(await world.redis.exists('debezium:1')); stock--) {
      await world.query('UPDATE products SET stock = ? WHERE id = 1', [stock]);
      if (await Promise.race([first.ended, sleep(200)])) throw new Error('Debezium ended before it wrote anything.');
    }
    const changeAll = async (stock) => {
      for (let id = 1; id <= rows; id += 1000) {
        await world.query('UPDATE products SET stock = ? WHERE id BETWEEN ? AND ?', [stock, id, id + 999]);
      }
    };
    await changeAll(1);
    await stockBecomes(world, `debezium:${rows}`, 1);
    await first.stop();
    await (await live(world)).stop();

    const catchUp = async (prefix, stock, start) => {
      const started = performance.now();
      const process = await start();
      const firstWrite = await stockBecomes(world, `${prefix}:1`, stock);
      const lastWrite = await stockBecomes(world, `${prefix}:${rows}`, stock);
      await process.stop();
      return { 'its start': lastWrite - started, 'its first write': lastWrite - firstWrite };
    };
    const rounds = { Debezium: [], Keyrow: [] };
    for (const stock of [2, 3, 4, 5, 6]) {
      await changeAll(stock);
      rounds.Debezium.push(await catchUp('debezium', stock, startDebezium));
      rounds.Keyrow.push(await catchUp('product', stock, () => world.startKeyrow(['run'])));
    }
    for (const from of ['its start', 'its first write']) {
      const timesOf = (name) => [name, rounds[name].map((round) => round[from])];
      printText(`Each from ${from}`);
      printRace(Object.fromEntries(Object.keys(rounds).map(timesOf)), rows);
    }
  },
  SERVER,
);

benchmark(
  'Binary log: one transaction that changes every row',
  async (world) => {
    const rows = scaled(1_000_000);
    await fill(world, rows);
    await (await live(world)).stop();
    const keyrow = await live(world);
    await world.query(`UPDATE performance_schema.setup_instruments SET enabled = 'YES', timed = 'YES'
      WHERE name = 'transaction'; TRUNCATE performance_schema.events_transactions_summary_global_by_event_name`);
    await world.query('UPDATE products SET stock = 1');
    const committed = performance.now();
    const written = await stockBecomes(world, `product:${rows}`, 1);
    report(`${rows.toLocaleString('en')} rows written in`, (written - committed) / 1000, 's');
    const [{ mean, most }] = await world.query(`SELECT AVG_TIMER_READ_ONLY AS mean, MAX_TIMER_READ_ONLY AS most
      FROM performance_schema.events_transactions_summary_global_by_event_name`);
    report("Keyrow's reads, for as long as each can hold a lock, on average", mean / 1e9, 'ms');
    report('the longest of them', most / 1e9, 'ms');
    // Only Linux keeps another process's peak.
    if (process.platform !== 'linux') return;
    const peakKb = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${keyrow.child.pid}/status`, 'utf8'))[1];
    report("Keyrow's peak resident memory", peakKb / 1024, 'MB');
  },
  { sqlArgs: [...SERVER.sqlArgs, '--performance-schema=ON'] },
);
