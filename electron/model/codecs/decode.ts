import { type Bytes, textOf } from '../../../shared/bytes.ts';
import { msg } from '../../../shared/messages/message.ts';
import { type CompressionName, isCompression, type SerializerName } from '../../../shared/settings/encoding.ts';
import { chainOf, SERIALIZER } from './chain.ts';
import { attempt, checkSize, type Decoded, DecodeError, LimitError } from './codec.ts';
import { expand, hasHeader } from './compression/index.ts';
import { isFastjson } from './fastjson.ts';
import { JAVA_HEADER } from './java/stream.ts';
import { opaqueReason } from './objects.ts';
import { IGBINARY_HEADER } from './php/igbinary.ts';
import { isPickle } from './pickle/machine.ts';
import { isRuby } from './ruby/rails.ts';

const MAX_LAYERS = 4;
const PHP_HEADER = /^(?:a:\d+:\{|O:\d+:")/;
/** Django, Laravel and Rails store numbers bare, beside their serialized values, so that Redis can increment them. */
const BARE_NUMBER = /^-?\d+(?:\.\d+)?$/;
const BESIDE_BARE_NUMBERS = new Set<SerializerName>(['php', 'igbinary', 'pickle', 'marshal']);
/** Text can begin as these do ("x^2", "a:1:{", "Set["), so for text they are certain only once they have decoded. */
const LIKE_TEXT = new Set(['zlib', 'php', 'fastjson2']);
/** In the order in which they are tried: the more a format checks, the earlier. */
const HEADERLESS_COMPRESSIONS: CompressionName[] = ['lz4', 'snappy', 'go-redis', 'lzf', 'brotli'];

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
    case '\xff':
      return hasHeader(bytes, 'snappy') ? 'snappy' : undefined;
    case '\0':
    case '\x01':
    case '\x04':
      if (hasHeader(bytes, 'lz4')) return 'lz4';
      return isRuby(bytes) ? 'marshal' : bytes.startsWith(IGBINARY_HEADER) && bytes.length > 4 ? 'igbinary' : undefined;
    case '\x80':
    case '!':
      return isPickle(bytes) ? 'pickle' : undefined;
    case '{':
    case '[':
    case 'S':
    case 'T':
      return isFastjson(bytes) ? 'fastjson2' : isPickle(bytes) ? 'pickle' : undefined;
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
  if (layers > MAX_LAYERS) throw new LimitError(msg('codecs.tooManyCompressions', { maxLayers: MAX_LAYERS }));
  let expanded: Bytes;
  try {
    if (!isCompression(name)) return deserialize(bytes, name);
    expanded = expand(bytes, name);
  } catch (error) {
    const chance = LIKE_TEXT.has(name) && !(error instanceof LimitError) && textOf(bytes) !== undefined;
    if (chance && error instanceof DecodeError) return otherwise(bytes);
    throw error;
  }
  return inside(name, detect(expanded, otherwise, layers + 1));
}

function follow(bytes: Bytes, [name, ...rest]: CompressionName[], inner?: SerializerName | 'text'): Decoded {
  if (name) {
    // go-redis/cache stores a string as it is.
    if (name === 'go-redis' && isReadable(bytes)) return plain(bytes);
    const expanded = () => inside(name, follow(expand(bytes, name), rest, inner));
    if (!inner || inner === 'text' || name === 'brotli' || name === 'go-redis' || hasHeader(bytes, name))
      return expanded();
    // Cache libraries compress only above some size. The serializer inside still refuses anything foreign.
    return (HEADERLESS_COMPRESSIONS.includes(name) ? attempt(expanded) : undefined) ?? follow(bytes, rest, inner);
  }
  if (!inner) return detect(bytes, plain);
  if (inner === 'text' || (BESIDE_BARE_NUMBERS.has(inner) && BARE_NUMBER.test(bytes))) return plain(bytes);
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

/** Chance bytes often pass for a compression without a header, so it counts only if something sensible is inside. */
function compressed(bytes: Bytes, name: CompressionName): Decoded | undefined {
  const inner = attempt(() => {
    const expanded = expand(bytes, name);
    // One byte counts only as a small number that is not negative, such as a count.
    if (name === 'go-redis')
      return expanded.length > 1 || expanded < '\x80' ? deserialize(expanded, 'msgpack') : undefined;
    const found = detect(expanded, (rest) => headerless(rest) ?? plain(rest));
    return found.encoding !== 'text' || (expanded && isReadable(expanded)) ? found : undefined;
  });
  return inner && inside(name, inner);
}

function likely(bytes: Bytes): Decoded {
  let found = headerless(bytes);
  if (!isReadable(bytes)) for (const name of HEADERLESS_COMPRESSIONS) found ??= compressed(bytes, name);
  return found ?? plain(bytes);
}

/** Like `decode`, but also tries the formats that have no header. It may be wrong, and never throws. */
export const guess = (bytes: Bytes): Decoded => attempt(() => detect(bytes, likely)) ?? likely(bytes);
