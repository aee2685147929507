import type { FindingFilter, FindingSort } from '../../shared/api/compare.ts';
import { type Finding, leadField, refId, STATUSES } from '../../shared/findings.ts';
import { keepPlaces, type SortValue, sortRows } from '../../shared/sorting.ts';
import type { Results } from '../pipeline/compare/results.ts';

const SORT_VALUES: Record<FindingSort['by'], (finding: Finding, column?: string) => SortValue> = {
  status: ({ status }) => STATUSES.indexOf(status),
  key: ({ label, memberLabel }) => (memberLabel === undefined ? label : `${label} ${memberLabel}`),
  field: (finding, column) => leadField(finding, column)?.column,
  redis: (finding, column) => leadField(finding, column)?.redis ?? undefined,
  sql: (finding, column) => leadField(finding, column)?.sql ?? undefined,
  ttl: ({ ttlMs }) => (ttlMs === null ? Number.POSITIVE_INFINITY : ttlMs),
};

interface SortedFindings {
  question: string;
  found: Finding[];
  rows: Finding[];
  isSorted: boolean;
}

/** Every page of a list comes from one sort. */
const lastListings = new WeakMap<Results, SortedFindings>();

/** The findings that pass a filter, in the order found or sorted. While `held`, a sorted list only grows at its end. */
export function listFindings(results: Results, filter: FindingFilter, sort?: FindingSort, held = false): Finding[] {
  const found = results.list(filter);
  if (!sort) {
    lastListings.delete(results);
    return found;
  }
  const question = JSON.stringify([filter, sort]);
  const last = [lastListings.get(results)].find((listing) => listing?.question === question);
  if (last?.found === found && (held || last.isSorted)) return last.rows;

  const placed = last ? keepPlaces(last.rows, found, refId) : found;
  const isSorted = !last || !held;
  const read = (finding: Finding) => SORT_VALUES[sort.by](finding, filter.column);
  const rows = isSorted ? sortRows(placed, read, sort.descending) : placed;
  lastListings.set(results, { question, found, rows, isSorted });
  return rows;
}
