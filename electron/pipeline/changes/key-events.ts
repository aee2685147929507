import type { Bytes } from '../../../shared/bytes.ts';
import { wordingOf } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { RedisNode, RedisStore } from '../../stores/redis/store.ts';
import { type KeyEvent, NodeSubscriber } from './key-events-node.ts';
import { preciseNow } from './precise-now.ts';

export type { KeyEvent };

/** A time in which events may have been missed, in fractional epoch milliseconds. It has no `to` while it lasts. */
export interface Gap {
  from: number;
  to?: number;
  reason: Message;
}

export interface KeyListener {
  event(event: KeyEvent, sender: RedisNode): void;
  /** Called when a gap opens, and again when it has closed. */
  gap(gap: Gap): void;
}

export interface KeySubscription {
  /** Resolves to true once every event from before the call is delivered, and to false during a gap. */
  drain(): Promise<boolean>;
  close(): void;
}

const UPKEEP_EVERY_MS = 1000;
const RETRY_MS = 200;

/** One pattern on every master, kept up through restarts, failovers and changes of topology. */
class SharedSubscription {
  readonly listeners = new Set<KeyListener>();
  readonly opened: Promise<void>;
  gap: Gap | undefined;
  readonly #redis: RedisStore;
  readonly #pattern: Bytes;
  readonly #nodes = new Map<string, NodeSubscriber>();
  /** When every master was last known to be heard. */
  #wholeAt: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(redis: RedisStore, pattern: Bytes) {
    this.#redis = redis;
    this.#pattern = pattern;
    this.opened = this.#cover().then(() => this.#scheduleUpkeep());
  }

  async drain(): Promise<boolean> {
    if (this.gap || this.#closed) return false;
    const answers = await Promise.all([...this.#nodes.values()].map((node) => node.ping()));
    return answers.every(Boolean);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    for (const node of this.#nodes.values()) node.close();
  }

  async #cover(): Promise<void> {
    const startedAt = preciseNow();
    const masters = await this.#redis.masters();
    for (const [address, node] of this.#nodes) {
      if (masters.some((master) => master.address === address)) continue;
      node.close();
      this.#nodes.delete(address);
    }
    for (const master of masters.filter(({ address }) => !this.#nodes.has(address))) {
      if (this.#wholeAt !== undefined) this.#openGap(msg('changes.becameMaster', { address: master.address }));
      const node = await NodeSubscriber.open(master, this.#redis.db, this.#pattern, {
        event: (event) => {
          for (const listener of this.listeners) listener.event(event, master);
        },
        lost: () => {
          this.#nodes.delete(master.address);
          this.#openGap(msg('changes.subscriptionCut', { address: master.address }));
        },
      });
      if (this.#closed) return node.close();
      this.#nodes.set(master.address, node);
    }
    await Promise.all([...this.#nodes.values()].map((node) => node.ping()));
    if (this.#nodes.size < masters.length) return;
    this.#wholeAt = startedAt;
    if (this.gap) this.#tell({ ...this.gap, to: preciseNow() });
  }

  #scheduleUpkeep(): void {
    if (this.#closed) return;
    const upkeep = () =>
      this.#cover()
        .catch((error) => this.#openGap(wordingOf(error)))
        .finally(() => this.#scheduleUpkeep());
    this.#timer = setTimeout(upkeep, this.gap ? RETRY_MS : UPKEEP_EVERY_MS);
  }

  #openGap(reason: Message): void {
    if (!this.gap && !this.#closed) this.#tell({ from: this.#wholeAt ?? preciseNow(), reason });
  }

  #tell(gap: Gap): void {
    this.gap = gap.to === undefined ? gap : undefined;
    for (const listener of this.listeners) listener.gap(gap);
  }
}

/** A server's key notifications. Listeners to one pattern share a subscription. */
export class KeyEvents {
  readonly #redis: RedisStore;
  readonly #subscriptions = new Map<Bytes, SharedSubscription>();

  constructor(redis: RedisStore) {
    this.#redis = redis;
  }

  /**
   * Tells `listener` of every event on keys that match the glob `pattern`, from the moment this resolves, or else of a
   * gap. Redis says nothing of a flush, or while notifications are off.
   */
  async listen(pattern: Bytes, listener: KeyListener): Promise<KeySubscription> {
    const shared = this.#subscriptions.get(pattern) ?? new SharedSubscription(this.#redis, pattern);
    this.#subscriptions.set(pattern, shared);
    shared.listeners.add(listener);
    if (shared.gap) listener.gap(shared.gap);
    const close = () => {
      if (!shared.listeners.delete(listener) || shared.listeners.size > 0) return;
      this.#subscriptions.delete(pattern);
      shared.close();
    };
    try {
      await shared.opened;
    } catch (error) {
      close();
      throw error;
    }
    return { drain: () => shared.drain(), close };
  }

  close(): void {
    for (const subscription of this.#subscriptions.values()) subscription.close();
  }
}
