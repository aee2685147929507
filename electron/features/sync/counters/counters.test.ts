import { expect, vi } from 'vitest';
import { KeyrowError } from '../../../../shared/errors.ts';
import { listRuns } from '../../../pipeline/history/runs.ts';
import { useCluster } from '../../../testing/cluster.ts';
import { engineOf, lines, linesBecome, parkedIn, printsState, startEngine } from '../../../testing/engines.ts';
import { applied, undoing } from '../../../testing/records.ts';
import { test } from '../../../testing/test.ts';
import { bindMapping } from '../../../workspace/mappings.ts';
import { SavedState } from '../saved-state.ts';
import { DrainDestination } from './drain.ts';
import { counterGrid } from './grid.ts';

const DAY = 'visits:2026-01-30';
const ALL = 'SELECT day, guests, total FROM visits ORDER BY day';

async function visits(world, counters, settings = {}) {
  await world.query(
    'CREATE TABLE visits (day DATE PRIMARY KEY, guests SMALLINT NOT NULL DEFAULT 0, total BIGINT NOT NULL DEFAULT 0)',
  );
  const sync = { feed: 'schedule', cron: '0 0 * * *' };
  return {
    visits: { table: 'visits', key: 'visits:{day}', truth: 'redis', timezone: 'UTC', counters, sync, ...settings },
  };
}

const flusher = (workspace) => {
  const engine = engineOf(workspace, 'visits');
  return Object.assign(engine, { flush: (force = false) => engine.start({ once: true, force }) });
};

/** One flush of `DAY` outside any engine, as by a process that has lost its lock. `hook` runs at each check of Redis. */
async function strayFlush(workspace, hook) {
  const bound = await bindMapping(workspace, 'visits');
  const drain = new DrainDestination(bound, new SavedState(workspace, bound.mapping.settings));
  await Array.fromAsync(drain.inspect({ forecasts: false }));
  let calls = 0;
  return drain.converge([{ ref: { key: DAY } }], { beforeWrite: async () => hook(++calls), laterCauses: () => 0 });
}

test('total: a column never goes down, a key below its row is flagged, and no key is deleted', async ({
  world,
  open,
}) => {
  const engine = flusher(await open(await visits(world, 'total')));
  await world.query("INSERT INTO visits VALUES ('2026-01-30', 1, 2)");
  await world.redis.pipeline().hset(DAY, { guests: 4, total: 10 }).hset('visits:2026-01-31', 'total', 3).exec();
  expect([await engine.flush(), await engine.flush()]).toEqual(['stopped', 'stopped']);
  expect(await lines(world, ALL)).toEqual(['2026-01-30|4|10', '2026-01-31|0|3']);

  await world.redis.hset(DAY, { guests: 5, total: 1 });
  expect(await engine.flush()).toBe('parked');
  expect(await parkedIn(engine)).toEqual([expect.stringContaining('started total again')]);
  expect(await lines(world, ALL)).toEqual(['2026-01-30|4|10', '2026-01-31|0|3']);
  expect(await world.redis.keys('visits:*')).toHaveLength(2);
});

test('the grid shows each day beside its row, and today as not due', async ({ world, open }) => {
  const workspace = await open(await visits(world, 'total'));
  await world.query("INSERT INTO visits VALUES ('2020-01-01', 1, 1), ('2020-01-02', 1, 2), ('2020-01-03', 0, 9)");
  const [{ today }] = await world.query('SELECT UTC_DATE() AS today');
  for (const day of ['2020-01-02', '2020-01-03', today]) await world.redis.hset(`visits:${day}`, 'total', 5);
  const grid = await counterGrid(await bindMapping(workspace, 'visits'));
  const isStillToday = new Date().toISOString().startsWith(today);
  expect(grid.lines.map(({ status }) => status)).toEqual([
    isStillToday ? 'notDue' : 'pending',
    'below',
    'pending',
    'saved',
  ]);
  expect(grid).toMatchObject({ columns: ['guests', 'total'], truncated: false });
  expect(grid.lines[2]).toEqual({
    label: 'visits:2020-01-02',
    status: 'pending',
    cells: [{ sql: '1' }, { redis: '5', sql: '2' }],
  });
});

test('drain: amounts are added exactly and cleared, and fields without a column stay', async ({ world, open }) => {
  const engine = flusher(await open(await visits(world, 'drain')));
  await world.query("INSERT INTO visits VALUES ('2026-01-30', 4, 9007199254740993)");
  await world.redis
    .pipeline()
    .hset(DAY, { guests: -1, total: 2, robots: 7 })
    .hset('visits:2026-01-31', 'total', 3)
    .exec();
  expect([await engine.flush(true), await engine.flush()]).toEqual(['stopped', 'stopped']);
  await world.redis.hset('visits:2026-01-31', 'total', 3);
  await engine.flush();
  expect(await lines(world, ALL)).toEqual(['2026-01-30|3|9007199254740995', '2026-01-31|0|6']);
  expect(await world.redis.hgetall(DAY)).toEqual({ robots: '7' });
  expect([...(await world.redis.keys('visits:*')), ...(await world.redis.keys('keyrow:staged:*'))]).toEqual([DAY]);
});

