import type { Act } from '../../shared/changes.ts';
import type { Shown } from '../../shared/findings.ts';
import { count } from '../../shared/wording.ts';
import { clip } from './output.ts';

/** Tables list this many lines of each mapping; `--json` has no limit. */
export const TABLE_LINES = 200;

export const recordName = (key: string, member?: string): string => (member === undefined ? key : `${key} ${member}`);

/** NULL, absent, empty and spaces at either end all look different. */
export function valueText(value: Shown | undefined): string {
  if (value === undefined || value === null) return value === null ? '(NULL)' : '(absent)';
  return value === '' || value !== value.trim() ? `"${clip(value)}"` : clip(value);
}

export const actionCounts = (counts: Partial<Record<Act, number>>): string =>
  Object.entries(counts)
    .map(([action, number]) => `${action} ${count(number)}`)
    .join(', ');

export const moreLines = (hidden: number): string => `… and ${count(hidden)} more; --json lists them all.`;
