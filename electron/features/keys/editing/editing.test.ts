import { expect } from 'vitest';
import { useCluster } from '../../../testing/cluster.ts';
import { addEveryType, contentsOf, send, snapshotOf, test } from '../../../testing/keys.ts';
import { shardingProxy } from '../../../testing/sharding-proxy.ts';

const DAY = 86_400_000;
const CONFLICT = { code: 'conflict' };

/** Each edit of `addEveryType`'s keys, with a command and the reply that shows it was made. */
const EDITS = [
  [{ kind: 'setString', key: 'str:\xff', before: 'a\r\n\x00\xfe"\\', value: '' }, ['GET'], ''],
  [
    { kind: 'setField', key: 'hash', field: '\xfe', before: '2', value: '\x00' },
    ['HMGET', '\xff', '\xfe'],
    ['1', '\x00'],
  ],
  [{ kind: 'setField', key: 'hash', field: 'constructor', before: null, value: 'x' }, ['HGET', 'constructor'], 'x'],
  [{ kind: 'renameField', key: 'hash', field: '__proto__', to: 'p' }, ['HMGET', '__proto__', 'p'], [null, '3']],
  [{ kind: 'removeField', key: 'hash', field: '\xff', before: '1' }, ['HMGET', '\xff', '\xfe'], [null, '2']],
  [{ kind: 'push', key: 'list', end: 'head', value: 'h' }, ['LINDEX', 0], 'h'],
  [{ kind: 'push', key: 'list', end: 'tail', value: 't' }, ['LINDEX', -1], 't'],
  [{ kind: 'setItem', key: 'list', index: 2, before: 'a', value: 'c' }, ['LRANGE', 0, 2], ['a', 'b', 'c']],
  [{ kind: 'removeItem', key: 'list', index: 2, before: 'a' }, ['LRANGE', 0, -1], ['a', 'b', '', '\x80']],
  [{ kind: 'removeItem', key: 'list', index: 4, before: '\x80' }, ['LLEN'], 4],
  [{ kind: 'addMember', key: 'set', member: '' }, ['SISMEMBER', ''], 1],
  [{ kind: 'renameMember', key: 'set', member: '\xc0', to: 'x' }, ['SMISMEMBER', '\xc0', 'x'], [0, 1]],
  [{ kind: 'removeMember', key: 'set', member: '10' }, ['SMISMEMBER', 10, 104], [0, 1]],
  [{ kind: 'setScore', key: 'zset', member: 'a', before: '1.1', score: '+inf' }, ['ZSCORE', 'a'], 'inf'],
  [{ kind: 'setScore', key: 'zset', member: 'n', before: null, score: '0.1' }, ['ZCOUNT', 0.1, 0.1], 1],
  [{ kind: 'renameScored', key: 'zset', member: 'b', to: 'x' }, ['ZSCORE', 'x'], '1767225600123456'],
  [{ kind: 'removeScored', key: 'zset', member: '\x9f', before: '-inf' }, ['ZCARD'], 3],
  [{ kind: 'createGroup', key: 'stream', group: 'new', from: 'start' }, ['XPENDING', 'new', '-', '+', 9], []],
  [{ kind: 'removeGroup', key: 'hollow', group: 'g' }, ['XINFO GROUPS'], []],
  [{ kind: 'acknowledge', key: 'stream', group: 'g', id: '1-1' }, ['XPENDING', 'g', '1-1', '1-1', 9], []],
  [{ kind: 'expire', key: 'hash', expiry: null }, ['TTL'], -1],
  [{ kind: 'create', key: 'new', contents: { type: 'set', items: ['a', 'a'] }, expiry: null }, ['SMEMBERS'], ['a']],
  [{ kind: 'create', key: 'new', contents: { type: 'stream', pairs: [['f', 'v']] }, expiry: null }, ['XLEN'], 1],
  [{ kind: 'copy', key: 'stream', to: 'new' }, ['XLEN'], 2],
  [{ kind: 'rename', key: 'hash', to: '{hash}2' }, ['EXISTS'], 0],
];

async function editAndUndoEverything(world, screen) {
  const keys = [...(await addEveryType(world)), 'new', '{hash}2'];
  const start = await snapshotOf(world, keys);
  for (const [edit, [name, ...args], reply] of EDITS) {
    const { days } = await contentsOf(world, edit.key);
    const result = await screen.edit(edit);
    expect(await send(world, ...name.split(' '), edit.key, ...args), edit.kind).toEqual(reply);
    if (!['expire', 'rename'].includes(edit.kind)) expect((await contentsOf(world, edit.key)).days).toBe(days);
    expect(await screen.undo(result), edit.kind).toMatchObject({ applied: 1 });
    expect(await snapshotOf(world, keys), edit.kind).toEqual(start);
  }
}

