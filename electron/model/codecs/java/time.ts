import type { ByteReader } from '../byte-reader.ts';
import type { Value } from '../codec.ts';
import { integer } from '../scalars.ts';
import { clockDuration, isoDate, isoInstant, isoOffset, isoTime } from '../times.ts';
import { readText } from './text.ts';

const date = (data: ByteReader) => isoDate(data.signed(4), data.byte(), data.byte());

/** Trailing zero parts are left out, and the last part that is written is inverted. */
function time(data: ByteReader): string {
  const parts: number[] = [];
  while (parts.length < 3) {
    const part = data.signed(1);
    parts.push(part < 0 ? ~part : part);
    if (part < 0) return isoTime(parts[0] ?? 0, parts[1] ?? 0, parts[2] ?? 0, 0);
  }
  return isoTime(parts[0] ?? 0, parts[1] ?? 0, parts[2] ?? 0, data.signed(4));
}

/** Quarter hours, or 127 and then seconds. */
function offset(data: ByteReader): string {
  const quarters = data.signed(1);
  return isoOffset(quarters === 127 ? data.signed(4) : quarters * 900);
}

const dateTime = (data: ByteReader) => `${date(data)}T${time(data)}`;
const offsetDateTime = (data: ByteReader) => dateTime(data) + offset(data);

/** By the type byte that `java.time.Ser` writes first. */
const READERS: Record<number, (data: ByteReader) => Value> = {
  1: (data) => clockDuration(data.long() * 1_000_000_000n + BigInt(data.signed(4))),
  2: (data) => isoInstant(Number(data.long()), data.signed(4)),
  3: date,
  4: time,
  5: dateTime,
  // A ZonedDateTime: the name of its zone follows, and adds nothing to the instant.
  6: offsetDateTime,
  7: (data) => readText(data),
  8: offset,
  9: (data) => time(data) + offset(data),
  10: offsetDateTime,
  11: (data) => integer(data.signed(4)),
  12: (data) => isoDate(data.signed(4), data.byte(), 1).slice(0, -3),
  13: (data) => `-${isoDate(0, data.byte(), data.byte()).slice(4)}`,
  14: (data) => `P${data.signed(4)}Y${data.signed(4)}M${data.signed(4)}D`,
};

export const readJavaTime = (data: ByteReader): Value | undefined => READERS[data.byte()]?.(data);
