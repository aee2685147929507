import { compareNumber, isNumber, LosslessNumber } from 'lossless-json';
import { type Bytes, textOf, toArray } from '../../../shared/bytes.ts';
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
  if (!(value instanceof LosslessNumber) || !/^-?\d{1,300}$/.test(value.value)) return undefined;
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

/** A decimal from its digits and the count of them that follow the point. */
export function decimal(unscaled: bigint, scale: number): LosslessNumber {
  if (scale === 0) return integer(unscaled);
  if (scale < 0 || scale > 100) return new LosslessNumber(`${unscaled}e${-scale}`);
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return new LosslessNumber(`${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`);
}

/** The number that `value` spells, if a float of so many bytes reads back as the same. */
export function floatOf(value: Value, length: 4 | 8): number | undefined {
  if (!(value instanceof LosslessNumber)) return undefined;
  const number = Number(value.value);
  return sameNumber(length === 4 ? float(Math.fround(number)) : double(number), value) ? number : undefined;
}

/** 32 hex digits as a UUID. */
export const withDashes = (hex: string): string => hex.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

export const uuidText = (bits: bigint): string => withDashes(BigInt.asUintN(128, bits).toString(16).padStart(32, '0'));