test('every edit writes the original bytes, keeps the expiry, and is undone exactly', async ({ world, screen }) => {
  await editAndUndoEverything(world, screen);
});

test.for(['-@dangerous', '-@dangerous -@scripting'])(
  'browsing, editing and undo work for an account with %s',
  async (rights, { world, screen, openInBackend }) => {
    await world.redis.acl('SETUSER', 'dev', 'on', '>p@ss:#/%w', '~*', '+@all', ...rights.split(' '));
    await openInBackend(
      {},
      { redis: world.redisUrl.replace('//', `//dev:${encodeURIComponent('p@ss:#/%w')}@`), sql: undefined },
    );
    await editAndUndoEverything(world, screen);
    const listing = await screen.scanned({ live: true });
    expect(listing.states.at(-1)).toMatchObject({ phase: 'done', found: 8, updates: 'silent' });
    const keys = await listing.keys();
    const before = await snapshotOf(world, keys);
    await screen.undo(await screen.apply(screen.planDelete({ keys })));
    expect(await snapshotOf(world, keys)).toEqual(before);
  },
);

test('editing and renaming work on shards behind one address', async ({ world, screen, openInBackend }) => {
  const proxy = await shardingProxy(world);
  await openInBackend({}, { redis: proxy.url, sql: undefined });
  await editAndUndoEverything(world, screen);
  const hash = await contentsOf(world, 'hash');
  await screen.edit({ kind: 'rename', key: 'hash', to: 'elsewhere' });
  expect(await snapshotOf(world, ['hash', 'elsewhere'])).toMatchObject([{ type: 'none' }, hash]);
  expect(proxy.refused).toBeGreaterThan(0);
});

test('browsing, editing, renaming across slots and bulk deletion work on a cluster', async ({
  world,
  api,
  screen,
  openInBackend,
}) => {
  await useCluster(world);
  await openInBackend({}, { sql: undefined });
  await editAndUndoEverything(world, screen);
  const listing = await screen.scanned();
  expect(listing.states.at(-1)).toMatchObject({ found: 8, databaseSize: 8 });
  for (const row of await listing.rows()) expect(row.memory).toBeGreaterThan(0);
  expect(await api.keys.groups({ key: 'stream' })).toMatchObject([{ id: 'g', pending: 2 }]);

  const hash = await contentsOf(world, 'hash');
  await screen.edit({ kind: 'rename', key: 'hash', to: 'elsewhere' });
  expect(await snapshotOf(world, ['hash', 'elsewhere'])).toMatchObject([{ type: 'none' }, hash]);
  await expect.poll(listing.keys).toContain('elsewhere');
  await expect(
    api.keys.setStrings({
      pairs: [
        ['a', '1'],
        ['b', '2'],
      ],
      expiry: null,
    }),
  ).rejects.toThrow('hash tag');
  const outcome = await screen.apply(screen.planDelete({ listing: listing.id }));
  expect(outcome).toMatchObject({ applied: 8, failed: 0 });
  await screen.undo(outcome);
  expect(await contentsOf(world, 'elsewhere')).toEqual(hash);
});

test('a newer value is never overwritten, by an edit or by its undo', async ({ world, screen }) => {
  await world.redis.multi().set('s', 'new').hset('h', 'f', 'new').rpush('l', 'first', 'old').zadd('z', 2, 'm').exec();
  const before = await snapshotOf(world, ['s', 'h', 'l', 'z']);
  for (const edit of [
    { kind: 'setString', key: 's', before: 'old', value: 'mine' },
    { kind: 'setField', key: 'h', field: 'f', before: 'old', value: 'mine' },
    { kind: 'setField', key: 'h', field: 'f', before: null, value: 'mine' },
    { kind: 'setItem', key: 'l', index: 0, before: 'old', value: 'mine' },
    { kind: 'removeItem', key: 'l', index: 0, before: 'old' },
    { kind: 'setScore', key: 'z', member: 'm', before: '1', score: '3' },
    { kind: 'addMember', key: 's', member: 'm' },
  ]) {
    await expect(screen.edit(edit), edit.kind).rejects.toMatchObject(CONFLICT);
  }
  for (const edit of [
    { kind: 'removeField', key: 'h', field: 'f', before: 'old' },
    { kind: 'removeScored', key: 'z', member: 'm', before: '1' },
  ]) {
    expect(await screen.edit(edit), edit.kind).toMatchObject({ ask: 'asItIs' });
  }
  expect(await snapshotOf(world, ['s', 'h', 'l', 'z'])).toEqual(before);

  const saved = await screen.edit({ kind: 'setString', key: 's', before: 'new', value: 'mine' });
  const expiring = await screen.edit({ kind: 'expire', key: 'h', expiry: { inMs: DAY } });
  await world.redis.multi().set('s', 'newest').expire('h', 600).exec();
  for (const result of [saved, expiring]) expect(await screen.undo(result)).toMatchObject({ applied: 0, skipped: 1 });
  expect([await world.redis.get('s'), (await world.redis.ttl('h')) > 0]).toEqual(['newest', true]);
});

