import type { Duplex } from 'node:stream';
import { AbstractConnector, Redis } from 'ioredis';
import type { Bytes } from '../../../shared/bytes.ts';
import type { Message } from '../../../shared/messages/message.ts';
import { connectionLost } from '../net/failures.ts';
import { ReplyError } from './failures.ts';
import { checkAll, type Guard } from './read-only.ts';
import type { Command, Reply } from './store.ts';

/**
 * ioredis on a socket that is already logged in. That it takes a stream other than a `net.Socket`, and leaves it untuned
 * with these options, is not documented: its version is pinned, and the tunnel tests run a session over SSH.
 */
async function driverOn(socket: Duplex): Promise<Redis> {
  class Connector extends AbstractConnector {
    constructor() {
      super(0);
    }
    connect = async () => socket as Redis['stream'];
  }
  const redis = new Redis({
    Connector,
    protocol: 2,
    stringNumbers: true,
    lazyConnect: true,
    retryStrategy: null,
    enableOfflineQueue: false,
    enableReadyCheck: false,
    disableClientInfo: true,
    maintNotifications: 'disabled',
    noDelay: false,
    keepAlive: null as never,
  }).on('error', () => socket.destroy());
  await redis.connect();
  return redis;
}

function replyOf(raw: unknown): unknown {
  if (Array.isArray(raw)) return raw.map(replyOf);
  if (raw instanceof Error) return new ReplyError(raw.message);
  return Buffer.isBuffer(raw) ? raw.toString('latin1') : raw;
}

/** A connection with state of its own: a transaction or a subscription. It never reconnects, and so never loses that. */
export class Session {
  readonly #redis: Redis;
  readonly #socket: Duplex;
  readonly #server: Message;
  readonly #guard: Guard;

  private constructor(redis: Redis, socket: Duplex, server: Message, guard: Guard) {
    this.#redis = redis;
    this.#socket = socket;
    this.#server = server;
    this.#guard = guard;
  }

  static async open(socket: Duplex, server: Message, guard: Guard): Promise<Session> {
    const redis = await driverOn(socket).catch((cause) => Promise.reject(connectionLost(server, cause)));
    return new Session(redis, socket, server, guard);
  }

  get isOpen(): boolean {
    return this.#socket.writable;
  }

  /** Rejects with a `ReplyError` for the server's own error, and with a `KeyrowError` otherwise. */
  async call<R extends Reply = Reply>(...command: Command): Promise<R> {
    checkAll(this.#guard, [command]);
    const [name, ...args] = command;
    try {
      return replyOf(await this.#redis.callBuffer(name, ...args.map((each) => Buffer.from(`${each}`, 'latin1')))) as R;
    } catch (cause) {
      const isReply = cause instanceof Error && cause.name === 'ReplyError';
      throw isReply ? new ReplyError(cause.message) : connectionLost(this.#server, cause);
    }
  }

  async subscribe(
    command: 'SUBSCRIBE' | 'PSUBSCRIBE' | 'SSUBSCRIBE',
    channel: Bytes,
    onMessage: (channel: Buffer, payload: Buffer) => void,
  ): Promise<void> {
    this.#redis.on('messageBuffer', onMessage).on('smessageBuffer', onMessage);
    this.#redis.on('pmessageBuffer', (_pattern, from, payload) => onMessage(from, payload));
    // The driver keeps its subscriptions under the command's name, in lower case.
    await this.call(command.toLowerCase() as Command[0], channel);
  }

  onClose(listener: () => void): void {
    this.#socket.once('close', listener);
  }

  close(): void {
    this.#socket.destroy();
  }
}
