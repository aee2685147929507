import { DEMO_BUGS, type DemoBug, type DemoState } from '../../../shared/api/demo.ts';
import { Changed } from '../../../shared/changed.ts';
import type { Dialect } from '../../../shared/dialect.ts';
import { KeyrowError, wordingOf } from '../../../shared/errors.ts';
import { inTurn } from '../../../shared/in-turn.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { Session } from '../../workspace/session.ts';
import type { PrivateServer } from './servers/private-server.ts';
import { serverProgram } from './servers/programs.ts';
import { startShopServers, stopShopServers, writeShopWorkspace } from './set-up.ts';
import { fillShop, type ShopServers } from './shop/shop.ts';
import { runBug } from './traffic/bugs.ts';
import { runTraffic } from './traffic/traffic.ts';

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
