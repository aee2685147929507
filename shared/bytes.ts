import { z } from 'zod';

declare const brand: unique symbol;

/**
 * Raw bytes, held one per character (0 to 255). Keys and values stay in this form until shown: it is lossless,
 * compares with `===`, works as a `Map` key and crosses JSON unchanged.
 */
export type Bytes = string & { readonly [brand]: true };

export const bytesSchema = z.custom<Bytes>((value) => typeof value === 'string' && !/[\u0100-\uffff]/.test(value));

const NOT_ASCII = /[\u0080-\uffff]/;
const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Most cells are so short that calling a regular expression costs more than looking. */
export function isAscii(text: string): boolean {
  if (text.length > 12) return !NOT_ASCII.test(text);
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) > 0x7f) return false;
  return true;
}

export function fromArray(array: Uint8Array): Bytes {
  let bytes = '';
  for (let at = 0; at < array.length; at += 8192) {
    bytes += Reflect.apply(String.fromCharCode, null, array.subarray(at, at + 8192));
  }
  return bytes as Bytes;
}

export function toArray(bytes: Bytes): Uint8Array<ArrayBuffer> {
  const array = new Uint8Array(bytes.length);
  for (let at = 0; at < bytes.length; at++) array[at] = bytes.charCodeAt(at);
  return array;
}

/** The UTF-8 bytes of `text`. */
export const utf8 = (text: string): Bytes => (isAscii(text) ? (text as Bytes) : fromArray(encoder.encode(text)));

/** The text that `bytes` spell in UTF-8, or undefined if they are not UTF-8. */
export function textOf(bytes: Bytes): string | undefined {
  if (isAscii(bytes)) return bytes;
  try {
    return decoder.decode(toArray(bytes));
  } catch {
    return undefined;
  }
}

export const joinBytes = (...parts: Bytes[]): Bytes => parts.join('') as Bytes;

const ESCAPES: Record<string, string> = {
  '\\': '\\\\',
  '"': '\\"',
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
  '\x07': '\\a',
  '\b': '\\b',
};
const UNESCAPES = new Map(Object.entries(ESCAPES).map(([byte, escaped]) => [escaped, byte]));

/** Printable ASCII, spelled as `redis-cli` spells bytes between its quotes. */
export const escapeBytes = (bytes: Bytes): string =>
  bytes.replace(/[^ -~]|["\\]/g, (byte) => ESCAPES[byte] ?? `\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}`);

/** The inverse of `escapeBytes`. Other text stands for its UTF-8 bytes. */
export const unescapeBytes = (escaped: string): Bytes =>
  utf8(escaped).replace(/\\x([\da-fA-F]{2})|\\./g, (sequence, hex?: string) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (UNESCAPES.get(sequence) ?? sequence),
  ) as Bytes;

/** For people: the text if the bytes are UTF-8, otherwise their escapes. */
export const showBytes = (bytes: Bytes): string => textOf(bytes) ?? escapeBytes(bytes);

/** At most `length` bytes, and no part of a UTF-8 character, so that the start of a text is still text. */
export function startOf(bytes: Bytes, length: number): Bytes {
  if (bytes.length <= length) return bytes;
  let end = length;
  while (end > length - 3 && (bytes.charCodeAt(end) & 0xc0) === 0x80) end--;
  return bytes.slice(0, end) as Bytes;
}
