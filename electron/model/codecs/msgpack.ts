import { type Bytes, toArray } from '../../../shared/bytes.ts';
import { msg } from '../../../shared/messages/message.ts';
import { ByteReader } from './byte-reader.ts';
import { checkDepth, type Value } from './codec.ts';
import { memberName } from './objects.ts';
import { double, float, integer, textOrBinary } from './scalars.ts';
import { isoInstant } from './times.ts';

export const MSGPACK = 'MessagePack';
const TIMESTAMP = -1;

/**
 * The reference decoder allocates whatever length a header claims, at any depth, and loses member order and
 * microseconds; so reading is done here and only writing is left to it.
 */
export function readMsgpack(bytes: Bytes): Value {
  const reader = new ByteReader(bytes, MSGPACK);
  return reader.finish(readValue(reader, 0));
}

/** Reads the header of a map or an array, if one comes next. */
export function readContainer(reader: ByteReader): { map: boolean; size: number } | undefined {
  const tag = reader.peek();
  const small = tag >= 0x80 && tag <= 0x9f;
  if (!small && (tag < 0xdc || tag > 0xdf)) return undefined;
  reader.at++;
  return small ? { map: tag < 0x90, size: tag & 15 } : { map: tag >= 0xde, size: reader.unsigned(tag & 1 ? 4 : 2) };
}

export function readValue(reader: ByteReader, depth: number): Value {
  reader.countItem();
  const container = readContainer(reader);
  if (!container) return readScalar(reader);
  checkDepth(depth + 1);
  const items: Value[] = [];
  const members = new Map<string, Value>();
  for (let left = container.size; left > 0; left--) {
    if (container.map) members.set(memberName(readScalar(reader)), readValue(reader, depth + 1));
    else items.push(readValue(reader, depth + 1));
  }
  return container.map ? members : items;
}

/** Lua and JavaScript write a large integer as a float that holds it exactly, so all of its digits count. */
const wholeOr = (fraction: (number: number) => Value, number: number): Value =>
  Number.isInteger(number) && number !== 0 && Math.abs(number) < 2 ** 63 ? integer(BigInt(number)) : fraction(number);

function readScalar(reader: ByteReader): Value {
  const tag = reader.byte();
  const between = (first: number, last: number) => tag >= first && tag <= last;
  const sized = (first: number) => reader.unsigned(1 << (tag - first));
  if (tag < 0x80) return integer(tag);
  if (tag >= 0xe0) return integer(tag - 256);
  if (between(0xa0, 0xbf)) return textOrBinary(reader.take(tag & 31));
  if (between(0xd9, 0xdb)) return textOrBinary(reader.take(sized(0xd9)));
  if (tag === 0xc0) return null;
  if (between(0xc2, 0xc3)) return tag === 0xc3;
  if (between(0xc4, 0xc6)) return toArray(reader.take(sized(0xc4)));
  if (between(0xc7, 0xc9)) return readExtension(reader, sized(0xc7));
  if (tag === 0xca) return wholeOr(float, reader.view(4).getFloat32(0));
  if (tag === 0xcb) return wholeOr(double, reader.view(8).getFloat64(0));
  if (between(0xcc, 0xce)) return integer(sized(0xcc));
  if (tag === 0xcf) return integer(BigInt.asUintN(64, reader.long()));
  if (between(0xd0, 0xd2)) return integer(reader.signed(1 << (tag - 0xd0)));
  if (tag === 0xd3) return integer(reader.long());
  if (between(0xd4, 0xd8)) return readExtension(reader, 1 << (tag - 0xd4));
  return reader.fail(msg('codecs.unexpectedDataAtByte', { at: reader.at - 1 }));
}

function readExtension(reader: ByteReader, length: number): Value {
  const type = reader.signed(1);
  if (type !== TIMESTAMP) return reader.fail(msg('codecs.extensionTypeKnownOnlyApplication', { type }));
  if (length === 4) return isoInstant(reader.unsigned(4), 0);
  if (length === 8) {
    const both = BigInt.asUintN(64, reader.long());
    return isoInstant(Number(BigInt.asUintN(34, both)), Number(both >> 34n));
  }
  if (length !== 12) reader.fail(msg('codecs.timestampHasBytes', { length }));
  const nanos = reader.unsigned(4);
  return isoInstant(Number(reader.long()), nanos);
}
