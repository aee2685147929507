import { LosslessNumber } from 'lossless-json';
import { type Bytes, isAscii } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { type ByteReader, bigEndian, packed } from '../byte-reader.ts';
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

/** One UTF-16 unit in one to three bytes. Unlike UTF-8, the JVM's formats spell each half of an emoji by itself. */
export function readUnit(reader: ByteReader): string {
  const first = reader.byte();
  if (first < 0x80) return String.fromCharCode(first);
  const following = first >> 5 === 0b110 ? 1 : first >> 4 === 0b1110 ? 2 : reader.fail(msg('codecs.stringIsDamaged'));
  let unit = first & (0x3f >> following);
  for (let left = following; left > 0; left--) {
    const next = reader.byte();
    unit = next >> 6 === 0b10 ? (unit << 6) | (next & 0x3f) : reader.fail(msg('codecs.stringIsDamaged'));
  }
  return String.fromCharCode(unit);
}

/** Text that takes `length` bytes. */
export function readText(reader: ByteReader, length = reader.unsigned(2)): string {
  const bytes = reader.take(length);
  if (isAscii(bytes)) return bytes;
  const end = reader.at;
  let text = '';
  reader.countItem(length >> 4);
  for (reader.at -= length; reader.at < end; ) text += readUnit(reader);
  return reader.at === end ? text : reader.fail(msg('codecs.stringIsDamaged'));
}

export const writeUnits = (text: string): Bytes =>
  text.replace(/[\u0080-\uffff]/g, (character) => {
    const unit = character.charCodeAt(0);
    const last = 0x80 | (unit & 0x3f);
    return unit < 0x800
      ? String.fromCharCode(0xc0 | (unit >> 6), last)
      : String.fromCharCode(0xe0 | (unit >> 12), 0x80 | ((unit >> 6) & 0x3f), last);
  }) as Bytes;
