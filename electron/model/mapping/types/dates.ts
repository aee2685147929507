import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { ColumnInfo } from '../../../../shared/tables.ts';
import type { Value } from '../../codecs/codec.ts';
import { scalarText } from '../held.ts';
import { DAY, type Zone } from '../zone.ts';
import { type ColumnType, unfit } from './column-type.ts';
import {
  agree,
  epochText,
  type Moment,
  NANOS,
  parseEpoch,
  parseMoment,
  parseTimeText,
  plusSeconds,
  secondsOf,
  wallText,
} from './moment.ts';
import { spellMoment, timeExample } from './spell-moment.ts';

/** Later days are left out, since `Date.parse` takes 31 February for a day in March. */
const ISO_MS = /^2\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{3})?Z$/;
const DAY_TEXT = '\\d{4}-\\d\\d-\\d\\d';
const SQL_DAY = new RegExp(`^${DAY_TEXT}$`);
const ZERO_DATE = /^(0000-\d\d-\d\d|\d{4}-00-\d\d|\d{4}-\d\d-00)( [\d:.]+)?$/;

export function wallOf({ nanos, offset }: Moment, zone: Zone): bigint {
  return offset === undefined ? nanos : plusSeconds(nanos, zone.offsetAt(secondsOf(nanos)));
}

function instantOf({ nanos, offset }: Moment, zone: Zone): bigint {
  const seconds = secondsOf(nanos);
  return offset === undefined ? plusSeconds(nanos, zone.toInstant(seconds) - seconds) : nanos;
}

/**
 * Milliseconds within three years of 1970, as birth dates are, have no more digits than today's seconds. So an epoch
 * that is wrong in the unit that its length implies is still equal if it is exactly right in another.
 */
const inOtherUnits = (value: Value): Moment[] => [0, 3, 6].flatMap((unit) => parseEpoch(value, unit) ?? []);

const isZeroDate = (value: Value): value is string => typeof value === 'string' && ZERO_DATE.test(value);

/** Whether the example that decides how a time is spelled, if there is one, fits `pattern`. */
const leadsWith = ([first]: Value[], pattern: RegExp): boolean =>
  first === undefined || (typeof first === 'string' && pattern.test(first) && parseTimeText(first) !== undefined);

/** The moment in a `DATETIME`, `DATE` or `TIMESTAMP` cell; undefined for a zero date. */
export const cellMoment = (cell: Bytes): Moment | undefined => parseTimeText(cell) ?? parseEpoch(cell, 0);

/** Thirteen digits as a number. `Number` takes several times as long with so many. */
function epochMs(text: string): number | undefined {
  if (text.length !== 13 || text[0] === '0') return undefined;
  let ms = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) return undefined;
    ms = ms * 10 + digit;
  }
  return ms;
}

const monthStarts = new Map<number, number>();

/** `months` counts from the year 0. They are few, and `Date.UTC` is slow. */
function monthStartMs(months: number): number {
  const known = monthStarts.get(months);
  if (known !== undefined) return known;
  monthStarts.set(months, Date.UTC(Math.floor(months / 12), months % 12));
  return monthStartMs(months);
}

/** A `DATETIME` cell of at most three decimals in milliseconds, read as UTC. Undefined for a day that its month lacks. */
function wallMs(cell: Bytes): number | undefined {
  const twoDigits = (at: number) => (cell.charCodeAt(at) - 48) * 10 + cell.charCodeAt(at + 1) - 48;
  const [year, month, day] = [twoDigits(0) * 100 + twoDigits(2), twoDigits(5), twoDigits(8)];
  if (year < 100 || month === 0 || day === 0) return undefined;
  const dayMs = monthStartMs(year * 12 + month - 1) + (day - 1) * DAY * 1000;
  if (day > 28 && dayMs >= monthStartMs(year * 12 + month)) return undefined;
  const fraction = cell.length > 20 ? Number(cell.slice(20).padEnd(3, '0')) : 0;
  return dayMs + (twoDigits(11) * 3600 + twoDigits(14) * 60 + twoDigits(17)) * 1000 + fraction;
}

