import type { Bytes } from '../../../shared/bytes.ts';
import { CLIENT_NAME } from '../../stores/redis/connection.ts';
import type { RedisNode } from '../../stores/redis/store.ts';
import type { Monitored } from './monitor-line.ts';

/** Tells Keyrow's connections, in this process or another, from the application's. They go by their client name. */
export class OwnClients {
  readonly #addresses = new Set<string>();

  has(address: string): boolean {
    return this.#addresses.has(address);
  }

  /** Learns of those that are open. A user who may not list clients still learns of the connection that asks. */
  async list(node: RedisNode): Promise<void> {
    const clients = await node
      .call<Bytes>('CLIENT', 'LIST')
      .catch(() => node.call<Bytes>('CLIENT', 'INFO'))
      .catch(() => '');
    for (const [, address = '', name] of clients.matchAll(/ addr=(\S+) .*?\bname=(\S*)/g)) this.#name(address, name);
  }

  /** Learns of one that opens, where `MONITOR` shows it taking its name. Redis 6 does not. */
  follow({ client, name, words }: Monitored): void {
    if (name === 'CLIENT' && words[1]?.toUpperCase() === 'SETNAME') this.#name(client, words[2]);
  }

  #name(address: string, name: string | undefined): void {
    // All clients on a Unix socket have one address.
    if (name === CLIENT_NAME && !address.startsWith('unix:')) this.#addresses.add(address);
    else this.#addresses.delete(address);
  }
}
