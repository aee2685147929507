import type { Duplex } from 'node:stream';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import { hasCode, KeyrowError } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { pairsOf } from '../../../shared/pairs.ts';
import { type Address, showAddress } from '../net/address.ts';
import { Distance } from '../net/distance.ts';
import { openSocket, RawConnection } from './connection.ts';
import { failureOn, ReplyError } from './failures.ts';
import { checkAll, type Guard } from './read-only.ts';
import { PLAIN, type ReplyFormat } from './reply-reader.ts';
import { Session } from './session.ts';
import type { Argument, Command, RedisNode, Reply, ScanOptions } from './store.ts';
import type { RedisTarget } from './target.ts';

export type Outcome<R extends Reply = Reply> = R | KeyrowError;

type PlainConnection = RawConnection<Reply | ReplyError>;

export function onlyReply<R extends Reply>([outcome]: Outcome<R>[]): R {
  if (outcome instanceof KeyrowError) throw outcome;
  return outcome as R;
}

/** A reply that alternates names and values. */
export const fieldsOf = (flat: Bytes[]): Record<string, string | undefined> => Object.fromEntries(pairsOf(flat));

/** One server. Its shared connection is opened on demand, so the first call after a loss is the reconnection. */
export class Node implements RedisNode {
  readonly address: string;
  readonly location: Address;
  readonly distance = new Distance();
  readonly #server: Message;
  readonly #target: RedisTarget;
  readonly #guard: Guard;
  readonly #sockets = new Set<Duplex>();
  #shared: Promise<PlainConnection> | undefined;
  #closed = false;

  constructor(target: RedisTarget, location: Address, guard: Guard) {
    this.address = showAddress(location);
    this.#server = msg('tools.redisAt', { address: this.address });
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
  async *scan({ match, type, count = 1000, apart, signal }: ScanOptions = {}): AsyncGenerator<Bytes[]> {
    const filters: Argument[] = ['COUNT', count];
    if (match !== undefined) filters.push('MATCH', match);
    if (type !== undefined) filters.push('TYPE', utf8(type));
    const connection = await (apart ? this.#connect() : this.ready());
    let cursor = utf8('0');
    try {
      do {
        signal?.throwIfAborted();
        const [next, keys] = onlyReply(
          await this.#exchange<[Bytes, Bytes[]]>(connection, [['SCAN', cursor, ...filters]]),
        );
        cursor = next;
        yield keys;
      } while (cursor !== '0');
    } finally {
      if (apart) connection.close();
    }
  }

  async session(): Promise<Session> {
    return Session.open(await this.#open(), this.#server, this.#guard);
  }

  async connectRaw<Value>(format: ReplyFormat<Value>): Promise<RawConnection<Value>> {
    return new RawConnection(await this.#open(), this.#server, format, { guard: this.#guard });
  }

  /** The shared connection. If this rejects, nothing was sent. */
  ready(): Promise<PlainConnection> {
    this.#shared ??= this.#openShared().catch((error) => {
      this.#shared = undefined;
      throw error;
    });
    return this.#shared;
  }

  close(): void {
    this.#closed = true;
    this.#shared = undefined;
    this.#dropSockets();
  }

  async #open(): Promise<Duplex> {
    const socket = this.#closed ? undefined : await openSocket(this.#target, this.location);
    if (!socket || this.#closed) {
      socket?.destroy();
      throw new KeyrowError('connection', msg('redis.connectionClosed', { server: this.#server }));
    }
    this.#sockets.add(socket);
    return socket.once('close', () => this.#sockets.delete(socket));
  }

  async #connect(): Promise<PlainConnection> {
    return new RawConnection(await this.#open(), this.#server, PLAIN, { timeoutMs: this.#target.timeoutMs });
  }

  async #openShared(): Promise<PlainConnection> {
    const connection = await this.#connect();
    void connection.closed.then(() => {
      this.#shared = undefined;
      // Subscribers send nothing, so they would never notice.
      if (connection.stalled) this.#dropSockets();
    });
    return connection;
  }

  #dropSockets(): void {
    for (const socket of this.#sockets) socket.destroy();
  }

  async #exchange<R extends Reply>(connection: PlainConnection, commands: readonly Command[]): Promise<Outcome<R>[]> {
    return (await this.distance.time(connection.send(commands))).map((reply, at) =>
      reply instanceof ReplyError ? failureOn(this, commands[at]?.[0] ?? '', reply) : (reply as R),
    );
  }
}