export function dateTimeType(column: ColumnInfo, zone: Zone): ColumnType {
  const digits = column.type.scale ?? 0;
  const sqlText = new RegExp(`^${DAY_TEXT} [\\d:]{8}${digits ? `\\.\\d{${digits}}` : ''}$`);
  const cellLength = digits ? 20 + digits : 19;
  const show = (cell: Bytes) => {
    const stored = column.type.kind === 'timestamp' ? cellMoment(cell) : undefined;
    return stored ? wallText(wallOf(stored, zone), digits) : cell;
  };

  /** A shortcut for the commonest spellings, when they are exactly right: the cell's own, epoch milliseconds and ISO text. */
  function isPlainlySame(value: Value, cell: Bytes): boolean {
    const text = scalarText(value) ?? '';
    if (column.type.kind === 'datetime' && text.length === cellLength && text.replace('T', ' ') === cell)
      return wallMs(cell.slice(0, 19) as Bytes) !== undefined;
    const ms = epochMs(text) ?? (ISO_MS.test(text) ? Date.parse(text) : undefined);
    if (ms === undefined || digits > 3) return false;
    if (column.type.kind === 'timestamp') return Math.round(Number(cell) * 1000) === ms;
    return cell.length === cellLength && wallMs(cell) === ms + zone.offsetAt(Math.floor(ms / 1000)) * 1000;
  }

  // When the clocks go back two instants share a reading, and either may be meant; when they go forward a reading has none.
  function isSame(moment: Moment, stored: Moment, momentDigits: number, storedDigits: number): boolean {
    const inSame = (scale: typeof wallOf) =>
      agree(scale(moment, zone), momentDigits, scale(stored, zone), storedDigits);
    if ((moment.offset === undefined) === (stored.offset === undefined)) {
      return agree(moment.nanos, momentDigits, stored.nanos, storedDigits);
    }
    return inSame(wallOf) || inSame(instantOf);
  }

  return {
    match({ value }, cell) {
      if (isPlainlySame(value, cell)) return 'instant';
      const stored = cellMoment(cell);
      if (!stored)
        return isZeroDate(value) && value.replace(/\.0+$/, '') === cell.replace(/\.0+$/, '') ? 'same' : undefined;
      const moment = parseMoment(value);
      if (moment && isSame(moment, stored, moment.digits, digits)) return 'instant';
      return inOtherUnits(value).some((other) => isSame(other, stored, other.digits, Math.max(other.digits, digits)))
        ? 'instant'
        : undefined;
    },
    toCell({ value }) {
      if (isZeroDate(value)) return utf8(value);
      const moment = parseMoment(value);
      if (!moment) throw unfit(msg('mapping.isNotTime'));
      if (column.type.kind === 'timestamp') return utf8(epochText(instantOf(moment, zone), digits, 0));
      return utf8(wallText(wallOf(moment, zone), digits));
    },
    spell(cell, { examples }) {
      const example = timeExample(examples);
      const stored = example && cellMoment(cell);
      if (!stored || !example) return show(cell);
      return spellMoment({ instant: instantOf(stored, zone), wall: wallOf(stored, zone) }, example, zone);
    },
    keepsCells: (examples) => column.type.kind === 'datetime' && leadsWith(examples, sqlText),
    show,
  };
}

export function dateType(_column: ColumnInfo, zone: Zone): ColumnType {
  const isMidnight = (wall: bigint) => wall % (BigInt(DAY) * NANOS) === 0n;
  /** Drivers give a day as its midnight in the local zone, or in UTC. */
  const dayOf = (moment: Moment | undefined): bigint | undefined =>
    moment && [plusSeconds(moment.nanos, moment.offset ?? 0), wallOf(moment, zone)].find(isMidnight);

  return {
    match({ value }, cell) {
      const day = parseTimeText(cell);
      if (!day) return value === cell ? 'same' : undefined;
      const start = instantOf(day, zone);
      const isDay = (moment?: Moment) =>
        dayOf(moment) === day.nanos || (moment?.offset !== undefined && moment.nanos === start);
      return isDay(parseMoment(value)) || inOtherUnits(value).some(isDay) ? 'day' : undefined;
    },
    toCell({ value }) {
      if (isZeroDate(value)) return utf8(value);
      const day = dayOf(parseMoment(value));
      if (day === undefined) throw unfit(msg('mapping.notDay'));
      return utf8(wallText(day, 0).replace(/ .*/, ''));
    },
    spell(cell, { examples }) {
      const day = parseTimeText(cell);
      const example = timeExample(examples);
      if (!day || !example) return cell;
      const inUtc = example.offset === 0 && isMidnight(example.nanos);
      const instant = inUtc ? day.nanos : instantOf(day, zone);
      return spellMoment({ instant, wall: day.nanos }, example, zone);
    },
    keepsCells: (examples) => leadsWith(examples, SQL_DAY),
    show: (cell) => cell,
  };
}
