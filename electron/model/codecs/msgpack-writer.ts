import { ExtData, encode, encodeTimeSpecToTimestamp } from '@msgpack/msgpack';
import { LosslessNumber } from 'lossless-json';
import { type Bytes, fromArray } from '../../../shared/bytes.ts';
import { ByteReader, bigEndian } from './byte-reader.ts';
import { attempt, type Value } from './codec.ts';
import { stringifyJson } from './json.ts';
import { MSGPACK, readContainer, readMsgpack, readValue } from './msgpack.ts';
import { memberName } from './objects.ts';
import { isScalar, sameNumber, scalarLike, signedOf } from './scalars.ts';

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
