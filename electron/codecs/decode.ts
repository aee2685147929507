import { type Bytes, textOf } from '../../shared/bytes.ts';
import { type CompressionName, isCompression, type SerializerName } from '../../shared/settings/encoding.ts';
import { chainOf, SERIALIZER } from './chain.ts';
import { attempt, checkSize, type Decoded, DecodeError, LimitError } from './codec.ts';
import { expand, hasHeader } from './compression.ts';
import { JAVA_HEADER } from './java/stream.ts';
import { opaqueReason } from './objects.ts';

const MAX_LAYERS = 4;
const PHP_HEADER = /^(?:a:\d+:\{|O:\d+:")/;
/** Django and Laravel store numbers bare, beside their serialized values, so that Redis can increment them. */
const BARE_NUMBER = /^-?\d+(?:\.\d+)?$/;

const plain = (bytes: Bytes): Decoded => ({ content: { kind: 'bytes', bytes }, encoding: 'text' });

const inside = (name: CompressionName, { content, encoding }: Decoded): Decoded => ({
  content,
  encoding: encoding === 'text' ? name : `${name}+${encoding}`,
});

function deserialize(bytes: Bytes, name: SerializerName): Decoded {
  checkSize(bytes);
  const value = SERIALIZER[name].read(bytes);
  const reason = opaqueReason(value);
  if (reason) throw new DecodeError(reason);
  return { content: { kind: 'value', value }, encoding: name };
}

/** The format that the first bytes announce. Plain text leaves after a look at one or two. */
function announced(bytes: Bytes): CompressionName | SerializerName | undefined {
  switch (bytes[0]) {
    case '\xac':
      return bytes.startsWith(JAVA_HEADER) ? 'java' : undefined;
    case '\x1f':
      return hasHeader(bytes, 'gzip') ? 'gzip' : undefined;
    case '(':
      return hasHeader(bytes, 'zstd') ? 'zstd' : undefined;
    case 'x':
      return hasHeader(bytes, 'zlib') ? 'zlib' : undefined;
    case '\x80':
      return bytes.charCodeAt(1) >= 2 && bytes.charCodeAt(1) <= 5 && bytes.endsWith('.') ? 'pickle' : undefined;
    case 'a':
    case 'O':
      return bytes[1] === ':' && PHP_HEADER.test(bytes) ? 'php' : undefined;
    default:
      return undefined;
  }
}

export const announcesFormat = (bytes: Bytes): boolean => announced(bytes) !== undefined;

function detect(bytes: Bytes, otherwise: (bytes: Bytes) => Decoded, layers = 0): Decoded {
  const name = announced(bytes);
  if (!name) return otherwise(bytes);
  if (layers > MAX_LAYERS) throw new LimitError(`Compressed more than ${MAX_LAYERS} times`);
  let expanded: Bytes;
  try {
    if (!isCompression(name)) return deserialize(bytes, name);
    expanded = expand(bytes, name);
  } catch (error) {
    // Text can begin as these two do ("x^2", "a:1:{"), so for text they are certain only once they have decoded.
    const chance = (name === 'zlib' || name === 'php') && !(error instanceof LimitError) && textOf(bytes) !== undefined;
    if (chance && error instanceof DecodeError) return otherwise(bytes);
    throw error;
  }
  return inside(name, detect(expanded, otherwise, layers + 1));
}

function follow(bytes: Bytes, [name, ...rest]: CompressionName[], inner?: SerializerName | 'text'): Decoded {
  if (name) {
    // Cache libraries compress only above some size. The serializer inside still refuses anything foreign.
    const spared = inner && inner !== 'text' && name !== 'brotli' && !hasHeader(bytes, name);
    return spared ? follow(bytes, rest, inner) : inside(name, follow(expand(bytes, name), rest, inner));
  }
  if (!inner) return detect(bytes, plain);
  if (inner === 'text' || ((inner === 'php' || inner === 'pickle') && BARE_NUMBER.test(bytes))) return plain(bytes);
  // Spring Cache stores its placeholder for null in Java's form, whichever serializer the cache has.
  return deserialize(bytes, bytes.startsWith(JAVA_HEADER) && bytes.includes('NullValue') ? 'java' : inner);
}

/**
 * Takes `encoding` off, or without one whatever a header makes certain. Runs no code from the data, and is bounded in
 * size and depth. Throws `DecodeError`.
 */
export function decode(bytes: Bytes, encoding?: string): Decoded {
  if (encoding === undefined) return detect(bytes, plain);
  const { compressions, inner } = chainOf(encoding);
  return follow(bytes, compressions, inner);
}

/** Formats without a header, tried only on bytes that make no sense as text. */
function headerless(bytes: Bytes): Decoded | undefined {
  if (/^(?:[sidbE]:.*|N);$/s.test(bytes)) return attempt(() => deserialize(bytes, 'php'));
  // Any one byte is valid MessagePack, and so says nothing.
  if (bytes.length < 2 || isReadable(bytes)) return undefined;
  return attempt(() => deserialize(bytes, 'msgpack')) ?? attempt(() => deserialize(bytes, 'kryo'));
}

export function isReadable(bytes: Bytes): boolean {
  const text = textOf(bytes);
  return text !== undefined && !/[^\P{Cc}\t\n\r]/u.test(text);
}

function likely(bytes: Bytes): Decoded {
  const found = headerless(bytes);
  if (found || isReadable(bytes)) return found ?? plain(bytes);
  const expanded = attempt(() => expand(bytes, 'brotli'));
  if (!expanded) return plain(bytes);
  // Chance bytes often pass for Brotli, so it counts only if something sensible is inside.
  const inner = attempt(() => detect(expanded, (rest) => headerless(rest) ?? plain(rest)));
  return inner && (inner.encoding !== 'text' || isReadable(expanded)) ? inside('brotli', inner) : plain(bytes);
}

/** Like `decode`, but also tries the formats that have no header. It may be wrong, and never throws. */
export const guess = (bytes: Bytes): Decoded => attempt(() => detect(bytes, likely)) ?? plain(bytes);
