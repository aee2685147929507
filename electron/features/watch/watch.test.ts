import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { servicesOf } from '../../testing/services.ts';
import { test } from '../../testing/test.ts';
import { stage, stockItems, WATCHED } from '../../testing/watch.ts';
import { bindMapping } from '../../workspace/mappings.ts';
import { StaleRecords } from './stale-records.ts';
import { Watch } from './watch.ts';

const ATTEMPTS = 8;

async function watching(workspace, name = 'items') {
  const watches = servicesOf(workspace).watches;
  await watches.start(name);
  await expect.poll(() => watches.states[name].phase).toBe('live');
  const explain = (key, member?) => watches.explain(name, { key, member });
  const verdict = async (key, member?) => {
    await expect.poll(() => explain(key, member).verdict).toBeDefined();
    return explain(key, member).verdict;
  };
  return { state: () => watches.states[name], explain, verdict };
}

/**
 * Stages each scene on a fresh item until its cause is named. A stall of the machine may blur the order of events, and
 * the verdict must then be `unknown` with that cause among the possible ones: never another.
 */
async function expectCauses(world, watch, scenes, firstId = 1) {
  let [left, id] = [scenes, firstId];
  for (let attempt = 0; attempt < ATTEMPTS && left.length > 0; attempt++) {
    const staged = left.map((scene) => ({ scene, id: id++ }));
    for (const { scene, id } of staged) await stage(world, id, scene[1]);
    left = [];
    for (const { scene, id } of staged) {
      const { cause, possible } = await watch.verdict(`item:${id}`);
      expect(cause === 'unknown' ? possible : [cause], scene[1].join()).toContain(scene[0]);
      if (cause === 'unknown') left.push(scene);
    }
  }
  expect(left).toEqual([]);
}

test('names each cause from what it hears', async ({ world, open }) => {
  await stockItems(world, 100);
  const watch = await watching(await open(WATCHED));
  await expectCauses(world, watch, [
    ['old-value-written-back', ['update', 'evict', 'cacheOld']],
    ['old-value-written-back', ['update', 'cacheOld']],
    ['old-value-written-back', ['evict', 'update', 'evict', 'cacheOld']],
    ['old-value-written-back', ['remove', 'evict', 'cacheOld']],
    ['never-invalidated', ['update']],
    ['never-invalidated', ['update', 'countView']],
    ['evicted-before-commit', ['evict', 'cacheOld', 'update']],
    ['row-not-written', ['cacheNew', 'rollBack']],
    ['row-deleted', ['remove']],
  ]);
  expect(watch.explain('item:1').timeline).toMatchObject([
    { side: 'sql', kind: 'update', changes: [{ column: 'price', before: '10.00', after: '20.00' }] },
    { side: 'redis', event: 'del' },
    { side: 'redis', event: 'hset', readBack: [{ field: 'price', value: '10' }] },
  ]);
  expect(watch.state().missing).toEqual({});
});

test('does not blame a write that may have been to another field', async ({ world, open }) => {
  await stockItems(world, 20);
  await world.redis.hset('item:1', 'price', 7);
  const watch = await watching(await open(WATCHED));
  await expect.poll(() => watch.state().staleBefore).toBe(1);
  expect(watch.explain('item:1').staleBefore).toBe(true);

  await stage(world, 1, ['countView']);
  await stage(world, 2, ['update', 'stamp']);
  await stage(world, 3, ['update']);
  expect(await watch.verdict('item:1')).toMatchObject({ cause: 'unknown', doubt: 'earlier' });
  const stamped = await watch.verdict('item:2');
  expect(stamped.possible ?? [stamped.cause]).toContain('never-invalidated');
  const given = await watch.verdict('item:3');
  expect(given.cause).toBe('never-invalidated');

  const { checked } = watch.state();
  await stage(world, 3, ['stamp']);
  await expect.poll(() => watch.state().checked).toBeGreaterThan(checked);
  expect(await watch.verdict('item:3')).toBe(given);
  await stage(world, 3, ['evict']);
  await expect.poll(() => watch.explain('item:3').verdict).toBeUndefined();
});

