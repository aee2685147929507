import { exists, getKeyIndexes } from '@ioredis/commands';
import { itemAt } from '../../../shared/batches.ts';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import type { Argument } from './store.ts';

export const SLOT_COUNT = 16384;

const CRC16 = Uint16Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 8;
  for (let bit = 0; bit < 8; bit++) crc = crc & 0x8000 ? (crc << 1) ^ 0x1021 : crc << 1;
  return crc;
});

/** A command's first key. `guess` is its place among the arguments of a command that Redis does not publish. */
export function keyOf([name, ...args]: readonly Argument[], guess?: number): Bytes | undefined {
  const known = `${name}`.toLowerCase();
  const at = exists(known) ? getKeyIndexes(known, args)[0] : guess;
  return at === undefined || args[at] === undefined ? undefined : (`${args[at]}` as Bytes);
}

/** A key's cluster slot. If it has a hash tag, a non-empty `{…}`, only that counts. */
export function slotOf(key: Bytes): number {
  const open = key.indexOf('{');
  const close = open < 0 ? -1 : key.indexOf('}', open);
  const [from, to] = close > open + 1 ? [open + 1, close] : [0, key.length];
  let crc = 0;
  for (let at = from; at < to; at++) crc = ((crc << 8) ^ (CRC16[(crc >> 8) ^ key.charCodeAt(at)] ?? 0)) & 0xffff;
  return crc % SLOT_COUNT;
}

const tags: number[] = [];

/** A hash tag that puts a key in the same cluster slot as `key`, whatever braces that holds. */
export function tagFor(key: Bytes): number {
  for (let tag = 0, found = tags.length; found < SLOT_COUNT; tag++) {
    const slot = slotOf(utf8(String(tag)));
    if (tags[slot] === undefined) found++;
    tags[slot] ??= tag;
  }
  return itemAt(tags, slotOf(key));
}