test('a save keeps the very moment of expiry, and never brings back a key that expired', async ({ world, screen }) => {
  await world.redis.set('s', 'v', 'EX', 3_456_000);
  const moment = await world.redis.pexpiretime('s');
  await screen.edit({ kind: 'setString', key: 's', before: 'v', value: 'w' });
  expect(await world.redis.pexpiretime('s')).toBe(moment);
  await world.redis.pexpireat('s', 1);
  await expect(screen.edit({ kind: 'setString', key: 's', before: 'w', value: 'x' })).rejects.toThrow(
    'no longer exists',
  );
  await expect(screen.edit({ kind: 'setField', key: 's', field: 'f', before: null, value: 'x' })).rejects.toMatchObject(
    CONFLICT,
  );
  expect(await world.redis.exists('s')).toBe(0);
});

test('an expiry in the past is refused, since it would delete the key', async ({ world, screen }) => {
  await world.redis.set('s', 'v');
  await expect(screen.edit({ kind: 'expire', key: 's', expiry: { at: Date.now() - 1 } })).rejects.toThrow('has passed');
  expect(await world.redis.ttl('s')).toBe(-1);
});

test('removing the last element is undone with the expiry that the key had', async ({ world, screen }) => {
  await world.redis
    .multi()
    .sadd('one', 'm')
    .pexpire('one', 2 * DAY)
    .exec();
  await screen.undo(await screen.edit({ kind: 'removeMember', key: 'one', member: 'm' }));
  expect(await contentsOf(world, 'one')).toEqual({ type: 'set', value: ['"m"'], days: 2 });
});

test('rename, copy and create ask before replacing a key, and undo brings it back', async ({ world, screen }) => {
  const keys = await addEveryType(world);
  const start = await snapshotOf(world, keys);
  for (const edit of [
    { kind: 'rename', key: 'list', to: 'hash' },
    { kind: 'copy', key: 'list', to: 'hash' },
    { kind: 'create', key: 'hash', contents: { type: 'list', items: ['a'] }, expiry: null },
  ]) {
    expect(await screen.edit(edit)).toEqual({ ask: 'replace', reason: 'hash already exists, as a hash.' });
    expect(await snapshotOf(world, keys)).toEqual(start);
    const result = await screen.edit(edit, ['replace']);
    expect(await contentsOf(world, 'hash')).toMatchObject({ type: 'list', days: null });
    await screen.undo(result);
    expect(await snapshotOf(world, keys)).toEqual(start);
  }
});

test('stream entries are added and removed with undo, and where there can be none it asks first', async ({
  world,
  screen,
}) => {
  await addEveryType(world);
  const added = await screen.edit({ kind: 'addEntry', key: 'stream', pairs: [['f', '\xff']] });
  expect((await send(world, 'XREVRANGE', 'stream', '+', '-'))[0][1]).toEqual(['f', '\xff']);
  await screen.undo(added);
  const removal = { kind: 'removeEntry', key: 'stream', id: '1-1' };
  expect(await screen.edit(removal)).toMatchObject({ ask: 'noUndo' });
  expect(await world.redis.xlen('stream')).toBe(2);

  await world.redis.xgroup('DESTROY', 'stream', 'g');
  const before = await contentsOf(world, 'stream');
  const removed = await screen.edit(removal);
  expect(await world.redis.xlen('stream')).toBe(1);
  await screen.undo(removed);
  expect(await contentsOf(world, 'stream')).toEqual(before);
});

test('increments are atomic and exact among other writers, and can be undone when nobody else counted', async ({
  world,
  screen,
}) => {
  await world.redis.mset({ n: '9007199254740993', f: '1000.1', text: 'abc' });
  const add = (key, by) => screen.edit({ kind: 'increment', key, by });
  await Promise.all(Array.from({ length: 5 }, () => [add('n', '1'), add('n', '10'), world.redis.incr('n')]).flat());
  expect(await world.redis.get('n')).toBe('9007199254741053');
  const result = await add('f', '0.1');
  expect(Number(await world.redis.get('f'))).toBeCloseTo(1000.2, 9);
  await screen.undo(result);
  expect(await world.redis.get('f')).toBe('1000.1');
  await expect(add('text', '1')).rejects.toThrow('does not hold a number');
});

