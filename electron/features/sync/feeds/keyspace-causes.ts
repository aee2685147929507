import type { Bytes } from '../../../../shared/bytes.ts';
import type { KeyEvent } from '../../../pipeline/changes/key-events.ts';
import { endsWithSignature, SIGNATURE } from '../../../stores/redis/signed-removals.ts';
import type { RedisNode } from '../../../stores/redis/store.ts';
import type { ChangeCause } from '../feed.ts';

const CAUSE_OF_EVENT = new Map<string, ChangeCause>([
  ['del', 'removed'],
  ['rename_from', 'removed'],
  ['move_from', 'removed'],
  ['hdel', 'fieldRemoved'],
  ['expired', 'expired'],
  ['evicted', 'expired'],
  ['hexpired', 'fieldDropped'],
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
  report(event: KeyEvent, cause: ChangeCause): void;
  /** Resolves once every event from before the call has been heard. */
  drain(): Promise<unknown>;
}

/** Says what each notification means for a row. Redis sends `del` for more than the application's own removals. */
export class CauseReader {
  readonly #ends: Ends;
  /** The latest event of each key, while it dropped a field or is a `del` that is being looked into. */
  readonly #open = new Map<Bytes, { heard: KeyEvent; sender: string }>();
  /** For each node: the key of its latest events, and their names while they may be Keyrow's signature. */
  readonly #latest = new Map<string, { key: Bytes; events: string[] }>();
  readonly #inquiries = new Set<Promise<unknown>>();

  constructor(ends: Ends) {
    this.#ends = ends;
  }

  hear(heard: KeyEvent, node: RedisNode): void {
    const { key, event } = heard;
    const { report, isCluster } = this.#ends;
    const previous = this.#open.get(key);
    if (previous) this.#open.delete(key);
    const wasDel = previous?.heard.event === 'del';
    // A node that still has the key had not handed it to another.
    if (wasDel && previous.sender === node.address) report(previous.heard, 'removed');

    const cause = CAUSE_OF_EVENT.get(event) ?? 'written';
    const isOwn = this.#isSigned(heard, node);
    if ((event === 'del' && previous && !wasDel) || (isOwn && cause === 'removed')) report(heard, 'dropped');
    else if (cause === 'fieldDropped' || (isOwn && cause === 'fieldRemoved')) this.#dropField(heard, node);
    else if (event === 'del' && isCluster) this.#inquire(heard, node);
    else report(heard, cause);
  }

  /** Resolves once every event from before the call is reported. */
  async drain(): Promise<void> {
    await this.#ends.drain();
    await Promise.all(this.#inquiries);
  }

  /** Whether the node's events just before this one were Keyrow's signature on the same key. */
  #isSigned({ key, event }: KeyEvent, { address }: RedisNode): boolean {
    const latest = this.#latest.get(address);
    const events = latest?.key === key ? latest.events : [];
    if (SIGNATURE.includes(event))
      this.#latest.set(address, { key, events: [...events.slice(-SIGNATURE.length), event] });
    else this.#latest.delete(address);
    return endsWithSignature(events);
  }

  /**
   * When the last field of a hash goes, Redis sends `del` straight after. So a `del` has the same cause if it comes
   * before the answer to a ping that was sent on hearing of the field, whatever the delays on the way.
   */
  #dropField(heard: KeyEvent, node: RedisNode): void {
    this.#ends.report(heard, 'fieldDropped');
    this.#open.set(heard.key, { heard, sender: node.address });
    const forget = () => this.#close(heard);
    this.#ends.drain().then(forget, forget);
  }

  /**
   * A node also sends `del` for a key that it hands to another, where it may then expire unheard. Such a node redirects
   * for that key from then on, so a `del` is a removal only if its sender still answers for the key.
   */
  #inquire(heard: KeyEvent, node: RedisNode): void {
    this.#open.set(heard.key, { heard, sender: node.address });
    const inquiry = node
      .call('EXISTS', heard.key)
      .then(
        (): ChangeCause => 'removed',
        (): ChangeCause => 'written',
      )
      .then((cause) => {
        this.#inquiries.delete(inquiry);
        if (this.#close(heard)) this.#ends.report(heard, cause);
      });
    this.#inquiries.add(inquiry);
  }

  /** False if a later event has come. */
  #close(heard: KeyEvent): boolean {
    return this.#open.get(heard.key)?.heard === heard && this.#open.delete(heard.key);
  }
}
