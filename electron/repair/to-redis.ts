import { attempt } from '../codecs/codec.ts';
import type { Comparison } from '../compare/comparison.ts';
import { RecordChange } from '../history/record-change.ts';
import type { Row, Stored } from '../mapping/shapes/shape.ts';
import type { Style } from '../mapping/style.ts';
import type { BoundMapping } from '../workspace/mappings.ts';
import { problemWith } from './naming.ts';
import type { Planned, Policy } from './policy.ts';

function changeTo({ mapping }: BoundMapping, comparison: Comparison, after: Stored | null): RecordChange {
  const { ref, id = [], row, stored: before, ttlMs } = comparison;
  const expiresAt = after === null && typeof ttlMs === 'number' ? Date.now() + ttlMs : undefined;
  return new RecordChange(mapping, { ref, id, row, before, after, ttlMs, expiresAt, fieldExpiries: undefined });
}

/** The record rewritten from its row; undefined unless the result reads back equal to the row. */
function rewritten({ mapping }: BoundMapping, { opened }: Comparison, row: Row, style: Style) {
  const { shape, bindings } = mapping;
  const stale =
    opened && !opened.isNull
      ? mapping.differences(opened, row)
      : bindings.all.filter((binding) => style.holds(binding));
  const stored = shape.write(opened, stale, row, style);
  if (stored === undefined || stored === null || shape.isVerbatim(stored, row)) return stored;
  const result = attempt(() => shape.open(stored));
  return result && mapping.differences(result, row).length === 0 ? stored : undefined;
}

/** Whether planning this record needs the application's spellings. */
export function needsStyle({ mapping }: BoundMapping, { status, stored, row }: Comparison, policy: Policy): boolean {
  // A missing counter is not drift, but copying the totals back is how counting resumes after Redis lost them.
  const isMissing =
    status === 'onlySql' || (mapping.settings.counters === 'total' && status === 'equal' && stored === null && !!row);
  return policy.to === 'redis' && (status === 'different' || (isMissing && policy.creates));
}

export function planToRedis(bound: BoundMapping, comparison: Comparison, policy: Policy, style: Style): Planned {
  const { mapping, onReplica } = bound;
  const { status, ref, opened, row } = comparison;
  const leave = (outcome: 'skipped' | 'failed', reason: string) => problemWith(bound, ref, outcome, reason);
  const evict = () => ({ change: changeTo(bound, comparison, null) });
  const lagging = () =>
    leave('skipped', 'The SQL server is a replica, which may lag, so nothing is rewritten from it.');

  if (status === 'onlyRedis') return !policy.removes ? {} : onReplica && !policy.evictsStale ? lagging() : evict();
  if (!row || !needsStyle(bound, comparison, policy)) return {};

  const isDispensable = opened?.extras.every(({ name }) => mapping.bindings.isDispensable(name));
  if (policy.evictsStale && isDispensable && ref.member === undefined) return evict();
  if (onReplica) return lagging();

  const after = rewritten(bound, comparison, row, style);
  if (after !== undefined) return after === null && !opened ? {} : { change: changeTo(bound, comparison, after) };
  // A hash's unmapped fields are data of their own; an encoded document is one value, which a cache can do without.
  if (policy.evictsStale && opened && (isDispensable || !Array.isArray(opened.stored))) return evict();
  return leave('failed', 'Cannot be written in the encoding and spelling that the application reads.');
}
