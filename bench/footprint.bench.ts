import { randomBytes } from 'node:crypto';
import { printTable } from '../electron/shells/cli/output.ts';
import { LOG_FEEDS } from '../shared/settings/feed.ts';
import { benchmark, scaled } from './harness.ts';
import { peakMemory } from './keyrow.ts';

const SERVERS = {
  sqlArgs: ['--innodb-buffer-pool-size=1G', '--innodb-flush-log-at-trx-commit=0'],
  redisArgs: ['--notify-keyspace-events', 'KA'],
};
const RATIO = 10;

/** Tables `docs`, each with a column `n` beside many bytes. */
const SHAPES = {
  'values of 1 MB': { rows: 600, columns: { body: ['MEDIUMTEXT', 2 ** 20] } },
  '200 columns': {
    rows: 10_000,
    columns: Object.fromEntries(Array.from({ length: 198 }, (_, at) => [`c${at}`, ['VARCHAR(70)', 16]])),
  },
};

async function fillDocs(world, columns, rows: number) {
  const names = Object.keys(columns);
  await world.query(`DROP TABLE IF EXISTS docs, keyrow_state;
    CREATE TABLE docs (id INT PRIMARY KEY, n INT, ${names.map((name) => `${name} ${columns[name][0]}`)})`);
  const values = names.map((name) => randomBytes(columns[name][1] * 0.75).toString('base64'));
  await world.query('SET sql_log_bin = 0; INSERT INTO docs VALUES (1, 1, ?)', [values]);
  for (let have = 1; have < rows; have *= 2) {
    await world.query(`INSERT INTO docs SELECT id + ${have}, 1, ${names} FROM docs WHERE id + ${have} <= ${rows}`);
  }
  await world.query('SET sql_log_bin = 1');
  await world.redis.flushall();
}

const CHANGE_KEYS = `local key = 'doc:' .. ARGV[1]
  redis.call('HSET', key, 'n', ARGV[2], ARGV[3], string.reverse(redis.call('HGET', key, ARGV[3])))`;

/** The peak of each job that writes, in MB, and its seconds. Every job must bring all rows in step, in `n` and in `column`. */
async function peaks(world, rows: number, column: string) {
  const found = {};
  const docs = { table: 'docs', key: 'doc:{id}' };
  let n = 1;
  const changeRows = () => world.query(`UPDATE docs SET n = ?, ${column} = REVERSE(${column})`, [++n]);
  const changeKeys = () => {
    n++;
    return Promise.all(Array.from({ length: rows }, (_, at) => world.redis.eval(CHANGE_KEYS, 0, at + 1, n, column)));
  };
  const measure = async (job, args) => {
    const start = performance.now();
    found[job] = [await peakMemory(world, args), (performance.now() - start) / 1000];
  };
  const inStep = async (job, args) => {
    await measure(job, args);
    const [{ count }] = await world.query('SELECT COUNT(*) AS count FROM docs WHERE n = ?', [n]);
    if (count !== rows || (await world.redis.hget(`doc:${rows}`, 'n')) !== String(n)) throw new Error(`${job} failed`);
  };
  const lastRun = async () => (await world.keyrow(['history', '--json'])).lines[0].run;

  const mirror = { ...docs, truth: 'sql', coverage: 'full', sync: { feed: LOG_FEEDS[world.dialect] } };
  await world.writeConfig({ docs: mirror });
  await inStep('copy to Redis', ['sync', 'docs', '--to', 'redis', '--apply']);
  await measure('its undo', ['undo', await lastRun(), '--apply']);
  await inStep("an engine's pass, to Redis", ['run', '--once']);
  await changeRows();
  await inStep('binlog', ['run', '--once']);
  await changeRows();
  await inStep('repair of Redis', ['reconcile', '--apply', '--settle', '0s']);

  await world.writeConfig({ docs: { ...docs, truth: 'redis', sync: { feed: 'keyspace' } } });
  await world.query('TRUNCATE docs');
  await inStep("an engine's pass, to SQL", ['run', '--once']);
  await changeKeys();
  await inStep('repair of SQL', ['reconcile', '--apply', '--settle', '0s']);
  await measure('its undo, in SQL', ['undo', await lastRun(), '--apply']);
  return found;
}

for (const [shape, { rows, columns }] of Object.entries(SHAPES)) {
  benchmark(
    `Peak memory with ${shape}`,
    async (world) => {
      const sizes = [Math.ceil(scaled(rows) / RATIO), scaled(rows)];
      const results = [];
      for (const size of sizes) {
        await fillDocs(world, columns, size);
        results.push(await peaks(world, size, Object.keys(columns)[0]));
      }
      printTable(
        ['', ...sizes.flatMap((size) => [`${size} rows: MB`, 's'])],
        Object.keys(results[0]).map((job) => [
          job,
          ...results.flatMap(({ [job]: [mb, seconds] }) => [mb.toFixed(0), seconds.toFixed(1)]),
        ]),
      );
    },
    SERVERS,
  );
}

async function smallMappings(world, count: number) {
  const mappings = {};
  await world.redis.flushall();
  for (let at = 0; at < count; at++) {
    const table = `t${at}`;
    await world.query(`DROP TABLE IF EXISTS ${table}, keyrow_state; CREATE TABLE ${table} (id INT PRIMARY KEY, v INT);
      INSERT INTO ${table} VALUES ${Array.from({ length: 100 }, (_, id) => `(${id}, 1)`)}`);
    await world.redis.eval("for id = 0, 99 do redis.call('HSET', ARGV[1] .. ':' .. id, 'v', 1) end", 0, table);
    const side = at % 2 ? { truth: 'redis', sync: { feed: 'keyspace' } } : { truth: 'sql', sync: { feed: 'binlog' } };
    mappings[table] = { table, key: `${table}:{id}`, ...side };
  }
  await world.writeConfig(mappings);
}

benchmark(
  'Ten times the mappings, of 100 records each',
  async (world) => {
    const questions = async () => Number((await world.query("SHOW GLOBAL STATUS LIKE 'Questions'"))[0].Value);
    const most = Math.max(RATIO, scaled(300));
    const lines = [];
    for (const count of [Math.round(most / RATIO), most]) {
      await smallMappings(world, count);
      for (const args of [['reconcile'], ['run', '--once']]) {
        const [before, start] = [await questions(), performance.now()];
        const { status, stderr } = await world.keyrow(args);
        if (status !== 0) throw new Error(stderr);
        lines.push([args.join(' '), count, Math.round(performance.now() - start), (await questions()) - before]);
      }
    }
    printTable(
      ['', 'mappings', 'ms', 'statements'],
      lines.map((line) => line.map(String)),
    );
  },
  SERVERS,
);
