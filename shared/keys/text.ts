import type { Bytes } from '../bytes.ts';

/** At most `length` bytes, and no part of a UTF-8 character, so that the start of a text is still text. */
export function startOf(bytes: Bytes, length: number): Bytes {
  if (bytes.length <= length) return bytes;
  let end = length;
  while (end > length - 3 && (bytes.charCodeAt(end) & 0xc0) === 0x80) end--;
  return bytes.slice(0, end) as Bytes;
}
