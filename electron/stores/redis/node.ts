import type { Redis } from 'ioredis';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { hasCode, KeyrowError } from '../../../shared/errors.ts';
import { pairsOf } from '../../../shared/pairs.ts';
import { type Address, showAddress } from '../net/address.ts';
import { connectionLost } from '../net/failures.ts';
import { commandFailure, isReplyError } from './failures.ts';
import { openLink, send } from './link.ts';
import type { Guard } from './read-only.ts';
import type { Argument, Command, RedisNode, Reply, ScanOptions } from './store.ts';
import type { RedisTarget } from './target.ts';

export type Outcome<R extends Reply = Reply> = R | KeyrowError;

export function onlyReply<R extends Reply>([outcome]: Outcome<R>[]): R {
  if (outcome instanceof KeyrowError) throw outcome;
  return outcome as R;
}

/** A reply that alternates names and values. */
export const fieldsOf = (flat: Bytes[]): Record<string, string | undefined> => Object.fromEntries(pairsOf(flat));

export function checkAll(guard: Guard, commands: readonly Command[]): void {
  for (const command of commands) {
    const refusal = guard(command[0], command[1]);
    if (refusal) throw refusal;
  }
}

/** One server. Its shared connection is opened on demand, so the first call after a loss is the reconnection. */
export class Node implements RedisNode {
  readonly address: string;
  readonly location: Address;
  readonly #server: string;
  readonly #target: RedisTarget;
  readonly #guard: Guard;
  readonly #private = new Set<Redis>();
  #shared: Promise<Redis> | undefined;
  #stalled = false;
  #closed = false;

  constructor(target: RedisTarget, location: Address, guard: Guard) {
    this.address = showAddress(location);
    this.#server = `Redis at ${this.address}`;
    this.#target = target;
    this.location = location;
    this.#guard = guard;
  }

  async call<R extends Reply = Reply>(...command: Command): Promise<R> {
    return onlyReply(await this.batch<R>([command]));
  }

  async batch<R extends Reply = Reply>(commands: readonly Command[]): Promise<Outcome<R>[]> {
    if (commands.length === 0) return [];
    checkAll(this.#guard, commands);
    return this.#exchange<R>(await this.ready(), commands);
  }

  /** The reply, or undefined where the server forbids the command or lacks it. */
  async ifOffered<R extends Reply>(...command: Command): Promise<R | undefined> {
    const [reply] = await this.batch<R>([command]);
    if (hasCode(reply, 'connection')) throw reply;
    return reply instanceof KeyrowError ? undefined : reply;
  }

  /** `HELLO` tells what `INFO` would, and needs no right. Before Redis 6 it tells nothing. */
  async introduce(): Promise<Partial<Record<'server' | 'version' | 'mode' | 'role', string>>> {
    return fieldsOf((await this.ifOffered<Bytes[]>('HELLO', 2)) ?? []);
  }

  /** Stays on one connection: after a restart or a failover the cursor would silently skip keys. */
  async *scan({ match, type, count = 1000, signal }: ScanOptions = {}): AsyncGenerator<Bytes[]> {
    const filters: Argument[] = ['COUNT', count];
    if (match !== undefined) filters.push('MATCH', match);
    if (type !== undefined) filters.push('TYPE', utf8(type));
    const redis = await this.ready();
    let cursor = utf8('0');
    do {
      signal?.throwIfAborted();
      const [next, keys] = onlyReply(await this.#exchange<[Bytes, Bytes[]]>(redis, [['SCAN', cursor, ...filters]]));
      cursor = next;
      yield keys;
    } while (cursor !== '0');
  }

  async connect(): Promise<Redis> {
    const redis = await this.#open({ guard: this.#target.readOnly ? this.#guard : undefined });
    this.#private.add(redis);
    return redis.once('end', () => this.#private.delete(redis));
  }

  /** The shared connection. If this rejects, nothing was sent. */
  ready(): Promise<Redis> {
    this.#shared ??= this.#openShared();
    return this.#shared;
  }

  close(): void {
    this.#closed = true;
    this.#dropPrivate();
    this.#shared?.then(
      (redis) => redis.disconnect(),
      () => {},
    );
    this.#shared = undefined;
  }

  async #open(options: Parameters<typeof openLink>[2]): Promise<Redis> {
    const redis = this.#closed ? undefined : await openLink(this.#target, this.location, options);
    if (redis && !this.#closed) return redis;
    redis?.disconnect();
    throw new KeyrowError('connection', `The connection to ${this.#server} is closed.`);
  }

  async #openShared(): Promise<Redis> {
    try {
      const redis = await this.#open({ socketTimeout: this.#target.timeoutMs });
      this.#stalled = false;
      redis.on('error', (error) => {
        this.#stalled = error.message.startsWith('Socket timeout');
        // Subscribers send nothing, so they would never notice.
        if (this.#stalled) this.#dropPrivate();
      });
      return redis.once('end', () => {
        this.#shared = undefined;
      });
    } catch (error) {
      this.#shared = undefined;
      throw error;
    }
  }

  #dropPrivate(): void {
    for (const redis of this.#private) redis.disconnect();
  }

  async #exchange<R extends Reply>(redis: Redis, commands: readonly Command[]): Promise<Outcome<R>[]> {
    return (await send(redis, commands)).map((result, at) => {
      if (result.status === 'fulfilled') return result.value as R;
      if (!isReplyError(result.reason)) throw connectionLost(this.#server, result.reason, this.#stalled);
      return commandFailure(this.#server, commands[at]?.[0] ?? '', result.reason);
    });
  }
}
