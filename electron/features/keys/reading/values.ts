import { createHash } from 'node:crypto';
import type { Bytes } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { startOf } from '../../../../shared/keys/text.ts';
import type { Place, StoredValue } from '../../../../shared/keys/values.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { RedisStore } from '../../../stores/redis/store.ts';
import { labelOf } from '../cells.ts';
import { glanceAt } from '../key-state.ts';
import { orThrow } from '../replies.ts';

/** Of a longer value only the start is shown, and it cannot be edited. */
export const EDITABLE_BYTES = 1024 * 1024;
const PREVIEW_BYTES = 64 * 1024;
const PIECE_BYTES = 256 * 1024;

export const digestOf = (item: Bytes): string => createHash('sha256').update(item, 'latin1').digest('base64url');

async function readAt(redis: RedisStore, place: Place): Promise<Bytes | null> {
  if (place.type === 'string') return redis.call('GET', place.key);
  if (place.type === 'hash') return redis.call('HGET', place.key, place.field);
  const item = await redis.call<Bytes | null>('LINDEX', place.key, place.index);
  if (item === null || place.digest === undefined || place.digest === digestOf(item)) return item;
  throw new KeyrowError('conflict', msg('keys.itemMovedChanged', { key: labelOf(place.key) }));
}

export async function readStored(redis: RedisStore, place: Place): Promise<StoredValue | null> {
  if (place.type === 'string') {
    const size = Number(await redis.call('STRLEN', place.key));
    if (size > EDITABLE_BYTES) {
      return { bytes: startOf(await redis.call<Bytes>('GETRANGE', place.key, 0, PREVIEW_BYTES), PREVIEW_BYTES), size };
    }
  }
  const bytes = await readAt(redis, place);
  if (bytes === null) return null;
  return { bytes: bytes.length > EDITABLE_BYTES ? startOf(bytes, PREVIEW_BYTES) : bytes, size: bytes.length };
}

export async function readStrings(redis: RedisStore, keys: Bytes[]): Promise<(StoredValue | null)[]> {
  const states = await glanceAt(redis, keys);
  for (const { failure } of states) orThrow(failure);
  return Promise.all(states.map(({ key, type }) => (type === 'string' ? readStored(redis, { type, key }) : null)));
}

/** The value is read in one command, so that the pieces are all of one version. */
export async function* downloadValue(redis: RedisStore, place: Place): AsyncGenerator<string> {
  const bytes = await readAt(redis, place);
  if (bytes === null) throw new KeyrowError('conflict', msg('keys.valueNoLongerExists', { key: labelOf(place.key) }));
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield btoa(bytes.slice(at, at + PIECE_BYTES));
}
