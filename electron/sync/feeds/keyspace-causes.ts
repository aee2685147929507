import type { Bytes } from '../../../shared/bytes.ts';
import type { RedisNode } from '../../redis/store.ts';
import type { KeyEvent } from '../../sources/key-events.ts';
import type { Cause } from '../feed.ts';

const CAUSE_OF_EVENT = new Map<string, Cause>([
  ['del', 'removed'],
  ['rename_from', 'removed'],
  ['move_from', 'removed'],
  ['hdel', 'fieldRemoved'],
  ['expired', 'lapsed'],
  ['evicted', 'lapsed'],
  ['hexpired', 'fieldLapsed'],
  ['hincrby', 'incremented'],
  ['hincrbyfloat', 'incremented'],
  ['incrby', 'incremented'],
  ['incrbyfloat', 'incremented'],
  ['hset', 'assigned'],
  ['set', 'assigned'],
  ['restore', 'assigned'],
  ['rename_to', 'assigned'],
  ['move_to', 'assigned'],
  ['copy_to', 'assigned'],
]);

interface Ends {
  isCluster: boolean;
  report(event: KeyEvent, cause: Cause): void;
  /** Resolves once every event from before the call has been heard. */
  drain(): Promise<unknown>;
}

/** Says what each notification means for a row. Redis sends `del` for more than the application's own removals. */
export class CauseReader {
  readonly #ends: Ends;
  /** The latest event of each key, while it is an `hexpired` or a `del` that is being looked into. */
  readonly #open = new Map<Bytes, KeyEvent>();
  readonly #inquiries = new Set<Promise<unknown>>();

  constructor(ends: Ends) {
    this.#ends = ends;
  }

  hear(heard: KeyEvent, node: RedisNode): void {
    const { key, event } = heard;
    const { report, isCluster } = this.#ends;
    const previous = this.#open.get(key);
    if (previous) this.#open.delete(key);
    if (event === 'del' && previous?.event === 'hexpired') report(heard, 'lapsed');
    else if (event === 'del' && isCluster) this.#inquire(heard, node);
    else report(heard, CAUSE_OF_EVENT.get(event) ?? 'written');
    if (event === 'hexpired') this.#expectDel(heard);
  }

  /** Resolves once every event from before the call is reported. */
  async drain(): Promise<void> {
    await this.#ends.drain();
    await Promise.all(this.#inquiries);
  }

  /**
   * When the last field of a hash expires, Redis sends `del` straight after `hexpired`. So a `del` is expiry if it comes
   * before the answer to a ping that was sent on hearing `hexpired`, whatever the delays on the way.
   */
  #expectDel(heard: KeyEvent): void {
    this.#open.set(heard.key, heard);
    const forget = () => this.#close(heard);
    this.#ends.drain().then(forget, forget);
  }

  /**
   * A node also sends `del` for a key that it hands to another, where it may then expire unheard. Such a node redirects
   * for that key from then on, so a `del` is a removal only if its sender still answers for the key.
   */
  #inquire(heard: KeyEvent, node: RedisNode): void {
    this.#open.set(heard.key, heard);
    const inquiry = node
      .call('EXISTS', heard.key)
      .then(
        // After a later event the key was there again, and only fields can have gone.
        (): Cause => (this.#open.get(heard.key) === heard ? 'removed' : 'fieldRemoved'),
        (): Cause => 'written',
      )
      .then((cause) => {
        this.#close(heard);
        this.#inquiries.delete(inquiry);
        this.#ends.report(heard, cause);
      });
    this.#inquiries.add(inquiry);
  }

  #close(heard: KeyEvent): void {
    if (this.#open.get(heard.key) === heard) this.#open.delete(heard.key);
  }
}
