import { type Bytes, isAscii, toArray } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { ByteReader } from '../byte-reader.ts';
import { attempt, DecodeError, type Value } from '../codec.ts';
import { decimal, double, float, integer, scalarLike, signedOf } from '../scalars.ts';
import { decimalParts, magnitudeBytes, primitiveBytes, readUnit, writeUnits } from './primitives.ts';

/** The first byte, as Redisson's Kryo5Codec writes it: a class that Kryo registers itself, or one given by name. */
const TAG = {
  null: 0,
  named: 1,
  int: 2,
  string: 3,
  float: 4,
  boolean: 5,
  byte: 6,
  char: 7,
  short: 8,
  long: 9,
  double: 10,
};
const FIXED_WIDTH: Record<number, string> = {
  [TAG.float]: 'F',
  [TAG.boolean]: 'Z',
  [TAG.byte]: 'B',
  [TAG.char]: 'C',
  [TAG.short]: 'S',
  [TAG.double]: 'D',
};
const [BIG_DECIMAL, BIG_INTEGER] = ['java.math.BigDecimal', 'java.math.BigInteger'];

/** Seven bits a byte, lowest first. The ninth byte of a long gives all eight. */
function readVarint(reader: ByteReader): bigint {
  let number = 0n;
  for (let shift = 0n; shift < 56n; shift += 7n) {
    const byte = reader.byte();
    number |= BigInt(byte & 0x7f) << shift;
    if (byte < 0x80) return number;
  }
  return number | (BigInt(reader.byte()) << 56n);
}

function writeVarint(number: bigint): string {
  const bytes: number[] = [];
  let rest = number;
  for (; rest > 0x7fn && bytes.length < 8; rest >>= 7n) bytes.push(Number(rest & 0x7fn) | 0x80);
  return String.fromCharCode(...bytes, Number(rest));
}

function readZigzag(reader: ByteReader): bigint {
  const number = readVarint(reader);
  return (number >> 1n) ^ -(number & 1n);
}

const writeZigzag = (number: bigint): string => writeVarint((number << 1n) ^ (number >> 63n));

/** Short ASCII has the top bit set on its last byte. Anything else has it on a count of characters, plus one. */
function readString(reader: ByteReader): string | null {
  let text = '';
  if (reader.peek() < 0x80) {
    while (reader.peek() < 0x80)
      text += text.length < 1024 ? reader.take(1) : reader.fail(msg('codecs.unterminatedString'));
    return text + String.fromCharCode(reader.byte() & 0x7f);
  }
  const first = reader.byte();
  const count = (first & 0x3f) + (first & 0x40 ? Number(readVarint(reader)) * 64 : 0);
  reader.countItem(Math.min(count, reader.bytes.length) >> 4);
  while (text.length < count - 1) text += readUnit(reader);
  return count ? text : null;
}

function writeString(text: string): string {
  if (text.length > 1 && text.length <= 32 && isAscii(text)) {
    return text.slice(0, -1) + String.fromCharCode(text.charCodeAt(text.length - 1) | 0x80);
  }
  const count = text.length + 1;
  const more = count >> 6 ? writeVarint(BigInt(count >> 6)) : '';
  return String.fromCharCode(0x80 | (more ? 0x40 : 0) | (count & 0x3f)) + more + writeUnits(text);
}

function readNamed(reader: ByteReader): Value {
  reader.expect('\0');
  const type = readString(reader);
  if (type !== BIG_DECIMAL && type !== BIG_INTEGER) {
    throw new DecodeError(msg('codecs.kryoStoresNoFieldNames', { type }));
  }
  const unscaled = reader.bigInteger(toArray(reader.take(Number(readVarint(reader)) - 1)), true);
  return decimal(unscaled, type === BIG_DECIMAL ? Number(readZigzag(reader)) : 0);
}

function writeNamed(value: Value, type: string): string | undefined {
  const parts = decimalParts(value);
  if (!parts || (parts.scale && type === BIG_INTEGER)) return undefined;
  const { unscaled, scale } = parts;
  let length = 1;
  while (BigInt.asIntN(8 * length, unscaled) !== unscaled) length++;
  const digits = magnitudeBytes(BigInt.asUintN(8 * length, unscaled)).padStart(length, '\0');
  const number = writeVarint(BigInt(length + 1)) + digits + (type === BIG_DECIMAL ? writeZigzag(BigInt(scale)) : '');
  return `\0${writeString(type)}${number}`;
}

const READERS: Record<number, (reader: ByteReader) => Value> = {
  [TAG.null]: () => null,
  [TAG.named]: readNamed,
  [TAG.int]: (reader) => integer(readZigzag(reader)),
  [TAG.long]: (reader) => integer(readZigzag(reader)),
  [TAG.string]: readString,
  [TAG.float]: (reader) => float(reader.view(4, true).getFloat32(0)),
  [TAG.double]: (reader) => double(reader.view(8, true).getFloat64(0)),
  [TAG.boolean]: (reader) => reader.byte() === 1,
  [TAG.byte]: (reader) => integer(reader.signed(1)),
  [TAG.short]: (reader) => integer(reader.view(2, true).getInt16(0)),
  [TAG.char]: (reader) => String.fromCharCode(reader.view(2, true).getUint16(0)),
};

export function readKryo(bytes: Bytes): Value {
  const reader = new ByteReader(bytes, 'Kryo');
  const read = READERS[reader.byte()] ?? reader.fail(msg('codecs.neitherStringNorNumber'));
  return reader.finish(read(reader));
}

function writeBody(value: Value, tag: number, like?: Bytes): string | undefined {
  if (tag === TAG.string) return typeof value === 'string' ? writeString(value) : undefined;
  if (tag === TAG.named) return writeNamed(value, like?.includes('BigDecima') ? BIG_DECIMAL : BIG_INTEGER);
  if (tag === TAG.int || tag === TAG.long) {
    const whole = signedOf(value, tag === TAG.int ? 32 : 64);
    return whole === undefined ? undefined : writeZigzag(whole);
  }
  const type = FIXED_WIDTH[tag];
  return type && primitiveBytes(value, type)?.split('').reverse().join('');
}

/** Strings and numbers, of the class that `like` has; without it, a whole number is a `Long`. */
export function writeKryo(value: Value, like?: Bytes): Bytes | undefined {
  const old = like === undefined ? null : attempt(() => readKryo(like));
  if (old === undefined) return undefined;
  const tag = like?.charCodeAt(0) ?? (typeof value === 'string' ? TAG.string : TAG.long);
  const body = writeBody(scalarLike(value, old), tag, like);
  return body === undefined ? undefined : ((String.fromCharCode(tag) + body) as Bytes);
}
