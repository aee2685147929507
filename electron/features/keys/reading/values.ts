import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Bytes, showBytes, startOf, textOf, utf8 } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { DecodedValue, Place, StoredValue } from '../../../../shared/keys/values.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import { attempt, type Content } from '../../../model/codecs/codec.ts';
import { decode, guess } from '../../../model/codecs/decode.ts';
import { encode } from '../../../model/codecs/encode.ts';
import { parseJson, stringifyJson } from '../../../model/codecs/json.ts';
import type { RedisStore } from '../../../stores/redis/store.ts';
import { labelOf } from '../cells.ts';
import { glanceAt } from '../key-state.ts';
import { orThrow } from '../replies.ts';

/** Of a longer value only the start is shown, and it cannot be edited. */
const EDITABLE_BYTES = 1024 * 1024;
const PREVIEW_BYTES = 64 * 1024;
const PIECE_BYTES = 256 * 1024;

export const digestOf = (item: Bytes): string => createHash('sha256').update(item, 'latin1').digest('base64url');

async function readAt(redis: RedisStore, place: Place): Promise<Bytes | null> {
  if (place.type === 'string') return redis.call('GET', place.key);
  if (place.type === 'hash') return redis.call('HGET', place.key, place.field);
  const item = await redis.call<Bytes | null>('LINDEX', place.key, place.index);
  if (item === null || place.digest === undefined || place.digest === digestOf(item)) return item;
  throw new KeyrowError('conflict', msg('keys.itemMoved', { key: labelOf(place.key) }));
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

/** A serializer's string is edited as it stands; anything else that it holds, as JSON. */
const isStructured = (content: Content): boolean => content.kind === 'value' && typeof content.value !== 'string';

function textFor(content: Content): string {
  if (content.kind === 'bytes') return showBytes(content.bytes);
  return typeof content.value === 'string' ? content.value : stringifyJson(content.value, 2);
}

function contentFor(text: string, like: Content): Content {
  if (like.kind === 'bytes') return { kind: 'bytes', bytes: utf8(text) };
  return { kind: 'value', value: isStructured(like) ? parseJson(text) : text };
}

/** Editing is offered only if the text, left as it is, would be written back as the very same content. */
function whyReadOnly(bytes: Bytes, content: Content, encoding: string, text: string): Message | undefined {
  if (text.length > EDITABLE_BYTES) return msg('keys.valueCutShort');
  if (content.kind === 'bytes' && textOf(content.bytes) === undefined) return msg('keys.insideNotText');
  const again = attempt(() => encode(contentFor(text, content), encoding, bytes));
  if (again !== undefined && isDeepStrictEqual(decode(again, encoding).content, content)) return undefined;
  return msg('keys.cannotWriteValueBack', { encoding });
}

export function decodeValue(bytes: Bytes, wanted?: string): DecodedValue | null {
  const { content, encoding } = wanted === undefined ? guess(bytes) : decode(bytes, wanted);
  if (encoding === 'text') return null;
  const text = textFor(content);
  const readOnly = whyReadOnly(bytes, content, encoding, text);
  return { encoding, text: text.slice(0, EDITABLE_BYTES), structured: isStructured(content), readOnly };
}

export function encodeValue(text: string, encoding: string, before: Bytes): Bytes {
  const bytes = encode(contentFor(text, decode(before, encoding).content), encoding, before);
  if (bytes !== undefined) return bytes;
  throw new KeyrowError('invalid', msg('keys.editDoesNotFitTypes', { encoding }));
}