test('does not guess at an unheard eviction, or at a value that may be misspelled', async ({ world, open }) => {
  await stockItems(world, 6);
  await world.query("ALTER TABLE items ADD seen DATETIME; UPDATE items SET seen = '2026-01-01 09:00' WHERE id = 2");
  await world.redis.pipeline().del('item:1').hset('item:2', 'seen', '2026-01-01 09:00:00').exec();
  const watch = await watching(await open(WATCHED));
  await stage(world, 1, ['evict', 'cacheOld', 'update']);
  await world.redis.hset('item:2', 'seen', '2026-01-01 00:00:00');
  await world.redis.hset('item:3', 'price', 1000);
  await world.redis.hset('item:4', 'name', '"Lamp"');
  await world.redis.hset('item:5', 'name', 'desk');
  await world.redis.hset('item:6', 'seen', '2026-01-01 00:00:00');
  expect((await watch.verdict('item:1')).possible).toContain('evicted-before-commit');
  for (const id of [2, 3, 4]) expect(await watch.verdict(`item:${id}`)).toMatchObject({ doubt: 'spelling' });
  for (const id of [5, 6]) expect(await watch.verdict(`item:${id}`)).toMatchObject({ cause: 'row-not-written' });
});

test('gives a correct application no verdict, and measures its consistency', async ({ world, open }) => {
  await stockItems(world, 40);
  const workspace = await open(WATCHED);
  const blamed = [];
  const found = (_, { ref }) => blamed.push(ref.key);
  const watch = new Watch(servicesOf(workspace), await bindMapping(workspace, 'items'), new StaleRecords(), {
    changed() {},
    found,
  });
  world.onClose(() => watch.stop());
  await watch.start();
  const ways = [
    ['update', 'evict'],
    ['update', 'evict', 'cacheNew'],
    ['evict', 'cacheOld', 'update', 'evict'],
    ['update', 'cacheNew', 'countView'],
    ['remove', 'evict'],
  ];
  const ids = Array.from({ length: 40 }, (_, index) => index + 1);
  // A record whose steps were held up for the settle time really was stale.
  const heldUp = [];
  const run = async (id) => {
    const startedAt = performance.now();
    await sleep(id * 10);
    await stage(world, id, ways[id % ways.length]);
    if (performance.now() - startedAt - id * 10 > 1000) heldUp.push(`item:${id}`);
  };
  await Promise.all(ids.map(run));
  await expect.poll(() => watch.state.consistency.total[2].probed).toBeGreaterThan(0);
  await watch.finish();
  expect(watch.state.checked).toBeGreaterThanOrEqual(40);
  expect(blamed.filter((key) => !heldUp.includes(key))).toEqual([]);
  const { probed, reflected } = watch.state.consistency.total[2];
  expect(reflected).toBe(probed);
});

test('says which source is missing, and lists the causes that remain without it', async ({ world, open }) => {
  await stockItems(world, 5);
  await world.redis.config('SET', 'notify-keyspace-events', '');
  const watch = await watching(await open(WATCHED));
  expect(watch.state()).toMatchObject({ missingFlags: 'Kghxe', missing: { sql: undefined } });
  await stage(world, 1, ['update']);
  expect(await watch.verdict('item:1')).toMatchObject({
    cause: 'unknown',
    doubt: 'keys',
    possible: ['never-invalidated', 'evicted-before-commit', 'old-value-written-back'],
  });
  expect(await world.redis.config('GET', 'notify-keyspace-events')).toEqual(['notify-keyspace-events', '']);
});

test('checks the records of a shared key, whose events name none', async ({ world, open }) => {
  await stockItems(world, 3);
  await world.redis.hset('prices', { 1: 10, 2: 10, 3: 10 });
  const prices = { ...WATCHED.items, key: 'prices', layout: 'hash-field', member: '{id}', value: 'price' };
  const watch = await watching(await open({ prices }), 'prices');
  await stage(world, 1, ['update']);
  expect((await watch.verdict('prices', '1')).cause).toBe('never-invalidated');
  await world.redis.hset('prices', 2, 99);
  expect((await watch.verdict('prices', '2')).possible ?? ['row-not-written']).toContain('row-not-written');
  expect((await watch.verdict('prices', '1')).cause).toBe('never-invalidated');
  await world.redis.hdel('prices', 2);
  await expect.poll(() => watch.explain('prices', '2').verdict).toBeUndefined();
});

