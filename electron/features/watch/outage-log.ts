import { type Message, msg, unpack } from '../../../shared/messages/message.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import type { WatchState } from '../../../shared/watch.ts';
import { missingFlags } from '../../pipeline/changes/key-events-flags.ts';
import { preciseNow } from '../../pipeline/changes/precise-now.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { Outage } from './listening/messages.ts';

const FLAG_OF_TYPE: Record<string, string> = { hash: 'h', string: '$', zset: 'z' };
const GENERIC_EVENTS = ['del', 'expire', 'persist', 'rename_from', 'rename_to'];
const TYPED_EVENTS = ['set', 'hset', 'hincrby', 'incrby', 'zadd', 'zincr'];
const UNPROVEN = msg('tools.keyEventsUnproven');

/** Knows when each side was not being heard. Silence proves something only outside those times. */
export class OutageLog {
  readonly #unheardUntil: Record<Side, number> = { redis: -Infinity, sql: -Infinity };
  readonly #outages: WatchState['missing'] = {};
  /** Undefined where the server will not say. */
  #missingFlags: string | undefined = '';
  readonly #proven = { generic: false, typed: false };

  get state(): Pick<WatchState, 'missing' | 'missingFlags'> {
    const redis = this.#outages.redis ?? this.#flagsProblem();
    return { missing: { redis, sql: this.#outages.sql }, missingFlags: this.#missingFlags || undefined };
  }

  /** Up to when a side may have gone unheard. */
  unheard(side: Side): number {
    return this.state.missing[side] === undefined ? this.#unheardUntil[side] : Infinity;
  }

  note({ side, at, reason, over }: Outage): void {
    this.#unheardUntil[side] = Math.max(this.#unheardUntil[side], at);
    if (reason !== undefined || over) this.#outages[side] = reason && unpack(reason);
  }

  heardKeyEvent(event: string): void {
    this.#proven.generic ||= GENERIC_EVENTS.includes(event);
    this.#proven.typed ||= TYPED_EVENTS.includes(event);
  }

  async readFlags({ redis, layout }: BoundMapping): Promise<void> {
    const wasOff = !!this.#missingFlags;
    this.#missingFlags = (await missingFlags(redis, `Kg${FLAG_OF_TYPE[layout.keyType]}xe`))?.missing;
    if (wasOff) this.note({ side: 'redis', at: preciseNow() });
  }

  #flagsProblem(): Message | undefined {
    const flags = this.#missingFlags;
    if (flags === undefined) return this.#proven.generic && this.#proven.typed ? undefined : UNPROVEN;
    return flags ? msg('tools.keyEventsOff', { flags }) : undefined;
  }
}
