import { DateTime } from 'luxon';

/** A time in one language's default text, and what it takes to write another like it. */
export interface TimeText {
  /** Luxon's tokens, with `{fraction}` and `{zone}`. */
  format: string;
  zoneText: string;
}

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

const PARTS: Record<string, string> = {
  yyyy: '(?<year>\\d{4})',
  MMM: `(?<month>${MONTHS.join('|')})`,
  MM: '(?<month>\\d\\d)',
  M: '(?<month>\\d\\d?)',
  dd: '(?<day>\\d\\d)',
  d: '(?<day>[ \\d]?\\d)',
  EEE: '[A-Z][a-z]{2}',
  HH: '(?<hour>\\d\\d)',
  H: '(?<hour>\\d\\d?)',
  h: '(?<hour>1[0-2]|[1-9])',
  mm: '(?<minute>\\d\\d)',
  ss: '(?<second>\\d\\d)',
  a: '(?<half>AM|PM)',
  '{fraction}': '(?:\\.(?<fraction>\\d{1,9}))?',
  '{zone}': '(?<zone>(?:GMT)?[+-]\\d\\d:?\\d\\d(?: [A-Z]+| [+-]\\d+)?|[A-Z]{3,4})',
};
/** JavaScript names the zone in brackets, and Go adds the reading of its monotonic clock. */
const REMARK = '(?: \\([^()]*\\)| m=[+-][\\d.]+)?';

const FORMATS = [
  // JavaScript's `toString`, which is what a Node client stores when it is given a `Date`.
  'EEE MMM dd yyyy HH:mm:ss {zone}',
  // Go's `Time.String`.
  'yyyy-MM-dd HH:mm:ss{fraction} {zone}',
  // Java's `Date.toString`, and C's `ctime`.
  'EEE MMM dd HH:mm:ss {zone} yyyy',
  'EEE MMM d HH:mm:ss yyyy',
  // HTTP and mail; Flask's JSON.
  'EEE, dd MMM yyyy HH:mm:ss {zone}',
  // Gson, on Java 8, 9 to 19 and later; and its `java.sql.Date`.
  'MMM d, yyyy h:mm:ss a',
  'MMM d, yyyy, h:mm:ss a',
  'MMM d, yyyy, h:mm:ss\u202fa',
  'MMM d, yyyy',
  // .NET's `ToString` in American English, and in Chinese and Japanese.
  'M/d/yyyy h:mm:ss a',
  'M/d/yyyy h:mm:ss\u202fa',
  'yyyy/MM/dd HH:mm:ss',
  'yyyy/M/d H:mm:ss',
].map((format) => {
  const source = format.replace(/\{\w+\}|([a-z])\1*/gi, (token) => PARTS[token] ?? token);
  return { format, pattern: new RegExp(`^${source}${REMARK}$`) };
});

/** Hours ahead of UTC. A name that several zones share, such as CST or IST, leaves the time a wall-clock reading. */
const ZONES: Record<string, number> = {
  ...{ UTC: 0, GMT: 0, WET: 0, WEST: 1, CET: 1, CEST: 2, EET: 2, EEST: 3, MSK: 3 },
  ...{ ICT: 7, WIB: 7, HKT: 8, SGT: 8, KST: 9, JST: 9, AEST: 10, AEDT: 11, NZST: 12, NZDT: 13 },
  ...{ BRT: -3, EDT: -4, EST: -5, CDT: -5, MDT: -6, MST: -7, PDT: -7, PST: -8 },
};

function isoOffset(zone: string): string {
  const hours = ZONES[zone];
  if (hours === undefined) return /[+-]\d\d:?\d\d/.exec(zone)?.[0] ?? '';
  return `${hours < 0 ? '-' : '+'}${String(Math.abs(hours)).padStart(2, '0')}`;
}

/** The same time in ISO 8601, if `text` is in one of the formats. */
export function readTimeText(text: string): { iso: string; like: TimeText } | undefined {
  for (const { format, pattern } of text.length < 100 ? FORMATS : []) {
    const parts = pattern.exec(text)?.groups;
    if (!parts) continue;
    const { year, month = '', day, hour = 0, minute = '00', second = '00', half, fraction, zone = '' } = parts;
    const two = (number: unknown) => String(Number(number)).padStart(2, '0');
    const date = `${year}-${two(MONTHS.indexOf(month) + 1 || month)}-${two(day)}`;
    const hours = half ? (Number(hour) % 12) + (half === 'PM' ? 12 : 0) : hour;
    const iso = `${date}T${two(hours)}:${minute}:${second}${fraction ? `.${fraction}` : ''}${isoOffset(zone)}`;
    return { iso, like: { format, zoneText: zone } };
  }
  return undefined;
}

/** `seconds` are the reading of a clock in the zone that `like` names. */
export function writeTimeText(seconds: number, fraction: string, { format, zoneText }: TimeText): string {
  const filled = format.replace('{fraction}', fraction).replace('{zone}', `'${zoneText}'`);
  return DateTime.fromSeconds(seconds, { zone: 'utc', locale: 'en-US' }).toFormat(filled);
}
