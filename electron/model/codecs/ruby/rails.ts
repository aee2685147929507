import { type Bytes, fromArray } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { ByteReader } from '../byte-reader.ts';
import type { Value } from '../codec.ts';
import { expand, hasHeader } from '../compression/index.ts';
import { textOrBinary } from '../scalars.ts';
import { MARSHAL_HEADER, readMarshal } from './marshal.ts';

const SIGNATURE = '\x00\x11';
const [OBJECT, LAST_STRING, COMPRESSED] = [1, 4, 0x80];

/** Since Rails 7.1: a type, the expiry, a version, and then a string as it is or anything else marshalled. */
function readEntry(bytes: Bytes): Value {
  const entry = new ByteReader(bytes, msg('codecs.railsCacheEntry'));
  entry.expect(SIGNATURE);
  const type = entry.byte();
  entry.take(8);
  entry.take(Math.max(0, entry.view(4, true).getInt32(0)));
  const rest = bytes.slice(entry.at) as Bytes;
  const payload = type & COMPRESSED ? expand(rest, 'zlib') : rest;
  return (type & ~COMPRESSED) === OBJECT ? readMarshal(payload) : textOrBinary(payload);
}

function isEntry(bytes: Bytes): boolean {
  const type = bytes.charCodeAt(2) & ~COMPRESSED;
  return bytes.startsWith(SIGNATURE) && type >= OBJECT && type <= LAST_STRING;
}

/** Rails 7.0: a byte that says whether it is compressed, then the list of value, expiry and version. */
function readList(bytes: Bytes): Value {
  const rest = bytes.slice(1) as Bytes;
  const list = readMarshal(bytes[0] === '\0' ? rest : expand(rest, 'zlib'));
  return Array.isArray(list) ? (list[0] ?? null) : list;
}

const isList = (bytes: Bytes): boolean =>
  bytes.startsWith(`\0${MARSHAL_HEADER}[`) || (bytes[0] === '\x01' && hasHeader(bytes.slice(1) as Bytes, 'zlib'));

/** Up to Rails 6.1: an `Entry` object, whose value may be marshalled again and compressed. */
function insideObject(entry: Value): Value {
  if (!(entry instanceof Map) || entry.get('@class') !== 'ActiveSupport::Cache::Entry') return entry;
  const value = entry.get('value') ?? null;
  const isCompressed = entry.get('compressed') === true && value instanceof Uint8Array;
  return isCompressed ? readMarshal(expand(fromArray(value), 'zlib')) : value;
}

export const isRuby = (bytes: Bytes): boolean => bytes.startsWith(MARSHAL_HEADER) || isEntry(bytes) || isList(bytes);

/** A marshalled value, bare or in one of Rails's cache entries. */
export function readRuby(bytes: Bytes): Value {
  if (isEntry(bytes)) return readEntry(bytes);
  return isList(bytes) ? readList(bytes) : insideObject(readMarshal(bytes));
}
