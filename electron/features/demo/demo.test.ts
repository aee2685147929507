import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { resolve } from 'node:path';
import { createConnection } from 'mysql2/promise';
import { expect } from 'vitest';
import { built } from '../../testing/shared-by-run.ts';
import { test } from '../../testing/test.ts';

const DRIFT = ['different', 'onlyRedis', 'onlySql', 'unreadable'];

/** The drift that `keyrow diff` finds, by mapping, leaving out what is zero. */
async function driftIn(world, { path }, ...mappings) {
  const { lines, stderr } = await world.keyrow(['diff', ...mappings, '--config', path, '--json', '--settle', '0s']);
  const summaries = lines.filter(({ type }) => type === 'summary');
  expect(summaries, stderr).not.toEqual([]);
  const driftOf = (line) =>
    Object.fromEntries(DRIFT.flatMap((status) => (line[status] ? [[status, line[status]]] : [])));
  return Object.fromEntries(summaries.map((line) => [line.mapping, driftOf(line)]));
}

const CACHES = {
  products: { different: 42, onlyRedis: 6, unreadable: 2 },
  customers: { different: 9, onlySql: 9, unreadable: 1 },
  stock: { different: 7, onlySql: 2 },
  coupons: { different: 2, onlyRedis: 1 },
  invoices: { different: 10 },
};

test.for(['mysql', 'postgres'])(
  'the real comparison finds the planted drift and no other, and traffic adds none to a cache: %s',
  async (dialect, { world, api, backend }) => {
    await backend.demo.start(undefined, dialect);
    const { workspace } = backend.session;
    expect(await driftIn(world, workspace)).toEqual({
      ...CACHES,
      carts: { onlyRedis: 14 },
      orders: { onlyRedis: 25 },
      leaderboard: { different: 11 },
      visitors: { onlyRedis: 2 },
    });

    await api.demo.setTraffic({ on: true });
    await expect.poll(async () => Number(await workspace.redis.call('GET', 'orders:placed'))).toBeGreaterThan(0);
    await api.demo.setTraffic({ on: false });
    expect((await (await api.demo.state()).next()).value).toEqual({ phase: 'open', traffic: false, bugs: [] });
    expect(await driftIn(world, workspace, ...Object.keys(CACHES))).toEqual(CACHES);
  },
);

test('every engine of the demo starts and clears its drift, under traffic', async ({ world, api, backend }) => {
  await api.demo.start();
  const { workspace } = backend.session;
  await api.demo.setTraffic({ on: true });
  const states = async () => {
    const { value } = await (await api.sync.states()).next();
    return Object.fromEntries(Object.values(value).map(({ mapping, state }) => [mapping, state]));
  };
  const mappings = Object.keys(await states());
  for (const mapping of mappings) await api.sync.start({ mapping });

  // Its first pass would overwrite rows, which is there to be seen.
  await expect.poll(async () => (await states()).leaderboard).toBe('held');
  const { preview } = (await Array.fromAsync(await api.sync.preview({ mapping: 'leaderboard' }))).at(-1);
  await api.sync.start({ mapping: 'leaderboard', release: { preview: preview.id, coversLater: true } });
  await expect.poll(states, { timeout: 90_000 }).toEqual(Object.fromEntries(mappings.map((name) => [name, 'live'])));
  await api.demo.setTraffic({ on: false });
  const settled = {
    products: { unreadable: 2 },
    customers: { unreadable: 1 },
    carts: {},
    orders: {},
    leaderboard: {},
    stock: {},
    invoices: {},
  };
  await expect.poll(() => driftIn(world, workspace, ...Object.keys(settled))).toEqual(settled);
});

test('the servers have no root login, outlast a reopening, and go when the demo is left', async ({ api, backend }) => {
  const demo = backend.demo;
  await api.demo.start();
  const { path, sql } = backend.session.workspace;
  const { hostname, port } = new URL(`mysql://${sql.label}`);
  const logIn = (user) => createConnection({ host: hostname, port, user });
  await expect(logIn('root')).rejects.toThrow(/Access denied/);

  await api.workspace.setReadOnly({ readOnly: true });
  expect(demo.isConnected).toBe(true);
  expect(await api.workspace.recent()).toEqual([]);

  await api.workspace.close();
  expect([demo.isConnected, existsSync(path)]).toEqual([false, false]);
  await expect(logIn('shop')).rejects.toMatchObject({ code: 'ECONNREFUSED' });
});

test.for(['SIGHUP', 'SIGKILL'])(
  'keyrow demo takes its servers and folders with it on %s',
  async (signal, { world }) => {
    await built('renderer');
    const command = await world.startKeyrow(['demo', '--traffic']);
    await command.printed(/http:/);
    await expect.poll(() => command.stderr).toMatch(/--config .+\n/);
    const [, path] = /--config (.+)/.exec(command.stderr);
    const ports = readFileSync(path, 'utf8').match(/(?<=127\.0\.0\.1:)\d+/g);
    const answers = (port) => {
      const socket = connect(Number(port), '127.0.0.1');
      return once(socket, 'connect').then(
        () => !!socket.destroy(),
        () => false,
      );
    };
    expect(await Promise.all(ports.map(answers))).toEqual([true, true]);
    expect((await command.stop(signal)).status).toBe(signal === 'SIGHUP' ? 0 : null);
    await expect.poll(() => existsSync(resolve(path, '../../..'))).toBe(false);
    expect(await Promise.all(ports.map(answers))).toEqual([false, false]);
  },
);