test('knows an old value in every kind of column, in a JSON record', async ({ world, open }) => {
  await world.query(`CREATE TABLE items (id INT PRIMARY KEY, weight DOUBLE, tags JSON, note TEXT, seen TIMESTAMP NULL);
    SET time_zone = '+00:00'; INSERT INTO items VALUES (1, 1.5, '["a"]', '책상', '2026-01-01 00:00:00')`);
  await world.redis.config('SET', 'notify-keyspace-events', 'KA');
  const watch = await watching(await open({ items: { ...WATCHED.items, layout: 'json' } }));
  const cached = { weight: 1.5, tags: ['a'], note: '책상', seen: '2026-01-01T00:00:00Z' };
  const changes = ['weight = 2.5', `tags = '["b"]'`, 'note = NULL', `seen = '2026-02-02 00:00:00'`];
  for (const [index, change] of changes.entries()) {
    await world.query(`INSERT INTO items SELECT ${index + 2}, weight, tags, note, seen FROM items WHERE id = 1;
      UPDATE items SET ${change} WHERE id = ${index + 2}`);
  }
  await expect.poll(() => watch.state().heard.sql).toBe(8);
  await sleep(100);
  for (const index of changes.keys()) await world.redis.set(`item:${index + 2}`, JSON.stringify(cached));
  for (const [index, change] of changes.entries()) {
    const { cause, doubt, possible } = await watch.verdict(`item:${index + 2}`);
    expect(doubt === 'close' ? possible : [cause], change).toContain('old-value-written-back');
    expect(possible ?? [], change).not.toContain('row-not-written');
  }
});

test('keeps a comparison up to date, with causes that outlast it', async ({ world, api, openInBackend }) => {
  await stockItems(world, 5);
  const workspace = await openInBackend(WATCHED);
  const mapping = 'items';
  const keysOf = async (cause) => {
    const filter = { statuses: ['different', 'onlyRedis'], cause };
    const { rows } = await api.compare.findings({ mapping, filter, page: { offset: 0, limit: 10 } });
    return rows.map(({ key }) => key).sort();
  };
  await stage(world, 4, ['update']);
  await api.compare.start({ mapping });
  await expect.poll(() => keysOf(undefined)).toEqual(['item:4']);
  await stage(world, 4, ['evict']);
  await stage(world, 5, ['update']);
  await watching(workspace);
  await expect.poll(() => keysOf(undefined)).toEqual(['item:5']);
  await stage(world, 5, ['evict']);

  for (const id of [1, 2]) await stage(world, id, ['update']);
  await stage(world, 3, ['remove']);
  await expect.poll(() => keysOf('never-invalidated')).toEqual(['item:1', 'item:2']);
  await stage(world, 2, ['evict']);
  await expect.poll(() => keysOf(undefined)).toEqual(['item:1', 'item:3']);
  await expect.poll(() => keysOf('row-deleted')).toEqual(['item:3']);

  await api.watch.stop({ mapping });
  await api.compare.start({ mapping });
  await expect.poll(() => keysOf('row-deleted')).toEqual(['item:3']);
});

test('keyrow watch prints a finding once, and exits 1 only if drift remains', async ({ world }) => {
  await stockItems(world, 5);
  await world.writeConfig(WATCHED);
  const lasting = await world.startKeyrow(['watch', '--json']);
  await lasting.printed(/"live"/);
  await stage(world, 1, ['update']);
  await lasting.printed(/"finding"/);
  await stage(world, 1, ['countView']);
  await stage(world, 2, ['remove']);
  expect((await lasting.stop('SIGINT')).status).toBe(1);
  expect(lasting.lines).toMatchObject([
    { type: 'state', mapping: 'items', state: 'live' },
    { type: 'finding', key: 'item:1', cause: 'never-invalidated', fields: [{ redis: '10', sql: '20.00' }] },
    { type: 'finding', key: 'item:2', status: 'onlyRedis', cause: 'row-deleted' },
    { type: 'summary', stale: 2 },
  ]);

  const healed = await world.startKeyrow(['watch', 'items']);
  await healed.printed(/live/);
  await stage(world, 3, ['update']);
  await healed.printed(/item:3 is different: never-invalidated[\s\S]*UPDATE price 10.00 -> 20.00/);
  await stage(world, 3, ['evict']);
  expect((await healed.stop()).status).toBe(0);
  expect(await world.keyrow(['watch', '--for', '100ms'])).toMatchObject({ status: 0, stderr: '' });
});
