import { compareNumber, isNumber, LosslessNumber } from 'lossless-json';
import { type Bytes, textOf, toArray } from '../../shared/bytes.ts';
import type { Value } from './codec.ts';

export const isScalar = (value: Value): boolean => !(value instanceof Map || Array.isArray(value));

export const integer = (number: number | bigint): LosslessNumber => new LosslessNumber(String(number));

/** JSON has no number for NaN and the infinities, so those become text. */
export const double = (number: number): Value =>
  Number.isFinite(number) ? new LosslessNumber(String(number)) : String(number);

/** A 32-bit float in the fewest digits that name it: 3.14, not 3.140000104904175. */
export function float(number: number): Value {
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(number.toPrecision(digits));
    if (Math.fround(short) === number) return double(short);
  }
  return double(Number(number.toPrecision(9)));
}

export const textOrBinary = (bytes: Bytes): Value => textOf(bytes) ?? toArray(bytes);

/** The integer that `value` spells, if it fits in so many signed bits. */
export function signedOf(value: Value, bits: number): bigint | undefined {
  if (!(value instanceof LosslessNumber) || !/^-?\d{1,40}$/.test(value.value)) return undefined;
  const number = BigInt(value.value);
  return BigInt.asIntN(bits, number) === number ? number : undefined;
}

/** `value` as the same kind of scalar as `old`, where it spells one: the text `42` in place of a number is 42. */
export function scalarLike(value: Value, old: Value | undefined): Value {
  if (typeof old === 'string' && (value instanceof LosslessNumber || typeof value === 'boolean')) return String(value);
  if (typeof value !== 'string') return value;
  if (old instanceof LosslessNumber && isNumber(value)) return new LosslessNumber(value);
  if (typeof old === 'boolean' && /^(?:true|false)$/.test(value)) return value === 'true';
  if (old instanceof Uint8Array) return new TextEncoder().encode(value);
  return value;
}

export const sameNumber = (left: Value, right: Value): boolean =>
  left instanceof LosslessNumber && right instanceof LosslessNumber && compareNumber(left.value, right.value) === 0;
