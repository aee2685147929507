import { itemAt } from '../../../../shared/batches.ts';
import type { Bytes } from '../../../../shared/bytes.ts';
import type { KeyrowError } from '../../../../shared/errors.ts';
import type { RecordRef } from '../../../../shared/findings.ts';
import type { Stored } from '../../../model/mapping/shapes/shape.ts';
import type { GuardCheck } from '../guarded-change.ts';
import type { Command, RedisStore, Reply } from '../store.ts';

/** A key of another type than the layout's. */
export class WrongType {
  readonly type: string;

  constructor(type: string) {
    this.type = type;
  }
}

export type Found = Stored | null | WrongType;

/** How records lie in Redis. Null stands for an absent record throughout. */
export interface Layout {
  /** As `TYPE` names it. */
  readonly keyType: string;
  /** Where one key holds many records: the command that lists them, as members and values in turn. */
  readonly memberScan?: 'HSCAN' | 'ZSCAN';
  read(redis: RedisStore, refs: RecordRef[]): Promise<Found[]>;
  /** Checks that hold only while the record is exactly `stored`. */
  checks(ref: RecordRef, stored: Stored | null): GuardCheck[];
  /** Commands that turn `before` into `after`, touching nothing else and keeping the key's expiry. */
  writes(ref: RecordRef, before: Stored | null, after: Stored | null): Command[];
}

export const isWrongType = (error: KeyrowError): boolean => error.message.includes('WRONGTYPE');

/**
 * Completes what a faster way has `known`, with one command for each record that it left undefined. A key of another type
 * is asked which; any other error fails the whole read.
 */
export async function readEach(
  redis: RedisStore,
  refs: RecordRef[],
  command: (ref: RecordRef) => Command,
  known: (Stored | null | undefined)[] = [],
): Promise<Found[]> {
  const found = refs.map((_, at): Found | undefined => known[at]);
  const unknown: number[] = [];
  for (let at = 0; at < refs.length; at++) if (known[at] === undefined) unknown.push(at);
  const replies = unknown.length > 0 ? await redis.batch<Reply>(unknown.map((at) => command(itemAt(refs, at)))) : [];
  for (let index = 0; index < unknown.length; index++) {
    const at = itemAt(unknown, index);
    const reply = itemAt(replies, index);
    if (!(reply instanceof Error))
      found[at] = Array.isArray(reply) && reply.length === 0 ? null : (reply as Stored | null);
    else if (!isWrongType(reply)) throw reply;
    else {
      const type = await redis.call<Bytes>('TYPE', itemAt(refs, at).key);
      found[at] = type === 'none' ? null : new WrongType(type);
    }
  }
  return found as Found[];
}
