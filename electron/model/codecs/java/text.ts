import { type Bytes, isAscii } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { ByteReader } from '../byte-reader.ts';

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
