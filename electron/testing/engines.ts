import { expect } from 'vitest';
import { LOOPBACK } from '../features/demo/servers/private-server.ts';
import { openWorkspace } from '../workspace/open.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { startNode } from './cluster.ts';
import { servicesOf } from './services.ts';
import { test } from './test.ts';
import type { World } from './world.ts';

export const NOTIFYING = ['--notify-keyspace-events', 'KA'];

/** `test`, with a Redis that sends notifications. */
export const notifyingTest = test.extend({
  world: async ({ makeWorld }, use) => use(await makeWorld({ redisArgs: NOTIFYING })),
});

export const ITEMS = { table: 'items', key: 'item:{id}', ignore: ['updated_at'] };

/** The mappings of a workspace whose one engine saves `items` from Redis. */
export const saving = (sync: object, settings = {}) => ({ items: { ...ITEMS, truth: 'redis', sync, ...settings } });

export const idsUpTo = (count: number) => Array.from({ length: count }, (_, at) => at + 1);

const POSTGRES_ITEMS = `CREATE TABLE items (
    id bigint PRIMARY KEY, name varchar(40), stock int, updated_at timestamptz NOT NULL DEFAULT now());
  CREATE INDEX ON items (updated_at);
  CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.updated_at = now(); RETURN NEW; END';
  CREATE TRIGGER stamp BEFORE UPDATE ON items FOR EACH ROW EXECUTE FUNCTION stamp()`;

/** The table `items`, with ids 1 to `count` on each of `sides`: named `item 1` and so on, with a stock of 5. */
export async function createItems(world: World, count: number, sides = ['redis', 'sql']) {
  await world.query(
    world.dialect === 'postgres'
      ? POSTGRES_ITEMS
      : `CREATE TABLE items (
    id BIGINT PRIMARY KEY, name VARCHAR(40), stock INT,
    updated_at TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6), INDEX (updated_at)
  )`,
  );
  const rows = idsUpTo(count).map((id) => [id, `item ${id}`, 5]);
  if (count > 0 && sides.includes('sql')) await world.query('INSERT INTO items (id, name, stock) VALUES ?', [rows]);
  if (sides.includes('redis')) {
    await Promise.all(rows.map(([id, name, stock]) => world.redis.hset(`item:${id}`, { name, stock })));
  }
}

export async function expire(world: World, key: string) {
  await world.redis.pexpire(key, 1);
  await expect.poll(() => world.redis.exists(key)).toBe(0);
}

/** A query's rows, each as its values joined by `|`. */
export async function lines(
  world: World,
  statement = 'SELECT id, name, stock FROM items WHERE id < 999999 ORDER BY id',
) {
  return (await world.query(statement)).map((row) => Object.values(row).map(String).join('|'));
}

export const linesBecome = (world: World, expected: string[], statement?: string) =>
  expect.poll(() => lines(world, statement)).toEqual(expected);

/** As the `open` fixture, for a world that a test made itself. */
export async function openIn(world: World, mappings: object, settings?: object) {
  const workspace = await openWorkspace(await world.writeConfig(mappings, settings), { host: world.host });
  world.onClose(() => workspace.close());
  return workspace;
}

/** An engine in this process, as the window runs it. `reaches` waits for a state, and fails with the engine's reason. */
export function engineOf(workspace: Workspace, name = 'items') {
  const engine = servicesOf(workspace).engines().named(name);
  const reaches = (state: string) => expect.poll(() => ({ ...engine.status })).toMatchObject({ state });
  return Object.assign(engine, { reaches });
}

export async function startEngine(workspace: Workspace, name?: string) {
  const engine = engineOf(workspace, name);
  engine.start();
  await engine.reaches('live');
  return engine;
}

/** Waits for `keyrow run --json` to print a state. */
export const printsState = (command, state: string) => command.printed(new RegExp(`"state":"${state}"`));

/** Each parked record or message, as its label and reason. */
export const parkedIn = async (engine) => (await engine.readSaved()).map(({ label, reason }) => `${label}: ${reason}`);

/** What the engine asks about each record that waits for a person. */
export const questionsOf = async (engine) =>
  Object.fromEntries((await engine.readSaved()).map(({ label, asks }) => [label, asks?.question]));

export async function whileStopped(engine, work: () => unknown) {
  await engine.stop();
  await work();
  engine.start();
  await engine.reaches('live');
}

/** Makes a write and waits for its row, so that everything written before it has been dealt with too. */
export async function settled(world: World, wrote?: (id: number) => unknown) {
  const stock = await world.redis.hincrby('item:999999', 'stock', 1);
  await wrote?.(999999);
  await linesBecome(world, [String(stock)], 'SELECT stock FROM items WHERE id = 999999');
}

/** A new node with no slots, once it and the masters all know each other and so the cluster's latest epoch. */
export async function joinCluster(world: World, cluster) {
  const { server, client, id } = await startNode(world, NOTIFYING);
  for (const master of cluster.nodes) await client.cluster('MEET', LOOPBACK, master.server.port);
  await expect.poll(() => client.cluster('INFO')).toContain('cluster_state:ok');
  for (const master of cluster.nodes) await expect.poll(() => master.client.cluster('NODES')).toContain(id);
  return { server, client, id };
}
