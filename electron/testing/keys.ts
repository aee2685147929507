import { expect } from 'vitest';
import { pairsOf } from '../../shared/pairs.ts';
import { test as base } from './test.ts';
import type { World } from './world.ts';

/** `Bytes` for the plain client. */
export const raw = (bytes: string) => Buffer.from(bytes, 'latin1');

const plain = (reply) =>
  Array.isArray(reply) ? reply.map(plain) : Buffer.isBuffer(reply) ? reply.toString('latin1') : reply;

/** Sends a command, whose arguments and replies are `Bytes`, without going through Keyrow. */
export const send = async (world: World, name: string, ...args) =>
  plain(await world.redis.callBuffer(name, ...args.map((argument) => raw(String(argument)))));

const sorted = (items) => items.map((item) => JSON.stringify(item)).sort();

async function streamOf(world: World, key: string) {
  const groups = [];
  for (const group of await send(world, 'XINFO', 'GROUPS', key)) {
    const pending = await send(world, 'XPENDING', key, group[1], '-', '+', 1000);
    groups.push([group.slice(0, 10), pending.map(([id, consumer, _, deliveries]) => [id, consumer, deliveries])]);
  }
  const info = Object.fromEntries(pairsOf(await send(world, 'XINFO', 'STREAM', key)));
  return [await send(world, 'XRANGE', key, '-', '+'), info['last-generated-id'], groups];
}

/** Everything that a key holds, and the days that it has left. */
export async function contentsOf(world: World, key: string) {
  const type = await send(world, 'TYPE', key);
  const read = {
    none: () => null,
    string: () => send(world, 'GET', key),
    hash: async () => sorted(pairsOf(await send(world, 'HGETALL', key))),
    list: () => send(world, 'LRANGE', key, 0, -1),
    set: async () => sorted(await send(world, 'SMEMBERS', key)),
    zset: () => send(world, 'ZRANGE', key, 0, -1, 'WITHSCORES'),
    stream: () => streamOf(world, key),
  };
  const ttl = await send(world, 'TTL', key);
  return { type, value: await read[type](), days: ttl < 0 ? null : Math.round(ttl / 86_400) };
}

export const snapshotOf = (world: World, keys: string[]) => Promise.all(keys.map((key) => contentsOf(world, key)));

/** A key of each type with awkward bytes, expiries, and a stream whose group waits for an entry that is gone. */
export async function addEveryType(world: World) {
  const commands = [
    ['SET', 'str:\xff', 'a\r\n\x00\xfe"\\', 'EX', 40 * 86_400],
    ['SET', '', ''],
    ['HSET', 'hash', '\xff', 1, '\xfe', 2, '__proto__', 3, '', '\xea\xb0\x92'],
    ['EXPIRE', 'hash', 3 * 86_400],
    ['RPUSH', 'list', 'a', 'b', 'a', '', '\x80'],
    ['SADD', 'set', 1, 2, 10, 104, '\xc0'],
    ['ZADD', 'zset', 1.1, 'a', '1767225600123456', 'b', '+inf', 'c', '-inf', '\x9f'],
    ['XADD', 'stream', '1-1', 'f', 1, 'f', '\xff'],
    ['XADD', 'stream', '2-0', 'f', 2],
    ['XADD', 'stream', '9-0', 'f', 3],
    ['XGROUP', 'CREATE', 'stream', 'g', 0],
    ['XCLAIM', 'stream', 'g', 'ann', 0, '1-1', '9-0', 'FORCE', 'RETRYCOUNT', 3],
    ['XGROUP', 'CREATECONSUMER', 'stream', 'g', 'idle'],
    ['XDEL', 'stream', '9-0'],
    ['XGROUP', 'CREATE', 'hollow', 'g', '$', 'MKSTREAM'],
  ];
  for (const [name, ...args] of commands) await send(world, name, ...args);
  return ['str:\xff', '', 'hash', 'list', 'set', 'zset', 'stream', 'hollow'];
}

/** The Keys screen's calls, as the window makes them. */
function screenOf(api, world: World) {
  const last = async (stream) => (await Array.fromAsync(await stream)).at(-1);
  const apply = async (planning, force = false) => {
    const plan = await planning;
    return (await last(api.plans.apply({ plan: plan.id, force }))).outcome;
  };

  async function browse(filter = {}) {
    const closing = new AbortController();
    world.onClose(() => closing.abort());
    const stream = await api.keys.browse(
      { search: '', glob: false, live: false, ...filter },
      { signal: closing.signal },
    );
    const states = [(await stream.next()).value];
    void (async () => {
      for await (const state of stream) states.push(state);
    })().catch(() => {});
    const { id } = states[0];
    const page = (offset = 0, limit = 1000) => api.keys.rows({ listing: id, page: { offset, limit } });
    async function rows(arrangement = {}, latest = true) {
      await api.keys.arrange({
        listing: id,
        arrangement: { separator: null, expanded: true, toggled: [], ...arrangement },
        latest,
      });
      return (await page()).rows;
    }
    const ended = () => expect.poll(() => states.at(-1).phase).not.toBe('scanning');
    return { id, states, page, rows, ended, keys: async () => (await rows()).map(({ key }) => key) };
  }

  return {
    planDelete: (selection) => last(api.keys.planDelete({ selection })),
    planExpiry: (selection, expiry) => last(api.keys.planExpiry({ selection, expiry })),
    apply,
    browse,
    async scanned(filter = {}) {
      const listing = await browse(filter);
      await listing.ended();
      return listing;
    },
    edit: (edit, agreed = []) => api.keys.edit({ edit, agreed }),
    planUndo: ({ run }) => last(api.history.undo({ run })),
    undo: ({ run }) => apply(last(api.history.undo({ run }))),
    async exported(selection, format = 'keyrow') {
      return (await Array.fromAsync(await api.keys.export({ selection, format }))).map(({ text }) => text).join('');
    },
    async planImport(text, options = {}) {
      const upload = await api.keys.upload({ text: text.slice(0, 100) });
      await api.keys.upload({ upload, text: text.slice(100) });
      return last(api.keys.planImport({ upload, replace: false, restartExpiry: false, ...options }));
    },
  };
}

/** `screen` works on the world's Redis alone, until the test opens another workspace. */
export const test = base.extend<{ screen: ReturnType<typeof screenOf> }>({
  screen: async ({ api, world, openInBackend }, use) => {
    await openInBackend({}, { sql: undefined });
    await use(screenOf(api, world));
  },
});
