import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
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
const LARGE = { rows: 200, columns: { body: ['MEDIUMTEXT', 2 ** 20] } };
const WIDE = {
  rows: 10_000,
  columns: Object.fromEntries(Array.from({ length: 198 }, (_, at) => [`c${at}`, ['VARCHAR(70)', 16]])),
};

async function fillDocs(world, columns, rows: number) {
  const names = Object.keys(columns);
  await world.query(`DROP TABLE IF EXISTS docs, keyrow_state;
    CREATE TABLE docs (id INT PRIMARY KEY, n INT, ${names.map((name) => `${name} ${columns[name][0]}`)})`);
  const values = names.map((name) => randomBytes(columns[name][1] * 0.75).toString('base64'));
  await world.query('SET sql_log_bin = 0; INSERT INTO docs VALUES ?', [[[1, 1, ...values]]]);
  for (let have = 1; have < rows; have *= 2) {
    await world.query(`INSERT INTO docs SELECT id + ${have}, 1, ${names} FROM docs WHERE id + ${have} <= ${rows}`);
  }
  await world.query('SET sql_log_bin = 1');
  await world.redis.flushall();
}

const DOCS = { table: 'docs', key: 'doc:{id}' };
const RECONCILE = ['reconcile', '--apply', '--settle', '0s'];

const CHANGE_KEY = `local key = 'doc:' .. ARGV[1]
  redis.call('HSET', key, 'n', ARGV[2], ARGV[3], string.reverse(redis.call('HGET', key, ARGV[3])))
  redis.call('ZADD', 'changed', redis.call('TIME')[1], key)`;
const COUNT_KEYS = `local count = 0
  for id = 1, ARGV[1] do if redis.call('HGET', 'doc:' .. id, 'n') == ARGV[2] then count = count + 1 end end
  return count`;

/** Runs jobs on `docs`, and notes the peak of each in MB. A change is to `n` and `column` of every record. */
class Jobs {
  readonly peaks = {};
  readonly world;
  readonly #rows: number;
  readonly #column: string;
  #n = 1;

  constructor(world, rows: number, column: string) {
    [this.world, this.#rows, this.#column] = [world, rows, column];
  }

  async change(side) {
    const [world, column, n] = [this.world, this.#column, ++this.#n];
    if (side === 'sql') return world.query(`UPDATE docs SET n = ?, ${column} = REVERSE(${column})`, [n]);
    await Promise.all(
      Array.from({ length: this.#rows }, (_, at) => world.redis.eval(CHANGE_KEY, 0, at + 1, n, column)),
    );
  }

  /** A command that must bring every record in step. */
  async run(job, args, meanwhile?) {
    this.peaks[job] = await peakMemory(this.world, args, meanwhile);
    if (!(await this.#areInStep())) throw new Error(`${job} failed`);
  }

  async undo(job) {
    const [{ run }] = (await this.world.keyrow(['history', '--json'])).lines;
    this.peaks[job] = await peakMemory(this.world, ['undo', run, '--apply']);
    if (await this.#areInStep()) throw new Error(`${job} failed`);
  }

  /** An engine's first pass, and then a change to every record. */
  async follow(settings) {
    await this.world.writeConfig({ docs: { ...DOCS, ...settings } });
    await this.run(`${settings.sync.feed} engine`, ['run', '--json'], async (keyrow) => {
      await keyrow.printed(/"live"/);
      await this.change(settings.truth);
      while (keyrow.status === null && !(await this.#areInStep())) await sleep(200);
    });
  }

  async #areInStep() {
    const [{ count }] = await this.world.query('SELECT COUNT(*) AS count FROM docs WHERE n = ?', [this.#n]);
    return count === this.#rows && (await this.world.redis.eval(COUNT_KEYS, 0, this.#rows, this.#n)) === this.#rows;
  }
}

const MIRROR = { truth: 'sql', coverage: 'full' };

async function byLog(jobs: Jobs) {
  await jobs.follow({ ...MIRROR, sync: { feed: LOG_FEEDS[jobs.world.dialect] } });
}

async function everyJob(jobs: Jobs) {
  const { world } = jobs;
  await world.writeConfig({ docs: { ...DOCS, ...MIRROR } });
  await jobs.run('copy to Redis', ['sync', 'docs', '--to', 'redis', '--apply']);
  await jobs.undo('its undo');
  await byLog(jobs);
  await jobs.follow({ ...MIRROR, sync: { feed: 'poll', column: 'n' } });
  await jobs.change('sql');
  await jobs.run('repair of Redis', RECONCILE);

  await world.query('TRUNCATE docs');
  await jobs.follow({ truth: 'redis', sync: { feed: 'keyspace' } });
  await jobs.change('redis');
  await jobs.run('repair of SQL', RECONCILE);
  await jobs.undo('its undo, in SQL');
}

async function byOtherFeeds(jobs: Jobs) {
  await jobs.follow({ ...MIRROR, sync: { feed: 'schedule', every: '1s' } });
  await jobs.follow({ truth: 'redis', sync: { feed: 'timestamps', zset: 'changed' } });
}

const peaksOf =
  ({ rows, columns }, work) =>
  async (world) => {
    const sizes = [Math.ceil(scaled(rows) / RATIO), scaled(rows)];
    const results = [];
    for (const size of sizes) {
      await fillDocs(world, columns, size);
      const jobs = new Jobs(world, size, Object.keys(columns)[0]);
      await work(jobs);
      results.push(jobs.peaks);
    }
    printTable(
      ['MB', ...sizes.map((size) => `${size} rows`)],
      Object.keys(results[0]).map((job) => [job, ...results.map((peaks) => peaks[job].toFixed(0))]),
    );
  };

benchmark('Peak memory with values of 1 MB', peaksOf(LARGE, everyJob), SERVERS);
benchmark('Peak memory with 200 columns', peaksOf(WIDE, everyJob), SERVERS);
benchmark('Peak memory of the schedule and timestamps engines, 1 MB each', peaksOf(LARGE, byOtherFeeds), SERVERS);
benchmark('Peak memory on PostgreSQL, 1 MB each', peaksOf(LARGE, byLog), { dialect: 'postgres', sqlArgs: [] });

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
