import { type Bytes, fromArray } from '../../../../shared/bytes.ts';
import { bigEndian } from '../byte-reader.ts';
import { attempt, type Value } from '../codec.ts';
import { scalarLike, signedOf } from '../scalars.ts';
import { decimalParts, magnitudeBytes, primitiveBytes, writeUnits } from './primitives.ts';
import { JAVA_HEADER, readJava } from './stream.ts';

const NUMBER_CLASS = 'r\x00\x10java.lang.Number\x86\xac\x95\x1d\x0b\x94\xe0\x8b\x02\x00\x00xp';
const ZERO_LONG = `${JAVA_HEADER}sr\x00\x0ejava.lang.Long;\x8b\xe4\x90\xcc\x8f#\xdf\x02\x00\x01J\x00\x05valuex${NUMBER_CLASS}${'\0'.repeat(8)}`;
const BYTE_ARRAY = 'ur\x00\x02[B\xac\xf3\x17\xf8\x06\x08T\xe0\x02\x00\x00xp';
const BOXED = /^sr..java\.lang\.[A-Z][a-z]+.{11}([BCDFIJSZ])..value/s;

function writeString(text: string): string {
  const bytes = writeUnits(text).replaceAll('\0', '\xc0\x80');
  return (bytes.length > 0xffff ? `|${bigEndian(bytes.length, 8)}` : `t${bigEndian(bytes.length, 2)}`) + bytes;
}

/** Keeps the class descriptions of `old`, a BigDecimal or BigInteger, and replaces the numbers between them. */
function writeBig(value: Value, old: string, scaled: boolean): string | undefined {
  const parts = decimalParts(value);
  const scaleAt = old.indexOf(NUMBER_CLASS) + NUMBER_CLASS.length;
  const signAt = old.indexOf(BYTE_ARRAY) - 4;
  if (!parts || signAt < scaleAt || (parts.scale && !scaled)) return undefined;
  const { unscaled, scale } = parts;
  const magnitude = magnitudeBytes(unscaled < 0n ? -unscaled : unscaled);
  const head = scaled
    ? old.slice(0, scaleAt) + bigEndian(scale, 4) + old.slice(scaleAt + 4, signAt)
    : old.slice(0, signAt);
  const digits = bigEndian(Math.sign(Number(unscaled)), 4) + BYTE_ARRAY + bigEndian(magnitude.length, 4) + magnitude;
  return head + digits + (scaled ? 'xx' : 'x');
}

function writeLike(value: Value, old: string): string | undefined {
  if (/^[t|]/.test(old)) return typeof value === 'string' ? writeString(value) : undefined;
  if (old.startsWith(BYTE_ARRAY)) {
    return value instanceof Uint8Array ? BYTE_ARRAY + bigEndian(value.length, 4) + fromArray(value) : undefined;
  }
  const big = /^sr..java\.math\.Big(Decimal|Integer)/s.exec(old)?.[1];
  if (big) return writeBig(value, old, big === 'Decimal');
  const type = BOXED.exec(old)?.[1];
  const bytes = type && primitiveBytes(value, type);
  return bytes && old.slice(0, -bytes.length) + bytes;
}

/** Strings, byte arrays and numbers, of the class that `like` has; without it, a whole number is a `Long`. */
export function writeJava(value: Value, like?: Bytes): Bytes | undefined {
  const fallback = signedOf(value, 64) === undefined ? `${JAVA_HEADER}t\0\0` : ZERO_LONG;
  const model = like ?? (fallback as Bytes);
  const old = attempt(() => readJava(model));
  if (old === undefined) return undefined;
  const body = writeLike(like ? scalarLike(value, old) : value, model.slice(JAVA_HEADER.length));
  return body === undefined ? undefined : ((JAVA_HEADER + body) as Bytes);
}
