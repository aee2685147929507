import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import type { Redis } from 'ioredis';
import { LOOPBACK, type PrivateServer } from '../../electron/features/demo/servers/private-server.ts';
import { clientOf, useCluster as startCluster } from '../../electron/testing/cluster.ts';
import { RunningCommand } from '../../electron/testing/command.ts';
import type { KafkaBroker } from '../../electron/testing/kafka-broker.ts';
import { World } from '../../electron/testing/world.ts';
import { LOG_FEEDS } from '../../shared/settings/feed.ts';
import type { Book } from './books.ts';
import { Database } from './database.ts';
import { PostgresDatabase } from './postgres.ts';
import { Relay } from './proxy.ts';
import { becomes } from './waiting.ts';

export type Topology = 'single' | 'sentinel' | 'cluster';

/** Every write is in the append-only file before its reply, so a crash loses none, and the oracle can read them back. */
const REDIS_ARGS = Object.entries({
  appendonly: 'yes',
  appendfsync: 'no',
  'auto-aof-rewrite-percentage': '0',
  'repl-diskless-sync-delay': '0',
  'notify-keyspace-events': 'KA',
}).flatMap(([name, value]) => [`--${name}`, value]);

const running = new Set<RunningCommand>();
process.on('exit', () => {
  for (const { child } of running) child.kill('SIGKILL');
});

/** One scenario's servers. The application and the oracle reach them directly, and Keyrow through relays. */
export class Rig {
  world: World;
  /** The built command line. */
  program: string;
  sql: Database | PostgresDatabase;
  redis: Redis;
  masters: { server: PrivateServer; client: Redis }[];
  relays: { sql: Relay; redis?: Relay };
  cluster?: Awaited<ReturnType<typeof startCluster>>;
  sentinel?: { client: Redis; replica: Rig['masters'][number] };
  kafka?: KafkaBroker;
  #redisSetting: unknown;

  static async start(topology: Topology, program: string, dialect?: World['dialect']) {
    const world = await World.create({ dialect, redisArgs: REDIS_ARGS, sqlArgs: [] });
    const rig = Object.assign(new Rig(), { world, program, redis: world.redis });
    rig.sql = await (dialect === 'postgres' ? PostgresDatabase : Database).open(world);
    rig.relays = { sql: await Relay.start(world, world.sqlPort) };
    rig.masters = [rig.#node(world.redisServer)];
    await { single: rig.#useRelay, sentinel: rig.#useSentinel, cluster: rig.#useCluster }[topology].call(rig);
    return rig;
  }

  /** Also writes `direct.yaml`, which reaches SQL without the relay. */
  async writeConfig(books: Book[], settings = {}) {
    const { world } = this;
    const log = { feed: LOG_FEEDS[world.dialect] };
    const mappings = Object.fromEntries(
      books.map(({ name, settings }) => [
        name,
        settings.sync?.feed === 'binlog' ? { ...settings, sync: log } : settings,
      ]),
    );
    const write = (port: number) =>
      world.writeConfig(mappings, { redis: this.#redisSetting, sql: this.sql.keyrowUrl(port), ...settings });
    await rename(await write(world.sqlPort), join(world.folder, 'direct.yaml'));
    await write(this.relays.sql.port);
  }

  /** `fileBlocks` limits the size of the files that it writes, which to Keyrow is a full disk. */
  startKeyrow(args: string[], fileBlocks: number | 'unlimited' = 'unlimited') {
    const limited = ['-c', `ulimit -f ${fileBlocks} && exec "$@"`, 'sh', process.execPath, this.program];
    const command = new RunningCommand('sh', [...limited, ...args, '--json'], {
      cwd: this.world.folder,
      env: { ...process.env, KEYROW_HOME: this.world.host.dataFolder },
    });
    running.add(command);
    command.ended.then(() => running.delete(command));
    this.world.onClose(() => command.stop('SIGKILL'));
    return command;
  }

  /** Waits until the replica has all that the master has. */
  async replicated() {
    const offset = async ({ client }) => /master_repl_offset:(\d+)/.exec(await client.info('replication'))[1];
    const { replica } = this.sentinel;
    await becomes(async () => (await replica.client.info('replication')).includes('master_link_status:up'));
    const goal = Number(await offset(this.masters[0]));
    await becomes(async () => Number(await offset(replica)) >= goal);
  }

  /** Points the application at the master, as its own Sentinel client would. */
  followMaster() {
    this.redis.disconnect();
    this.redis = this.#node(this.masters[0].server).client;
  }

  #node(server: PrivateServer) {
    return {
      server,
      client: clientOf(this.world, server.port, { maxRetriesPerRequest: null, retryStrategy: () => 20 }),
    };
  }

  async #useRelay() {
    this.relays.redis = await Relay.start(this.world, this.world.redisServer.port);
    this.#redisSetting = `redis://${LOOPBACK}:${this.relays.redis.port}`;
    this.followMaster();
  }

  async #useSentinel() {
    const { world } = this;
    const replica = this.#node(await world.startRedis(REDIS_ARGS));
    const { port } = await world.startRedis(['--sentinel']);
    this.sentinel = { client: clientOf(world, port, { enableReadyCheck: false }), replica };
    await replica.client.replicaof(LOOPBACK, world.redisServer.port);
    await this.replicated();
    await this.sentinel.client.call('SENTINEL', 'MONITOR', 'shop', LOOPBACK, world.redisServer.port, 1);
    this.#redisSetting = { url: `redis://${LOOPBACK}:${port}`, sentinel: 'shop' };
  }

  async #useCluster() {
    this.cluster = await startCluster(this.world, REDIS_ARGS);
    this.masters = this.cluster.nodes.map(({ server }) => this.#node(server));
    this.redis = this.world.redis;
    this.#redisSetting = this.world.redisUrl;
  }
}
