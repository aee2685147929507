import type { Bytes } from '../../../shared/bytes.ts';
import type { KeyrowError } from '../../../shared/errors.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import type { Stored } from '../../mapping/shapes/shape.ts';
import type { Check } from '../guarded-change.ts';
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
  checks(ref: RecordRef, stored: Stored | null): Check[];
  /** Commands that turn `before` into `after`, touching nothing else and keeping the key's expiry. */
  writes(ref: RecordRef, before: Stored | null, after: Stored | null): Command[];
}

export const isWrongType = (error: KeyrowError): boolean => error.message.includes('WRONGTYPE');

/** One command a record. A key of another type is asked which; any other error fails the whole read. */
export async function readEach(
  redis: RedisStore,
  refs: RecordRef[],
  command: (ref: RecordRef) => Command,
): Promise<Found[]> {
  const replies = await redis.batch<Reply>(refs.map(command));
  const found: Found[] = [];
  for (const [index, reply] of replies.entries()) {
    if (!(reply instanceof Error))
      found.push(Array.isArray(reply) && reply.length === 0 ? null : (reply as Stored | null));
    else if (!isWrongType(reply)) throw reply;
    else {
      const type = await redis.call<Bytes>('TYPE', (refs[index] as RecordRef).key);
      found.push(type === 'none' ? null : new WrongType(type));
    }
  }
  return found;
}
