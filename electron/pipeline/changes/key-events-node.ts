import type { Bytes } from '../../../shared/bytes.ts';
import { KeyrowError, messageOf, wordingOf } from '../../../shared/errors.ts';
import { joined, msg } from '../../../shared/messages/message.ts';
import type { Session } from '../../stores/redis/session.ts';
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
  readonly #session: Session;
  #lost: (() => void) | undefined;

  private constructor(session: Session) {
    this.#session = session;
    session.onClose(() => this.#lose());
  }

  static async open(
    node: RedisNode,
    db: number,
    pattern: Bytes,
    on: { event(event: KeyEvent): void; lost(): void },
  ): Promise<NodeSubscriber> {
    const session = await node.session();
    const subscriber = new NodeSubscriber(session);
    const prefix = `__keyspace@${db}__:`;
    try {
      await session.subscribe('PSUBSCRIBE', (prefix + pattern) as Bytes, (channel, event) =>
        on.event({
          key: channel.toString('latin1', prefix.length) as Bytes,
          event: event.toString(),
          at: preciseNow(),
        }),
      );
    } catch (cause) {
      subscriber.close();
      if (cause instanceof KeyrowError) throw cause;
      const denied = messageOf(cause).startsWith('NOPERM');
      const failed = msg('changes.cannotSubscribe', { address: node.address, reason: wordingOf(cause) });
      const fix = msg('changes.needsChannels', { prefix: prefix + pattern });
      throw new KeyrowError(denied ? 'denied' : 'connection', denied ? joined([failed, fix]) : failed, { cause });
    }
    subscriber.#lost = on.lost;
    return subscriber;
  }

  /** The answer queues behind every earlier event. Without one, the subscriber is lost. */
  async ping(): Promise<boolean> {
    let timer: NodeJS.Timeout | undefined;
    const answered = await new Promise<boolean>((resolve) => {
      timer = setTimeout(resolve, SILENCE_MS, false);
      this.#session.call('PING').then(
        () => resolve(true),
        () => resolve(false),
      );
    });
    clearTimeout(timer);
    if (!answered) this.#lose();
    return answered;
  }

  close(): void {
    this.#lost = undefined;
    this.#session.close();
  }

  #lose(): void {
    const lost = this.#lost;
    this.close();
    lost?.();
  }
}