test('drain: an amount that does not fit is kept, blocks no other, and is added once it fits', async ({
  world,
  open,
}) => {
  const engine = flusher(await open(await visits(world, 'drain')));
  await world.query("INSERT INTO visits VALUES ('2026-01-30', 32000, 0)");
  await world.redis
    .pipeline()
    .hset(DAY, 'guests', 1000)
    .hset('visits:2026-01-31', 'total', 1.5)
    .hset('visits:2026-02-01', 'total', 1)
    .exec();
  expect(await engine.flush(true)).toBe('parked');
  await world.redis.hincrby(DAY, 'guests', 1);
  expect(await engine.flush()).toBe('parked');
  expect((await parkedIn(engine)).sort()).toEqual([
    expect.stringMatching(/out of range/i),
    expect.stringMatching(/not a whole number/),
  ]);
  expect(await lines(world, ALL)).toEqual(['2026-01-30|32000|0', '2026-02-01|0|1']);

  await world.query(
    world.dialect === 'postgres'
      ? 'ALTER TABLE visits ALTER guests TYPE int, ALTER total TYPE numeric(9,2)'
      : 'ALTER TABLE visits MODIFY guests INT NOT NULL DEFAULT 0, MODIFY total DECIMAL(9,2) NOT NULL DEFAULT 0',
  );
  expect(await engine.flush()).toBe('stopped');
  expect(await lines(world, ALL)).toEqual(['2026-01-30|33001|0.00', '2026-01-31|0|1.50', '2026-02-01|0|1.00']);
});

test('drain: a crash before the commit or after it adds once', async ({ world, open }) => {
  const workspace = await open(await visits(world, 'drain'));
  const engine = flusher(workspace);
  await engine.flush();
  await world.redis.hset(DAY, 'total', 5);
  await expect(strayFlush(workspace, (call) => call === 2 && Promise.reject(new Error('crash')))).rejects.toThrow(
    'crash',
  );
  const [staged] = await world.redis.keys('keyrow:staged:*');
  const dump = await world.redis.dumpBuffer(staged);
  expect([await world.redis.exists(DAY), await world.redis.ttl(staged), await lines(world, ALL)]).toEqual([0, -1, []]);

  await engine.flush();
  // As if that flush had died between its commit and its delete, so long ago that its ledger entry is old.
  const oldId = '0'.repeat(32);
  const leftover = staged.slice(0, -32) + oldId;
  const entry = JSON.stringify({ format: 1, key: leftover });
  await world.query("UPDATE keyrow_state SET id = ?, content = ? WHERE kind = 'ledger'", [oldId, entry]);
  await world.redis.restore(leftover, 0, dump);
  await engine.flush();
  expect(await lines(world, ALL)).toEqual(['2026-01-30|0|5']);
  expect(await world.redis.exists(leftover)).toBe(0);

  await world.redis.hset(DAY, 'total', 1);
  await engine.flush();
  expect(
    await lines(
      world,
      `SELECT CASE id WHEN '${oldId}' THEN 'old' ELSE 'new' END FROM keyrow_state WHERE kind = 'ledger'`,
    ),
  ).toEqual(['new']);
});

test('drain: flushers that overlap count each increment once', async ({ world, open }) => {
  const workspace = await open(await visits(world, 'drain'));
  await flusher(workspace).flush();
  let count = 0;
  const flushOften = async () => {
    for (let round = 0; round < 25; round++) {
      await world.redis.hincrby(DAY, 'total', 1);
      count++;
      await strayFlush(workspace, () => {}).catch((error) =>
        expect(error.message).toMatch(/Duplicate|Deadlock|Another process/i),
      );
    }
  };
  await Promise.all([flushOften(), flushOften(), flushOften()]);
  await flusher(workspace).flush();
  expect(await lines(world, ALL)).toEqual([`2026-01-30|0|${count}`]);
});

test('drain: exact through kill -9, on a cluster', async ({ world }) => {
  await useCluster(world);
  await world.writeConfig(
    await visits(world, 'drain', { key: 'visits:}}{day}', sync: { feed: 'schedule', every: '10ms' } }),
  );
  let count = 0;
  for (let round = 0; round < 3; round++) {
    const run = await world.startKeyrow(['run', '--json']);
    await printsState(run, 'live');
    for (const goal = count + 500 + round * 137; count < goal; count++) {
      await world.redis.hincrby(`visits:}2026-01-${10 + (count % 20)}`, 'total', 1);
    }
    await run.stop('SIGKILL');
  }
  await expect.poll(async () => (await world.keyrow(['run', '--once'])).status).toBe(0);
  expect(await lines(world, 'SELECT SUM(total) FROM visits')).toEqual([String(count)]);
});

