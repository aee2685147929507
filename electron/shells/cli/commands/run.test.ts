import { expect } from 'vitest';
import { createItems, ITEMS, lines, printsState, saving, notifyingTest as test } from '../../../testing/engines.ts';

const KEYSPACE = saving({ feed: 'keyspace' });

const statesOf = (run) => run.lines.filter(({ type }) => type === 'state').map(({ state }) => state);

test('--once exits 2 when held, 1 with a parked record and 0 when all is saved', async ({ world }) => {
  await createItems(world, 2);
  await world.writeConfig(KEYSPACE);
  await world.redis.multi().hset('item:1', 'stock', 1).hset('item:2', 'stock', 'many').exec();

  const held = await world.keyrow(['run', '--once', '--json']);
  expect([held.status, statesOf(held)]).toEqual([2, ['starting', 'held']]);
  expect(held.stderr).toContain('--force');

  const forced = await world.keyrow(['run', '--once', '--force', '--json']);
  expect([forced.status, statesOf(forced)]).toEqual([1, ['starting', 'live', 'stopped']]);
  expect(forced.lines).toContainEqual(expect.objectContaining({ type: 'parked', label: 'item:2' }));
  expect(forced.lines.at(-1)).toEqual({
    type: 'summary',
    mapping: 'items',
    applied: 1,
    failed: 1,
    run: expect.any(String),
  });

  await world.redis.hset('item:2', 'stock', 2);
  expect(await world.keyrow(['run', '--once'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('wrote 1 record'),
  });
  expect(await lines(world)).toEqual(['1|item 1|1', '2|item 2|2']);
});

test('a held process can be released from another, and a running one keeps others out', async ({ world }) => {
  await createItems(world, 1);
  await world.writeConfig(KEYSPACE);
  await world.redis.hset('item:1', 'stock', 1);
  const held = await world.startKeyrow(['run', '--json']);
  await printsState(held, 'held');
  const released = await world.startKeyrow(['run', '--force', '--json']);
  await printsState(released, 'live');

  const third = await world.keyrow(['run', '--once', '--json']);
  expect([third.status, statesOf(third)]).toEqual([2, ['starting', 'standby', 'stopped']]);
  for (const run of [held, released]) {
    expect([(await run.stop('SIGINT')).status, statesOf(run).at(-1)]).toEqual([0, 'stopped']);
  }
});

test('an engine that cannot start ends the command with the cause, and changes no setting', async ({ world }) => {
  await createItems(world, 1);
  await world.query('CREATE TABLE other (id INT PRIMARY KEY, n INT)');
  const other = { table: 'other', key: 'other:{id}', truth: 'sql' };
  await world.writeConfig({
    ...KEYSPACE,
    other: { ...other, sync: { feed: 'schedule', every: '1h' } },
    plain: { ...ITEMS, key: 'plain:{id}' },
  });
  await world.redis.config('SET', 'notify-keyspace-events', '');
  expect(await world.keyrow(['run'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('CONFIG SET notify-keyspace-events'),
  });
  expect(await world.redis.config('GET', 'notify-keyspace-events')).toEqual(['notify-keyspace-events', '']);
  expect(await world.keyrow(['run', 'plain'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('has no engine'),
  });
});
