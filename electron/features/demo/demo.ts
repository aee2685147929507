import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';
import { DEMO_BUGS, type DemoBug, type DemoState } from '../../../shared/api/demo.ts';
import { Changed } from '../../../shared/changed.ts';
import type { Dialect } from '../../../shared/dialect.ts';
import { KeyrowError, wordingOf } from '../../../shared/errors.ts';
import { inTurn } from '../../../shared/in-turn.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { LOG_FEEDS } from '../../../shared/settings/feed.ts';
import { SHOP_DATABASE, SHOP_USER } from '../../stores/sql/shop.ts';
import type { Session } from '../../workspace/session.ts';
import { startPostgres } from './servers/postgres.ts';
import type { PrivateServer } from './servers/private-server.ts';
import { serverProgram } from './servers/programs.ts';
import { startRedis } from './servers/redis.ts';
import { startSql } from './servers/sql.ts';
import { fillShop, type ShopServers, shopMappings } from './shop/shop.ts';
import { runBug } from './traffic/bugs.ts';
import { runTraffic } from './traffic/shoppers.ts';

/** Set up so that every feed can start. */
async function startShopServers(dialect: Dialect): Promise<ShopServers> {
  const redis = await startRedis(['--notify-keyspace-events', 'KA']);
  try {
    const sql =
      dialect === 'postgres' ? startPostgres() : startSql(['--default-time-zone=+00:00', '--binlog-row-metadata=FULL']);
    return { dialect, redis, sql: await sql };
  } catch (error) {
    await redis.stop();
    throw error;
  }
}

async function stopShopServers({ redis, sql }: ShopServers): Promise<void> {
  await Promise.all([redis.stop(), sql.stop()]);
}

/** The file lies in a server's scratch folder, and so goes when the servers do. */
async function writeShopWorkspace({ dialect, redis, sql }: ShopServers): Promise<string> {
  const path = join(redis.folder, 'demo-shop', 'keyrow.yaml');
  const mappings = Object.entries(shopMappings).map(([name, mapping]) => [
    name,
    mapping.sync?.feed === 'binlog' ? { ...mapping, sync: { feed: LOG_FEEDS[dialect] } } : mapping,
  ]);
  const settings = {
    version: 1,
    redis: `redis://${redis.host}:${redis.port}/0`,
    sql: `${dialect}://${SHOP_USER}@${sql.host}:${sql.port}/${SHOP_DATABASE}`,
    mappings: Object.fromEntries(mappings),
  };
  await mkdir(dirname(path));
  await writeFile(path, stringify(settings));
  return path;
}

type Load = 'traffic' | DemoBug;

/** The sample shop of one session. Its servers live for as long as its workspace is the open one. */
export class Demo {
  readonly #session: Session;
  readonly #changed = new Changed();
  readonly #turn = inTurn();
  #starting: (DemoState & { phase: 'starting' }) | undefined;
  #servers: ShopServers | undefined;
  readonly #running = new Map<Load, { controller: AbortController; ended: Promise<void> }>();
  #trafficError: Message | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  follow(signal?: AbortSignal): AsyncGenerator<DemoState> {
    return this.#changed.follow((): DemoState => {
      if (this.#starting) return this.#starting;
      if (!this.#servers) return { phase: 'off' };
      const bugs = DEMO_BUGS.filter((bug) => this.#running.has(bug));
      return { phase: 'open', traffic: this.#running.has('traffic'), bugs, trafficError: this.#trafficError };
    }, signal);
  }

  /** Whether the open workspace is on the demo's own servers. Its connections can be edited to point elsewhere. */
  get isConnected(): boolean {
    const { state } = this.#session;
    const isOn = (label: string | undefined, { host, port }: PrivateServer) => !!label?.startsWith(`${host}:${port}/`);
    return (
      !!this.#servers && isOn(state?.redis.label, this.#servers.redis) && isOn(state?.sql?.label, this.#servers.sql)
    );
  }

  /** `announce` is told before anything is fetched. Starting over keeps the database. */
  start(announce?: (notice: Message) => void, dialect = this.#servers?.dialect ?? 'mysql'): Promise<void> {
    return this.#turn(() => this.#open(dialect, announce).finally(() => this.#show(undefined)));
  }

  setTraffic(on: boolean): Promise<void> {
    return this.#switch('traffic', on, runTraffic);
  }

  setBug(bug: DemoBug, on: boolean): Promise<void> {
    return this.#switch(bug, on, (servers, signal) => runBug(bug, servers, signal));
  }

  async #switch(name: Load, on: boolean, run: typeof runTraffic): Promise<void> {
    const running = this.#running.get(name);
    if (!on) {
      running?.controller.abort();
      return running?.ended;
    }
    if (!this.#servers) throw new KeyrowError('invalid', msg('tools.demoNotOpen'));
    if (running) return;
    const controller = new AbortController();
    const end = (error?: Message) => {
      this.#running.delete(name);
      this.#trafficError = error;
      this.#changed.notify();
    };
    const ended = run(this.#servers, controller.signal).then(
      () => end(),
      (error) => end(wordingOf(error)),
    );
    this.#running.set(name, { controller, ended });
    this.#trafficError = undefined;
    this.#changed.notify();
  }

  async #open(dialect: Dialect, announce?: (notice: Message) => void): Promise<void> {
    for (const kind of ['redis', dialect === 'postgres' ? dialect : 'sql'] as const) {
      this.#show({ phase: 'starting', step: 'finding' });
      await serverProgram(kind, (notice) => {
        this.#show({ phase: 'starting', step: 'finding', notice });
        announce?.(notice);
      });
    }
    this.#show({ phase: 'starting', step: 'starting' });
    const servers = await startShopServers(dialect);
    try {
      this.#show({ phase: 'starting', step: 'filling' });
      await fillShop(servers);
      await this.#session.open(await writeShopWorkspace(servers), { onLeave: () => this.#leave(servers) });
    } catch (error) {
      await stopShopServers(servers);
      throw error;
    }
    this.#servers = servers;
  }

  async #leave(servers: ShopServers): Promise<void> {
    await Promise.all([this.setTraffic(false), ...DEMO_BUGS.map((bug) => this.setBug(bug, false))]);
    [this.#servers, this.#trafficError] = [undefined, undefined];
    this.#changed.notify();
    await stopShopServers(servers);
  }

  #show(starting: (DemoState & { phase: 'starting' }) | undefined): void {
    this.#starting = starting;
    this.#changed.notify();
  }
}
