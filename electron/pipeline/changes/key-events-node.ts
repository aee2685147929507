import type { Redis } from 'ioredis';
import type { Bytes } from '../../../shared/bytes.ts';
import { KeyrowError, messageOf } from '../../../shared/errors.ts';
import type { RedisNode } from '../../stores/redis/store.ts';
import { preciseNow } from './precise-now.ts';

export interface KeyEvent {
  key: Bytes;
  /** As Redis names it: `hset`, `del`, `expired`, `rename_from`, ... */
  event: string;
  /** When it arrived, in fractional epoch milliseconds. */
  at: number;
}

/** A connection that answers no ping for this long is taken for dead: a network may drop one without a word. */
const SILENCE_MS = 15_000;

/** The keyspace notifications of one master, until its connection ends. */
export class NodeSubscriber {
  readonly #connection: Redis;
  #lost: (() => void) | undefined;

  private constructor(connection: Redis) {
    this.#connection = connection;
    connection.once('close', () => this.#lose());
  }

  static async open(
    node: RedisNode,
    db: number,
    pattern: Bytes,
    on: { event(event: KeyEvent): void; lost(): void },
  ): Promise<NodeSubscriber> {
    const connection = await node.connect();
    const subscriber = new NodeSubscriber(connection);
    const prefix = `__keyspace@${db}__:`;
    connection.on('pmessageBuffer', (_pattern: Buffer, channel: Buffer, event: Buffer) =>
      on.event({ key: channel.toString('latin1', prefix.length) as Bytes, event: event.toString(), at: preciseNow() }),
    );
    try {
      await connection.call('psubscribe', Buffer.from(prefix + pattern, 'latin1'));
    } catch (cause) {
      subscriber.close();
      const denied = messageOf(cause).startsWith('NOPERM');
      const fix = denied ? ` The Redis user needs +psubscribe and the channels &${prefix}${pattern}.` : '';
      const message = `Cannot subscribe to key events on ${node.address}: ${messageOf(cause)}.${fix}`;
      throw new KeyrowError(denied ? 'denied' : 'connection', message, { cause });
    }
    subscriber.#lost = on.lost;
    return subscriber;
  }

  /** The answer queues behind every earlier event. Without one, the subscriber is lost. */
  async ping(): Promise<boolean> {
    let timer: NodeJS.Timeout | undefined;
    const answered = await new Promise<boolean>((resolve) => {
      timer = setTimeout(resolve, SILENCE_MS, false);
      this.#connection.ping((error) => resolve(!error));
    });
    clearTimeout(timer);
    if (!answered) this.#lose();
    return answered;
  }

  close(): void {
    this.#lost = undefined;
    this.#connection.disconnect();
  }

  #lose(): void {
    const lost = this.#lost;
    this.close();
    lost?.();
  }
}
