import { setTimeout as sleep } from 'node:timers/promises';
import { Cluster, Redis } from 'ioredis';
import { LOOPBACK } from '../features/demo/servers/private-server.ts';
import type { World } from './world.ts';

const RANGES = [
  [0, 5460],
  [5461, 10922],
  [10923, 16383],
];

/** For fixtures that Playwright uses too, which has no `expect.poll` of vitest's. */
async function until(condition: () => Promise<unknown>) {
  const deadline = Date.now() + 60_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${condition}`);
    await sleep(50);
  }
}

/** A plain client of one server, closed with the world. */
export function clientOf(world: World, port: number, options = {}) {
  const client = new Redis({ host: LOOPBACK, port, protocol: 2, ...options }).on('error', () => {});
  world.onClose(() => client.disconnect());
  return client;
}

/** Its bus port lies 10,000 above its own, and so may be out of range. Redis 6 has no setting for it. */
export async function startNode(world: World, args: string[]) {
  for (let attempt = 1; ; attempt++) {
    try {
      const server = await world.startRedis(['--cluster-enabled', 'yes', ...args]);
      const client = clientOf(world, server.port);
      return { server, client, id: await client.cluster('MYID') };
    } catch (error) {
      if (attempt === 30 || !/port number too high/.test(error.message)) throw error;
    }
  }
}

/** Three masters, which replace the world's Redis: `world.redisUrl`, `writeConfig` and `world.redis` then mean them. */
export async function useCluster(world: World, args: string[] = []) {
  const nodes = await Promise.all(RANGES.map(() => startNode(world, args)));
  for (const [at, { client }] of nodes.entries()) {
    await client.call('CLUSTER', 'SET-CONFIG-EPOCH', at + 1);
    const [first, last] = RANGES[at];
    await client.cluster('ADDSLOTS', ...Array.from({ length: last - first + 1 }, (_, offset) => first + offset));
  }
  for (const [at, { client }] of nodes.entries()) {
    for (const { server } of nodes.slice(0, at)) await client.call('CLUSTER', 'MEET', LOOPBACK, server.port);
  }
  for (const { client } of nodes) await until(async () => (await client.cluster('INFO')).includes('cluster_state:ok'));

  const redis = new Cluster([{ host: LOOPBACK, port: nodes[0].server.port }], { redisOptions: { protocol: 2 } });
  world.onClose(() => redis.disconnect());
  world.redis.disconnect();
  await world.redisServer.stop();
  world.redisServer = nodes[0].server;
  world.redis = redis.on('error', () => {});

  const owners = RANGES.flatMap(([first, last], at) => Array(last - first + 1).fill(nodes[at]));
  const slotOf = (key: string) => nodes[0].client.cluster('KEYSLOT', key);

  /** Starts to move the slot of `key` to another master. `move` carries keys over; `finish` carries the rest. */
  async function startMoving(key: string, to?: (typeof nodes)[number]) {
    const slot = await slotOf(key);
    const from = owners[slot];
    const receiver = to ?? nodes[(nodes.indexOf(from) + 1) % nodes.length];
    await receiver.client.cluster('SETSLOT', slot, 'IMPORTING', from.id);
    await from.client.cluster('SETSLOT', slot, 'MIGRATING', receiver.id);
    const move = (...keys) =>
      from.client.call('MIGRATE', LOOPBACK, receiver.server.port, '', 0, 30_000, 'KEYS', ...keys);
    const finish = async () => {
      const rest = await from.client.callBuffer('CLUSTER', 'GETKEYSINSLOT', slot, 1_000_000);
      if (rest.length > 0) await move(...rest);
      for (const { client } of new Set([receiver, from, ...nodes]))
        await client.cluster('SETSLOT', slot, 'NODE', receiver.id);
      owners[slot] = receiver;
    };
    return { move, finish };
  }

  return {
    nodes,
    nodeOf: async (key: string) => owners[await slotOf(key)],
    startMoving,
    moveSlotOf: async (key: string, to?: (typeof nodes)[number]) => (await startMoving(key, to)).finish(),
  };
}
