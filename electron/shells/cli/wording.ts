import type { Act } from '../../../shared/changes.ts';
import type { Choice } from '../../../shared/engines.ts';
import type { Shown } from '../../../shared/findings.ts';
import { excerptOf } from '../../../shared/visible-text.ts';
import { count } from '../../../shared/wording.ts';
import { clip } from './output.ts';

/** Tables list this many lines of each mapping; `--json` has no limit. */
export const TABLE_LINES = 200;

export const recordName = (key: string, member?: string): string => (member === undefined ? key : `${key} ${member}`);

const EXCERPT = { limit: 46, lead: 28 };

/** NULL, absent, empty and spaces at either end all look different, and so do `value` and the one that it is `against`. */
export function valueText(value: Shown | undefined, against?: Shown): string {
  if (value === undefined || value === null) return value === null ? '(NULL)' : '(absent)';
  const text = typeof against === 'string' ? aroundChange(value, against) : clip(value);
  return value === '' || value !== value.trim() ? `"${text}"` : text;
}

/** A stand-in as `inert` would spell it. Spaces at the ends need none, since quotes show them. */
const forTerminal = (standIn: string): string =>
  standIn.replaceAll('·', ' ').replace(/\{(\w{1,4})\}/g, (_, hex) => hex.padStart(4, '0'));

function aroundChange(value: string, against: string): string {
  const fits = Math.max(value.length, against.length) <= EXCERPT.limit;
  const { skipped, head, change, tail, more } = excerptOf(
    value,
    against,
    fits ? { ...EXCERPT, lead: EXCERPT.limit } : EXCERPT,
  );
  const pieces = [...head, ...change, ...tail].map(({ text, standIn }) => (standIn ? forTerminal(text) : text));
  return `${skipped > 0 ? '…' : ''}${pieces.join('')}${more > 0 ? '…' : ''}`;
}

export const actionCounts = (counts: Partial<Record<Act, number>>): string =>
  Object.entries(counts)
    .map(([action, number]) => `${action} ${count(number)}`)
    .join(', ');

export const moreLines = (hidden: number): string => `… and ${count(hidden)} more; --json lists them all.`;

const WORDS: Record<Choice, string> = {
  add: 'add',
  save: 'save',
  keepSql: 'keep-sql',
  deleteRow: 'delete-row',
  dismiss: 'dismiss',
};

export const CHOICE_BY_WORD = new Map(Object.entries(WORDS).map(([choice, word]) => [word, choice as Choice]));

export const wordFor = (choice: Choice): string => WORDS[choice];

export const waysOut = (mapping: string, choices: Choice[]): string =>
  `To decide: keyrow parked ${mapping} [KEY] --choose ${choices.map(wordFor).join('|')}`;
