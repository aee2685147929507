import type { Finding } from '../../../shared/findings.ts';
import { bytesIn } from '../../workspace/batch-size.ts';
import type { Comparison } from './comparison.ts';

const lengthOf = (value: unknown): number => (typeof value === 'string' ? value.length : 0);

function commonLength(a: unknown, b: unknown): number {
  let length = 0;
  if (typeof a === 'string' && typeof b === 'string') while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** For a list, which holds many at once: of two values with a long one among them, the part where they begin to differ. */
export function abridged<A, B>(a: A, b: B, longest: number): [A | string, B | string] {
  if (lengthOf(a) <= longest && lengthOf(b) <= longest) return [a, b];
  const start = Math.max(0, commonLength(a, b) - longest / 20);
  const end = start + longest;
  // Joining makes a copy. A slice would keep the whole value alive.
  const cut = <Value>(value: Value) =>
    value && typeof value === 'string'
      ? [start > 0 ? '…' : '', value.slice(start, end), end < value.length ? '…' : ''].join('')
      : value;
  return [cut(a), cut(b)];
}

/** More than a list or a report shows of a value. */
const LONGEST_KEPT = 2000;

/** A finding that is small enough to be kept by the thousand. `isCut`: a value is no longer whole. */
export function keptFinding(finding: Finding, { stored, row }: Comparison): { kept: Finding; isCut: boolean } {
  if (bytesIn(stored) + bytesIn(row) <= LONGEST_KEPT) return { kept: finding, isCut: false };
  const isCut = finding.fields.some(({ redis, sql }) => Math.max(lengthOf(redis), lengthOf(sql)) > LONGEST_KEPT);
  const fields = finding.fields.map((field) => {
    const [redis, sql] = abridged(field.redis, field.sql, LONGEST_KEPT);
    return { ...field, redis, sql };
  });
  // A member of a document is a slice of its text, and would keep all of that alive.
  return { kept: { ...finding, fields: structuredClone(fields) }, isCut };
}
