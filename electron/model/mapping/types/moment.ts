import { LosslessNumber } from 'lossless-json';
import type { Value } from '../../codecs/codec.ts';
import { listOf, scalarText } from '../held.ts';
import { parseDecimal, scaled, unscaledText, wholeDigits } from './decimal.ts';
import { readTimeText, type TimeText } from './time-texts.ts';

export const NANOS = 1_000_000_000n;

/** A point in time, with how it was spelled. */
export interface Moment {
  /** Since 1970: an instant if `offset` is known, otherwise a wall-clock reading. */
  nanos: bigint;
  /** Seconds ahead of UTC; zero for an epoch. */
  offset?: number;
  /** Its precision, as decimals of a second. */
  digits: number;
  form:
    | { kind: 'epoch'; unitDigits: number; quoted: boolean }
    | { kind: 'list'; hasTime: boolean }
    | { kind: 'language'; like: TimeText }
    | { kind: 'dotnet' }
    | { kind: 'text'; separator?: string; zoneText?: string; region?: string };
}

const TEXT =
  /^(\d{4})-(\d\d)-(\d\d)(?:([T ])(\d\d):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?( ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?))?(\[[\w/+-]+\])?)?$/;
/** An epoch, whatever offset follows it. */
const DOTNET = /^\/Date\((-?\d+)(?:[+-]\d{4})?\)\/$/;
const MAX_EPOCH_DIGITS = 18;
/** Years 1 to 9999, with room for any zone. */
const [EARLIEST, LATEST] = [-62_135_700_000n * NANOS, 253_402_400_000n * NANOS];

export function secondsOf(nanos: bigint): number {
  const cut = nanos / NANOS;
  return Number(nanos < 0n && cut * NANOS !== nanos ? cut - 1n : cut);
}

export const plusSeconds = (nanos: bigint, seconds: number): bigint => nanos + BigInt(seconds) * NANOS;
export const fractionOf = (nanos: bigint): bigint => plusSeconds(nanos, -secondsOf(nanos));
export const unitOf = (digits: number): bigint => 10n ** BigInt(9 - digits);
const cutTo = (nanos: bigint, digits: number): bigint => nanos - (fractionOf(nanos) % unitOf(digits));

/** Whether two times agree at the coarser of their precisions, the finer being cut or rounded. */
export function agree(a: bigint, aDigits: number, b: bigint, bDigits: number): boolean {
  if (a === b) return true;
  const [coarse, digits, fine] = aDigits <= bDigits ? [a, aDigits, b] : [b, bDigits, a];
  return cutTo(fine, digits) === coarse || cutTo(fine + unitOf(digits) / 2n, digits) === coarse;
}

function wallSeconds([year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0]: number[]): number | undefined {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  const exists = year <= 9999 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  const isTime = hour < 24 && minute < 60 && second < 60;
  return exists && isTime ? date.getTime() / 1000 + hour * 3600 + minute * 60 + second : undefined;
}

function offsetOf(zoneText: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+-])(\d\d):?(\d\d)?/.exec(zoneText) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60) || 0;
}

export function parseTimeText(text: string): Moment | undefined {
  const parts = TEXT.exec(text);
  if (!parts) return undefined;
  const [, year, month, day, separator, hour = 0, minute = 0, second = 0, fraction = '', zoneText, region] = parts;
  const wall = wallSeconds([year, month, day, hour, minute, second].map(Number));
  if (wall === undefined) return undefined;
  const offset = zoneText === undefined ? undefined : offsetOf(zoneText);
  const nanos = plusSeconds(fraction ? BigInt(fraction.padEnd(9, '0')) : 0n, wall - (offset ?? 0));
  return { nanos, offset, digits: fraction.length, form: { kind: 'text', separator, zoneText, region } };
}

function parseLanguageText(text: string): Moment | undefined {
  const epoch = parseEpoch(DOTNET.exec(text)?.[1] ?? null, 3);
  if (epoch) return { ...epoch, form: { kind: 'dotnet' } };
  const found = readTimeText(text);
  const moment = found && parseTimeText(found.iso);
  return moment && { ...moment, form: { kind: 'language', like: found.like } };
}

/** `unitDigits` is 0 for seconds, 3 for ms and 6 for µs. Without it the unit is told from the number's length. */
export function parseEpoch(value: Value, unitDigits?: number): Moment | undefined {
  const text = scalarText(value) ?? '';
  const number = parseDecimal(text);
  if (!number || wholeDigits(number) > MAX_EPOCH_DIGITS) return undefined;
  const length = wholeDigits(number);
  const unit = unitDigits ?? (length <= 11 ? 0 : length <= 14 ? 3 : 6);
  const decimals = /e/i.test(text) ? Math.max(0, -number.exponent) : (text.split('.')[1]?.length ?? 0);
  const nanos = scaled(number, 9 - unit);
  if (nanos < EARLIEST || nanos > LATEST) return undefined;
  return {
    nanos,
    offset: 0,
    digits: Math.min(9, unit + decimals),
    form: { kind: 'epoch', unitDigits: unit, quoted: typeof value === 'string' },
  };
}

/** Small whole numbers, as Jackson lists the parts of a time. */
export function partsOf(value: Value): number[] | undefined {
  const parts = listOf(value)?.map((part) => (part instanceof LosslessNumber ? part.value : ''));
  return parts?.every((part) => /^\d{1,9}$/.test(part)) ? parts.map(Number) : undefined;
}

function parseList(value: Value): Moment | undefined {
  const parts = partsOf(value);
  const wall = parts && [3, 5, 6, 7].includes(parts.length) ? wallSeconds(parts) : undefined;
  if (!parts || wall === undefined) return undefined;
  const fraction = parts[6] ?? 0;
  const digits = [0, 3, 6].find((count) => fraction % 10 ** (9 - count) === 0) ?? 9;
  return { nanos: plusSeconds(BigInt(fraction), wall), digits, form: { kind: 'list', hasTime: parts.length > 3 } };
}

export const parseMoment = (value: Value): Moment | undefined =>
  (typeof value === 'string' ? parseTimeText(value) : undefined) ??
  parseEpoch(value) ??
  parseList(value) ??
  (typeof value === 'string' ? parseLanguageText(value) : undefined);

export const fractionText = (nanos: bigint, digits: number): string =>
  digits === 0 ? '' : `.${String(fractionOf(nanos)).padStart(9, '0').slice(0, digits)}`;

/** `2026-01-31 09:00:00`, with `digits` decimals. */
export function wallText(nanos: bigint, digits: number, separator = ' '): string {
  const iso = new Date(secondsOf(nanos) * 1000).toISOString();
  return `${iso.slice(0, -5).replace('T', separator)}${fractionText(nanos, digits)}`;
}

export const epochText = (nanos: bigint, digits: number, unitDigits: number): string =>
  unscaledText(cutTo(nanos, digits) / unitOf(digits), digits - unitDigits);