test('several strings are set all or not at all, under NX and XX, and give back what they held', async ({
  world,
  api,
  screen,
}) => {
  await world.redis.set('a', 'old', 'PX', 2 * DAY);
  const pairs = [
    ['a', '1'],
    ['b', ''],
  ];
  for (const condition of ['NX', 'XX']) {
    expect(await api.keys.setStrings({ pairs, condition, expiry: null })).toEqual({
      run: null,
      previous: ['old', null],
    });
  }
  const result = await api.keys.setStrings({ pairs, expiry: { inMs: DAY } });
  expect(await snapshotOf(world, ['a', 'b'])).toMatchObject([
    { value: '1', days: 1 },
    { value: '', days: 1 },
  ]);
  expect(await api.keys.strings({ keys: ['b', 'c'] })).toEqual([{ bytes: '', size: 0 }, null]);
  await screen.undo(result);
  expect(await snapshotOf(world, ['a', 'b'])).toMatchObject([{ value: 'old', days: 2 }, { type: 'none' }]);
});

const EXPIRE_FIELD = { kind: 'expireField', key: 'h', field: 'f', expiry: { inMs: DAY } };
const hasFieldExpiry = async ({ redis }) => (await redis.command('INFO', 'HPEXPIRE'))[0] !== null;

test('a server whose hash fields cannot expire says which version can', async ({ world, screen, skip }) => {
  skip(await hasFieldExpiry(world), 'hash fields expire on this server');
  await world.redis.hset('h', 'f', 1);
  await expect(screen.edit(EXPIRE_FIELD)).rejects.toThrow('Redis 7.4');
});

test('hash fields keep their expiry through edits and undo', async ({ world, api, screen, skip }) => {
  skip(!(await hasFieldExpiry(world)), 'needs Redis 7.4');
  await world.redis.hset('h', 'f', 1, 'g', 2);
  await screen.edit(EXPIRE_FIELD);
  const moment = await send(world, 'HPEXPIRETIME', 'h', 'FIELDS', 1, 'f');
  await screen.edit({ kind: 'setField', key: 'h', field: 'f', before: '1', value: '3' });
  await screen.undo(await screen.edit({ kind: 'renameField', key: 'h', field: 'f', to: 'x' }));
  await screen.undo(await screen.apply(screen.planDelete({ keys: ['h'] })));
  expect(await send(world, 'HPEXPIRETIME', 'h', 'FIELDS', 1, 'f')).toEqual(moment);
  const { entries } = await api.keys.entries({ key: 'h', type: 'hash', search: 'f' });
  expect(Math.round(entries[0].ttlMs / DAY)).toBe(1);
});

test('a read-only connection browses, and refuses every edit', async ({ world, screen, openInBackend }) => {
  const keys = await addEveryType(world);
  const start = await snapshotOf(world, keys);
  await openInBackend({}, { redis: { url: world.redisUrl, readOnly: true }, sql: undefined });
  expect(await screen.exported({ listing: (await screen.scanned({ live: true })).id })).toContain('"count":8');
  for (const [edit] of EDITS) await expect(screen.edit(edit), edit.kind).rejects.toMatchObject({ code: 'refused' });
  await expect(screen.apply(screen.planDelete({ keys }))).rejects.toMatchObject({ code: 'refused' });
  expect(await snapshotOf(world, keys)).toEqual(start);
});

test('an edit to a record of a timestamps mapping stamps its set, and a removal leaves no stamp', async ({
  world,
  screen,
  openInBackend,
}) => {
  await world.query('CREATE TABLE carts (id INT PRIMARY KEY, total INT)');
  await world.redis.hset('cart:1', 'total', 1);
  await openInBackend({
    carts: { table: 'carts', key: 'cart:{id}', truth: 'redis', sync: { feed: 'timestamps', zset: 'stamps' } },
  });
  await screen.edit({ kind: 'setField', key: 'cart:1', field: 'total', before: '1', value: '2' });
  expect(await world.redis.zrange('stamps', 0, -1)).toEqual(['cart:1']);
  await screen.edit({ kind: 'rename', key: 'cart:1', to: 'cart:2' });
  expect(await world.redis.zrange('stamps', 0, -1)).toEqual(['cart:2']);
});

