import { DateTime, IANAZone } from 'luxon';
import { msg } from '../../../shared/messages/message.ts';
import { DecodeError } from './codec.ts';

const pad = (number: number, width = 2): string => String(number).padStart(width, '0');

/** In groups of three digits, as Java prints them, so that the precision shows. */
const fraction = (nanos: number): string => (nanos ? `.${pad(nanos, 9).replace(/(?:000)+$/, '')}` : '');

export const isoDate = (year: number, month: number, day: number): string =>
  `${pad(year, 4)}-${pad(month)}-${pad(day)}`;

export const isoTime = (hour: number, minute: number, second: number, nanos: number): string =>
  `${pad(hour)}:${pad(minute)}:${pad(second)}${fraction(nanos)}`;

export function isoOffset(seconds: number): string {
  if (seconds === 0) return 'Z';
  const size = Math.abs(seconds);
  const clock = isoTime(Math.floor(size / 3600), Math.floor(size / 60) % 60, size % 60, 0);
  return (seconds < 0 ? '-' : '+') + clock.replace(/:00$/, '');
}

export function isoInstant(seconds: number, nanos: number): string {
  const date = new Date(seconds * 1000);
  if (Number.isNaN(date.getTime()) || nanos < 0 || nanos > 999_999_999)
    throw new DecodeError(msg('codecs.timeOutOfRange'));
  return `${date.toISOString().slice(0, -5)}${fraction(nanos)}Z`;
}

/** A duration as MySQL spells a `TIME`: hours go past 24, and a sign goes before the whole. */
export function clockDuration(totalNanos: bigint): string {
  const size = totalNanos < 0n ? -totalNanos : totalNanos;
  const seconds = Number(size / 1_000_000_000n);
  const nanos = Number(size % 1_000_000_000n);
  const clock = isoTime(Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60, nanos);
  return totalNanos < 0n ? `-${clock}` : clock;
}

/** A wall-clock time with the offset that a named zone had then; `later` picks the second of a repeated hour. */
export function isoInZone(local: string, zone: string, later = false): string | undefined {
  if (!IANAZone.isValidZone(zone)) return undefined;
  const time = DateTime.fromISO(local, { zone });
  const meant = time.isValid ? time.getPossibleOffsets().at(later ? -1 : 0) : undefined;
  return meant && local + isoOffset(Math.round(meant.offset * 60));
}

/** What looking a zone up costs, in items. */
export const ZONE_WEIGHT = 100;
