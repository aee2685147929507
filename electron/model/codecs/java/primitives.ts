import { LosslessNumber } from 'lossless-json';
import type { Bytes } from '../../../../shared/bytes.ts';
import { bigEndian, packed } from '../byte-reader.ts';
import type { Value } from '../codec.ts';
import { floatOf, signedOf } from '../scalars.ts';

const INTEGER_BYTES: Record<string, number> = { B: 1, S: 2, I: 4, J: 8 };

/** `value` in big-endian order as the primitive with this JVM type code, if that holds it exactly. */
export function primitiveBytes(value: Value, type: string): Bytes | undefined {
  const length = INTEGER_BYTES[type];
  if (length) {
    const whole = signedOf(value, 8 * length);
    return whole === undefined ? undefined : bigEndian(whole, length);
  }
  if (type === 'Z') return typeof value === 'boolean' ? bigEndian(Number(value), 1) : undefined;
  if (type === 'C')
    return typeof value === 'string' && value.length === 1 ? bigEndian(value.charCodeAt(0), 2) : undefined;
  const number = floatOf(value, type === 'F' ? 4 : 8);
  if (number === undefined) return undefined;
  return type === 'F'
    ? packed(4, (view) => view.setFloat32(0, number))
    : packed(8, (view) => view.setFloat64(0, number));
}

/** The digits of a number without an exponent, and how many of them follow the point. */
export function decimalParts(value: Value): { unscaled: bigint; scale: number } | undefined {
  const [, whole, fraction = ''] =
    (value instanceof LosslessNumber && /^(-?\d{1,100})(?:\.(\d{1,100}))?$/.exec(value.value)) || [];
  return whole === undefined ? undefined : { unscaled: BigInt(whole + fraction), scale: fraction.length };
}

/** The big-endian bytes of a number that is not negative; none for zero. */
export function magnitudeBytes(number: bigint): Bytes {
  const hex = number ? number.toString(16) : '';
  return Buffer.from(hex.length % 2 ? `0${hex}` : hex, 'hex').toString('latin1') as Bytes;
}
