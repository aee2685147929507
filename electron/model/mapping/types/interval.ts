import { LosslessNumber } from 'lossless-json';
import { utf8 } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { Value } from '../../codecs/codec.ts';
import { clockDuration } from '../../codecs/times.ts';
import { scalarText } from '../held.ts';
import { type ColumnType, unfit } from './column-type.ts';
import { parseDecimal, scaled, unscaledText, wholeDigits } from './decimal.ts';
import { heldDocument } from './document.ts';
import { NANOS } from './moment.ts';

/** `object` is node-postgres's, `python` is a timedelta's text, and `django` that of Django's serializers. */
type Form = 'sql' | 'iso' | 'object' | 'python' | 'django' | 'clock' | 'seconds';
type Parts = Partial<Record<string, string>>;

interface Interval {
  months: bigint;
  days: bigint;
  nanos: bigint;
  form: Form;
}

const DAY = 86_400n * NANOS;
const count = (name: string) => `(?<${name}>[+-]?\\d{1,12})`;
const CLOCK = '(?<sign>[+-])?(?<hours>\\d{1,12}):(?<minutes>[0-5]\\d):(?<seconds>[0-5]\\d(?:\\.\\d{1,9})?)';
const TEXTS = Object.entries({
  clock: CLOCK,
  python: `${count('days')} days?, ${CLOCK}`,
  django: `${count('days')} ${CLOCK}`,
  sql: `(?=.)(?:${count('years')} years? ?)?(?:${count('months')} mon(?:th)?s? ?)?(?:${count('days')} days? ?)?(?:${CLOCK})?`,
  iso:
    `(?<negated>-)?P(?=.*\\d)(?:${count('years')}Y)?(?:${count('months')}M)?(?:${count('days')}D)?` +
    `(?:T(?:${count('hours')}H)?(?:${count('minutes')}M)?(?:(?<seconds>-?\\d{1,12}(?:\\.\\d{1,9})?)S)?)?`,
  seconds: '(?<seconds>-?\\d{1,12}(?:\\.\\d{1,9})?)',
}).map(([form, source]) => [form as Form, new RegExp(`^${source}$`)] as const);
const UNITS = ['years', 'months', 'days', 'hours', 'minutes', 'seconds', 'milliseconds'];

function fromParts(parts: Parts, form: Form): Interval | undefined {
  const numbers = UNITS.map((unit) => parseDecimal(parts[unit] ?? '0'));
  const isUsable = numbers.every(
    (number, at) => number && wholeDigits(number) <= 12 && (at > 4 || number.exponent >= 0),
  );
  if (!isUsable) return undefined;
  const [years = 0n, months = 0n, days = 0n, hours = 0n, minutes = 0n, seconds = 0n, milliseconds = 0n] = numbers.map(
    (number) => number && scaled(number, 9),
  );
  const whole = parts.negated ? -1n : 1n;
  // A double's noise, as in 500.00000000000006 milliseconds, is far below a microsecond.
  const time = (hours * 60n + minutes) * 60n + seconds + (milliseconds + (milliseconds < 0n ? -500n : 500n)) / 1000n;
  return {
    months: (whole * (years * 12n + months)) / NANOS,
    days: (whole * days) / NANOS,
    nanos: parts.sign === '-' ? -time : whole * time,
    form,
  };
}

function parseInterval(value: Value): Interval | undefined {
  const members = heldDocument({ value, bare: false });
  if (members instanceof Map) {
    const parts = [...members].map(([unit, number]) => [unit, (UNITS.includes(unit) && scalarText(number)) || '']);
    return parts.every(([, number]) => number) ? fromParts(Object.fromEntries(parts), 'object') : undefined;
  }
  for (const [form, pattern] of TEXTS) {
    const parts = pattern.exec(scalarText(value) ?? '')?.groups;
    if (parts) return fromParts(parts, form);
  }
  return undefined;
}

/** As drivers give an interval to a language without months: a year is 365 days, and a month 30. */
const lengthOf = ({ months, days, nanos }: Interval): bigint =>
  ((months / 12n) * 365n + (months % 12n) * 30n + days) * DAY + nanos;

const secondsText = (nanos: bigint): string => unscaledText(nanos, 9).replace(/\.?0+$/, '');

/** As PostgreSQL prints it. */
function sqlText({ months, days, nanos }: Interval): string {
  const counts = [[months / 12n, 'year'] as const, [months % 12n, 'mon'] as const, [days, 'day'] as const];
  const words = counts.flatMap(([size, unit]) => (size ? `${size} ${unit}${size === 1n ? '' : 's'}` : []));
  if (nanos || words.length === 0) words.push(clockDuration(nanos).replace(/(\.\d*?)0+$/, '$1'));
  return words
    .map((word, at) => (words[at - 1]?.startsWith('-') && !word.startsWith('-') ? `+${word}` : word))
    .join(' ');
}

function partsOf({ months, days, nanos }: Interval): string[] {
  const seconds = nanos / NANOS;
  const whole = [months / 12n, months % 12n, days, seconds / 3600n, (seconds / 60n) % 60n, seconds % 60n];
  return [...whole.map(String), secondsText((nanos % NANOS) * 1000n)];
}

function spellInterval(interval: Interval, form: Form, isQuoted: boolean): Value {
  const length = lengthOf(interval);
  const time = ((length % DAY) + DAY) % DAY;
  const days = (length - time) / DAY;
  const clock = clockDuration(time).replace(/\.\d{3}$/, '$&000');
  const parts = partsOf(interval);
  switch (form) {
    case 'object':
      return new Map(parts.flatMap((part, at) => (part === '0' ? [] : [[UNITS[at] ?? '', new LosslessNumber(part)]])));
    case 'iso': {
      const [years, months, wholeDays, hours, minutes] = [...'YMDHM'].map((unit, at) =>
        parts[at] === '0' ? '' : parts[at] + unit,
      );
      return `P${years}${months}${wholeDays}T${hours}${minutes}${secondsText(interval.nanos % (60n * NANOS))}S`;
    }
    case 'python':
      return `${days ? `${days} ${days * days === 1n ? 'day' : 'days'}, ` : ''}${clock.replace(/^0/, '')}`;
    case 'django':
      return `${days ? `${days} ` : ''}${clock}`;
    case 'seconds':
      return isQuoted ? secondsText(length) : new LosslessNumber(secondsText(length));
    default:
      return sqlText(interval);
  }
}

/** Months, days and a time. A month is not 30 days, except in a spelling that has no months. */
export function intervalType(): ColumnType {
  return {
    match({ value }, cell) {
      const [held, stored] = [parseInterval(value), parseInterval(cell)];
      if (!held || !stored || lengthOf(held) !== lengthOf(stored)) return undefined;
      return held.months === stored.months || !/sql|iso|object/.test(held.form) ? 'duration' : undefined;
    },
    toCell({ value }) {
      const interval = parseInterval(value);
      if (!interval) throw unfit(msg('mapping.notTimeOrDuration'));
      return utf8(sqlText(interval));
    },
    spell(cell, { examples }) {
      const interval = parseInterval(cell);
      // Under a day, several spellings are a bare clock. Only Python's has a one-digit hour.
      const forms = examples.map((value) =>
        /^\d:/.test(scalarText(value) ?? '') ? 'python' : parseInterval(value)?.form,
      );
      const form = forms.find((each) => each && each !== 'clock') ?? 'sql';
      return interval ? spellInterval(interval, form, typeof examples[0] === 'string') : cell;
    },
    show: (cell) => cell,
  };
}