test('drain: amounts in a Redis restored from a snapshot wait for a person', async ({ world, open }) => {
  const engine = flusher(await open(await visits(world, 'drain')));
  await world.redis.hset(DAY, 'total', 5);
  await world.redis.save();
  await engine.flush(true);
  await world.redisServer.restart();
  expect(await engine.flush()).toBe('held');
  expect(engine.status.hold).toMatchObject({ cause: 'recount', count: 1 });
  expect(await lines(world, ALL)).toEqual(['2026-01-30|0|5']);
  await engine.flush(true);
  expect(await lines(world, ALL)).toEqual(['2026-01-30|0|10']);
});

test('drain: undoing a released flush gives its amounts back to Redis, and undoing that takes them again', async ({
  world,
  open,
}) => {
  const workspace = await open(await visits(world, 'drain', { fields: { all: 'total' } }));
  const engine = flusher(workspace);
  await engine.flush();
  await world.query("INSERT INTO visits VALUES ('2026-01-30', 0, 100)");
  await world.redis.pipeline().hset(DAY, 'all', 5).hset('visits:2026-01-31', 'all', 2).save().exec();
  await world.redisServer.restart();
  await engine.flush(true);
  await world.redis.hincrby(DAY, 'all', 1);
  const stores = async () => [
    await lines(world, ALL),
    await world.redis.hget(DAY, 'all'),
    await world.redis.hget('visits:2026-01-31', 'all'),
  ];

  const { run } = await applied(undoing(workspace, engine.status.releasedRun));
  expect(await stores()).toEqual([['2026-01-30|0|100'], '6', '2']);
  await applied(undoing(workspace, run));
  expect(await stores()).toEqual([['2026-01-30|0|105', '2026-01-31|0|2'], '1', '0']);
});

test.for(['refuses', 'loses the connection'])(
  'drain: if Redis %s once an undo has committed its rows, the next undo gives the amounts back, once',
  async (fault, { world, open }) => {
    const workspace = await open(await visits(world, 'drain'));
    const engine = flusher(workspace);
    await world.query("INSERT INTO visits VALUES ('2026-01-30', 0, 100)");
    await world.redis.hset(DAY, 'total', 5);
    await engine.flush(true);
    const undo = () => applied(undoing(workspace, engine.status.releasedRun));
    const stores = async () => [await lines(world, ALL), await world.redis.hget(DAY, 'total')];
    const status = async () => (await listRuns(workspace)).at(-1).status;

    const batch = workspace.redis.batch.bind(workspace.redis);
    const failing = vi.spyOn(workspace.redis, 'batch').mockImplementation(async (commands) => {
      if (!commands.some(([name]) => name.startsWith('EVAL'))) return batch(commands);
      if (fault === 'refuses') return [new KeyrowError('server', 'OOM')];
      throw new Error('Gone');
    });
    await undo().catch(() => {});
    failing.mockRestore();
    expect([await stores(), await status()]).toEqual([[['2026-01-30|0|100'], null], 'inEffect']);

    await undo();
    await undo();
    expect([await stores(), await status()]).toEqual([[['2026-01-30|0|100'], '5'], 'undone']);
    expect(await lines(world, "SELECT id FROM keyrow_state WHERE kind = 'transfer'")).toEqual([]);
  },
);

test('drain: totals that were saved are not added again when the mode changes', async ({ world, open }) => {
  const workspace = await open(await visits(world, 'total'));
  await world.redis.hset(DAY, 'total', 5);
  await flusher(workspace).flush();
  await workspace.saveMapping('visits', { ...workspace.settings.mappings.visits, counters: 'drain' }, 'visits');
  expect(await flusher(workspace).flush()).toBe('held');
  await world.redis.del(DAY);
  await flusher(workspace).flush();
  await world.redis.hset(DAY, 'total', 1);
  expect(await flusher(workspace).flush()).toBe('stopped');
  expect(await lines(world, ALL)).toEqual(['2026-01-30|0|6']);
});

test.for([
  [{ key: 'views:{day}', layout: 'string' }, ['incrby', 'views:2026-01-30', 2]],
  [{ key: 'views', layout: 'hash-field', member: '{day}' }, ['hincrby', 'views', '2026-01-30', 2]],
  [{ key: 'views', layout: 'zset-member', member: '{day}' }, ['zincrby', 'views', 2, '2026-01-30']],
])('drain: on schedule, with %o', async ([layout, increment], { world, open }) => {
  const settings = { ...layout, value: 'total', sync: { feed: 'schedule', every: '20ms' } };
  await startEngine(await open(await visits(world, 'drain', settings)), 'visits');
  for (const total of [2, 4]) {
    await world.redis.call(...increment);
    await linesBecome(world, [`2026-01-30|0|${total}`], ALL);
  }
  expect(await world.redis.keys('views*')).toEqual([]);
});
