import { ExtData, encode, encodeTimeSpecToTimestamp } from '@msgpack/msgpack';
import { LosslessNumber } from 'lossless-json';
import { type Bytes, fromArray, toArray } from '../../../shared/bytes.ts';
import { msg } from '../../../shared/messages/message.ts';
import { ByteReader, bigEndian } from './byte-reader.ts';
import { attempt, checkDepth, type Value } from './codec.ts';
import { stringifyJson } from './json.ts';
import { memberName } from './objects.ts';
import { double, float, integer, isScalar, sameNumber, scalarLike, signedOf, textOrBinary } from './scalars.ts';
import { isoInstant } from './times.ts';

const MSGPACK = 'MessagePack';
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
function readContainer(reader: ByteReader): { map: boolean; size: number } | undefined {
  const tag = reader.peek();
  const small = tag >= 0x80 && tag <= 0x9f;
  if (!small && (tag < 0xdc || tag > 0xdf)) return undefined;
  reader.at++;
  return small ? { map: tag < 0x90, size: tag & 15 } : { map: tag >= 0xde, size: reader.unsigned(tag & 1 ? 4 : 2) };
}

function readValue(reader: ByteReader, depth: number): Value {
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
  if (type !== TIMESTAMP) return reader.fail(msg('codecs.unknownExtension', { type }));
  if (length === 4) return isoInstant(reader.unsigned(4), 0);
  if (length === 8) {
    const both = BigInt.asUintN(64, reader.long());
    return isoInstant(Number(BigInt.asUintN(34, both)), Number(both >> 34n));
  }
  if (length !== 12) reader.fail(msg('codecs.badTimestampLength', { length }));
  const nanos = reader.unsigned(4);
  return isoInstant(Number(reader.long()), nanos);
}

const INSTANT = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d)$/;

/** Whatever did not change keeps the bytes that it has in `like`; a changed float, binary or timestamp stays one. */
export function writeMsgpack(value: Value, like?: Bytes): Bytes | undefined {
  const old = like === undefined ? undefined : attempt(() => readMsgpack(like));
  if (like === undefined || old === undefined) return write(value);
  // A key or a lone value arrives as text whatever it stands for; inside a structure the caller has chosen the kind.
  return write(isScalar(value) ? scalarLike(value, old) : value, like);
}

function write(value: Value, like?: Bytes): Bytes | undefined {
  if (!(value instanceof Map || Array.isArray(value))) return writeScalar(value, like);
  const old = partsOf(like);
  const parts =
    value instanceof Map
      ? [...value].flatMap(([name, item]) => [old.get(name)?.key ?? write(name), write(item, old.get(name)?.value)])
      : value.map((item, index) => write(item, (old.get(index) ?? old.get(0))?.value));
  if (parts.includes(undefined)) return undefined;
  const [size, small, large] = value instanceof Map ? [value.size, 0x80, 0xde] : [value.length, 0x90, 0xdc];
  const wide = size > 0xffff;
  const header =
    size < 16 ? bigEndian(small + size, 1) : bigEndian(large + Number(wide), 1) + bigEndian(size, wide ? 4 : 2);
  return (header + parts.join('')) as Bytes;
}

/** The bytes of each member or item of a container. */
function partsOf(bytes: Bytes | undefined): Map<string | number, { key?: Bytes; value: Bytes }> {
  const parts: ReturnType<typeof partsOf> = new Map();
  if (bytes === undefined) return parts;
  const reader = new ByteReader(bytes, MSGPACK);
  const next = () => {
    const start = reader.at;
    readValue(reader, 0);
    return bytes.slice(start, reader.at) as Bytes;
  };
  const { map, size } = readContainer(reader) ?? { map: false, size: 0 };
  for (let index = 0; index < size; index++) {
    const key = map ? next() : undefined;
    parts.set(key === undefined ? index : memberName(readMsgpack(key)), { key, value: next() });
  }
  return parts;
}

function writeScalar(value: Value, like?: Bytes): Bytes | undefined {
  const old = like === undefined ? undefined : readMsgpack(like);
  if (old !== undefined && stringifyJson(old) === stringifyJson(value)) return like;
  const tag = like?.charCodeAt(0);
  if (value instanceof LosslessNumber) return writeNumber(value, tag);
  if (typeof value !== 'string') return fromArray(encode(value));
  if (old instanceof Uint8Array) {
    // The viewer and documents spell binary data as base64.
    const binary = Buffer.from(value, 'base64');
    return binary.toString('base64') === value ? fromArray(encode(binary)) : undefined;
  }
  if (tag !== 0xd6 && tag !== 0xd7 && tag !== 0xc7) return fromArray(encode(value));
  const [, clock, fraction = '', offset] = INSTANT.exec(value) ?? [];
  const sec = Date.parse(`${clock}${offset}`) / 1000;
  if (Number.isNaN(sec)) return undefined;
  return fromArray(encode(new ExtData(-1, encodeTimeSpecToTimestamp({ sec, nsec: Number(fraction.padEnd(9, '0')) }))));
}

function writeNumber(value: LosslessNumber, tag: number | undefined): Bytes | undefined {
  const whole = tag === 0xca || tag === 0xcb ? undefined : signedOf(value, 65);
  const number = Number(value.value);
  const bytes = fromArray(
    whole !== undefined && !Number.isSafeInteger(number)
      ? encode(whole, { useBigInt64: true })
      : encode(number, { forceIntegerToFloat: whole === undefined, forceFloat32: tag === 0xca }),
  );
  return sameNumber(readMsgpack(bytes), value) ? bytes : undefined;
}
