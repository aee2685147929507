import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { LOOPBACK } from '../../electron/features/demo/servers/private-server.ts';
import type { World } from '../../electron/testing/world.ts';
import type { Chance } from './chance.ts';

/** One direction of one connection. */
interface Flow {
  from: Socket;
  to: Socket;
  isReplies: boolean;
}

/** Stands between Keyrow and one loopback server, and mistreats their connections on request. */
export class Relay {
  port: number;
  readonly #flows = new Set<Flow>();
  #stalls: ((flow: Flow) => boolean) | undefined;

  static async start(world: World, port: number) {
    const relay = new Relay();
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
      const upstream = connect({ port, host: LOOPBACK, allowHalfOpen: true, noDelay: true });
      relay.#carry({ from: client, to: upstream, isReplies: false });
      relay.#carry({ from: upstream, to: client, isReplies: true });
    });
    await once(server.listen(0, LOOPBACK), 'listening');
    world.onClose(() => {
      server.close();
      for (const { from } of relay.#flows) from.destroy();
    });
    relay.port = server.address().port;
    return relay;
  }

  get isInUse() {
    return this.#flows.size > 0;
  }

  /** Replies are held back first, so that commands have run whose outcome Keyrow never learns. */
  async cut(chance: Chance) {
    await this.stallWhile(
      ({ isReplies }) => isReplies,
      async () => {
        await chance.wait(0, 60);
        for (const { from } of this.#some(chance)) from.destroy();
      },
    );
  }

  /** Everything still arrives, but late: the requests, the replies or both. */
  async stall(chance: Chance, leastMs: number, mostMs: number) {
    const spared = chance.pick([true, false, undefined]);
    await this.stallWhile(
      ({ isReplies }) => isReplies !== spared,
      () => chance.wait(leastMs, mostMs),
    );
  }

  /** Ends one direction and leaves the other open. */
  halfClose(chance: Chance) {
    const replies = chance.oneIn(2);
    for (const { to } of this.#some(chance, ({ isReplies }) => isReplies === replies)) to.end();
  }

  /** All of them, or about half and at least one. */
  #some(chance: Chance, fits = (_: Flow) => true) {
    const flows = chance.shuffled([...this.#flows].filter(fits));
    return flows.slice(0, Math.ceil(flows.length / chance.pick([1, 2])));
  }

  async stallWhile(stalls: (flow: Flow) => boolean, action: () => Promise<unknown>) {
    this.#stalls = stalls;
    for (const flow of this.#flows) if (stalls(flow)) flow.from.pause();
    await action();
    this.#stalls = undefined;
    for (const { from } of this.#flows) from.resume();
  }

  #carry(flow: Flow) {
    const { from, to } = flow;
    this.#flows.add(flow);
    from.on('data', (data) => to.writable && to.write(data));
    from.on('end', () => to.end());
    from.on('error', () => {});
    from.on('close', () => {
      this.#flows.delete(flow);
      to.destroySoon();
    });
    if (this.#stalls?.(flow)) from.pause();
  }
}