test.for([
  [{ kind: 'expire', key: 'kept', expiry: { inMs: DAY } }, 'expire', 'persist', 'write'],
  [{ kind: 'expire', key: 'fleeting', expiry: { inMs: DAY } }, 'expire', 'expire', 'write'],
  [{ kind: 'expire', key: 'fleeting', expiry: null }, 'persist', 'expire', 'write'],
  [{ kind: 'create', key: 'new', contents: { type: 'list', items: ['a'] }, expiry: null }, 'create', 'remove', 'evict'],
  [{ kind: 'copy', key: 'kept', to: 'new' }, 'create', 'remove', 'evict'],
  [{ kind: 'rename', key: 'kept', to: 'new' }, 'rename', 'rename', 'write'],
  [{ kind: 'setScore', key: 'scores', member: 'b', before: null, score: '2' }, 'write', 'write', 'write'],
  [{ kind: 'removeScored', key: 'scores', member: 'a', before: '1' }, 'remove', 'create', 'write'],
])('%j is named %s, and its undo %s', async ([edit, act, undoAct, undoAction], { world, api, screen }) => {
  await world.redis.multi().set('kept', 1).set('fleeting', 1, 'EX', 999).zadd('scores', 1, 'a').exec();
  const result = await screen.edit(edit);
  const page = { offset: 0, limit: 1 };
  expect((await api.history.changes({ ...result, page })).rows).toMatchObject([{ act }]);
  const { id, summary } = await screen.planUndo(result);
  expect([summary.acts, summary.counts]).toEqual([{ [undoAct]: 1 }, { [undoAction]: 1 }]);
  expect((await api.plans.changes({ plan: id, page })).rows).toMatchObject([{ act: undoAct }]);
});

test('neither undoing a rename nor redoing it moves a value that was written since', async ({ world, screen }) => {
  await world.redis.hset('old', 'f', 'mine');
  const renamed = await screen.edit({ kind: 'rename', key: 'old', to: 'new' });
  await world.redis.hset('new', 'f', 'theirs');
  expect(await screen.undo(renamed)).toMatchObject({ applied: 0, skipped: 1 });
  await world.redis.hset('new', 'f', 'mine');
  const undone = await screen.undo(renamed);
  await world.redis.hset('old', 'f', 'theirs');
  expect(await screen.undo(undone)).toMatchObject({ applied: 0, skipped: 1 });
  expect(await world.redis.keys('*')).toEqual(['old']);
});

test('a bad value is refused in a plain sentence', async ({ screen }) => {
  const create = (score, expiry = null) =>
    screen.edit({
      kind: 'create',
      key: 'z',
      contents: {
        type: 'zset',
        scored: [
          ['a', score],
          ['b', score],
        ],
      },
      expiry,
    });
  await expect(create('high')).rejects.toThrow(/^A score is a number, inf or -inf\.$/);
  await expect(create('1', { inMs: 1e18 })).rejects.toThrow(/^That expiry is too far away\.$/);
});

test('a list item is read only while it is at its index', async ({ world, api, screen: _ }) => {
  await world.redis.rpush('jobs', 'a', 'b');
  const [{ digest }] = (await api.keys.entries({ key: 'jobs', type: 'list' })).entries;
  const place = { type: 'list', key: 'jobs', index: 0, digest };
  expect(await api.keys.value(place)).toMatchObject({ bytes: 'a' });
  await world.redis.lpop('jobs');
  await expect(api.keys.value(place)).rejects.toMatchObject(CONFLICT);
  await expect(Array.fromAsync(await api.keys.download(place))).rejects.toMatchObject(CONFLICT);
});

test.for([
  [{ kind: 'removeField', field: 'n' }, 'HINCRBY', ['n', 7], 'HGET'],
  [{ kind: 'removeScored', member: 'n' }, 'ZINCRBY', [7, 'n'], 'ZSCORE'],
])(
  '%j of a count that has moved on asks, and then keeps the last count',
  async ([removal, add, args, read], { world, screen, api }) => {
    await send(world, add, 'k', ...args);
    const edit = { ...removal, key: 'k', before: '5' };
    expect(await screen.edit(edit)).toEqual({ ask: 'asItIs', reason: 'n has changed.' });
    await send(world, add, 'k', ...args);
    const result = await screen.edit(edit, ['asItIs']);
    expect((await api.history.runs())[0].title).toMatch(/^Remove a \w+ from k$/);
    expect(await world.redis.exists('k')).toBe(0);
    await screen.undo(result);
    expect(await send(world, read, 'k', 'n')).toBe('14');
  },
);
