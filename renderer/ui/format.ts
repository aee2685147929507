import { locale } from './language.ts';
import { t } from './text.ts';

const numbers = (options?: Intl.NumberFormatOptions) => new Intl.NumberFormat(locale, options);
const unit = (name: string, maximumFractionDigits: number) =>
  numbers({ style: 'unit', unit: name, maximumFractionDigits });

export const formatNumber: (value: number | bigint) => string = numbers({ maximumFractionDigits: 2 }).format;

/** 1.2M */
export const formatCompact: (value: number) => string = numbers({ notation: 'compact' }).format;

/** From a fraction: 0.94 is 94%. */
export const formatPercent: (fraction: number) => string = numbers({
  style: 'percent',
  maximumFractionDigits: 1,
}).format;

const dates = (options: Intl.DateTimeFormatOptions): ((epochMs: number) => string) =>
  new Intl.DateTimeFormat(locale, { hourCycle: 'h23', ...options }).format;

export const formatDateTime = dates({ dateStyle: 'medium', timeStyle: 'medium' });
export const formatDay = dates({ month: 'short', day: 'numeric' });
export const formatTime = dates({ timeStyle: 'medium' });

const SPANS = [
  { name: 'day', ms: 86_400_000, from: 2 },
  { name: 'hour', ms: 3_600_000, from: 2 },
  { name: 'minute', ms: 60_000, from: 2 },
  { name: 'second', ms: 1000, from: 1 },
] as const;
const spans = SPANS.map((span) => ({ ...span, whole: unit(span.name, 0), fine: unit(span.name, 1) }));
const milliseconds = { ms: 1, whole: unit('millisecond', 0), fine: unit('millisecond', 2) };
const spanOf = (ms: number) => spans.find((span) => Math.abs(ms) >= span.ms * span.from);

/** In the largest unit that suits: 350 ms, 1.5 sec, 52 min, 3 days. */
export function formatDuration(ms: number): string {
  const span = spanOf(ms) ?? milliseconds;
  const amount = ms / span.ms;
  return (Math.abs(amount) < 10 ? span.fine : span.whole).format(amount);
}

/** Null is no expiry, and undefined is no key. */
export function formatTtl(ms: number | null | undefined): string {
  if (ms === undefined) return '';
  return ms === null ? t('noExpiry') : formatDuration(ms);
}

const relative = new Intl.RelativeTimeFormat(locale, { numeric: 'auto', style: 'short' });

/** "5 min. ago", or "in 2 hr." for a time to come. */
export function formatAgo(epochMs: number, now = Date.now()): string {
  const span = spanOf(epochMs - now);
  return span ? relative.format(Math.round((epochMs - now) / span.ms), span.name) : relative.format(0, 'second');
}

const SIZES = ['B', 'KB', 'MB', 'GB', 'TB'];
const tenths = numbers({ maximumFractionDigits: 1 });

/** In powers of 1,024, as Redis counts. */
export function formatSize(bytes: number): string {
  const power = Math.min(SIZES.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${tenths.format(bytes / 1024 ** power)} ${SIZES[power]}`;
}

const list = new Intl.ListFormat(locale);

/** "a, b, and c" */
export const formatList = (items: string[]): string => list.format(items);
