import type { ChangeView } from '../../shared/changes.ts';
import { durationMs } from '../../shared/duration.ts';
import type { Shown } from '../../shared/findings.ts';
import { attempt } from '../codecs/codec.ts';
import type { Comparison } from '../compare/comparison.ts';
import { showSlot } from '../compare/finding.ts';
import type { RedisChange } from '../history/change.ts';
import type { Opened, Row, Stored } from '../mapping/shapes/shape.ts';
import type { Style } from '../mapping/style.ts';
import type { GuardedChange } from '../redis/guarded-change.ts';
import type { BoundMapping } from '../workspace/mappings.ts';
import { namesOf, problemWith } from './naming.ts';
import type { Planned, Policy } from './policy.ts';

function shownFields(opened: Opened | undefined): Map<string, Shown | undefined> {
  const fields = new Map<string, Shown | undefined>();
  for (const slot of opened?.slots.values() ?? []) fields.set(slot.name, showSlot(slot));
  for (const { name, show } of opened?.extras ?? []) fields.set(name, show());
  return fields;
}

function changedFields(from: Opened | undefined, to: Opened | undefined): ChangeView['fields'] {
  const [before, after] = [shownFields(from), shownFields(to)];
  const names = [...new Set([...before.keys(), ...after.keys()])].filter(
    (name) => before.get(name) !== after.get(name),
  );
  return names.map((name) => ({ name, before: before.get(name), after: after.get(name) }));
}

/** The guarded change from a record as it was read to `after`. Engines seldom look at its view or its way back, so those are lazy. */
function changeTo(bound: BoundMapping, comparison: Comparison, after: Stored | null): RedisChange {
  const { layout, mapping } = bound;
  const { ref, stored, opened, row, id = [], ttlMs } = comparison;
  const guarded = (from: Stored | null, to: Stored | null): GuardedChange => ({
    key: ref.key,
    checks: layout.checks(ref, from),
    writes: layout.writes(ref, from, to),
  });
  const forward = guarded(stored, after);

  const { ttl, truth, coverage } = mapping.settings;
  const hadKey = ref.member === undefined ? stored !== null : ttlMs !== undefined;
  const newTtl = hadKey ? ttlMs : ttl === undefined ? null : durationMs(ttl);
  if (!hadKey && newTtl) forward.writes.push(['PEXPIRE', ref.key, newTtl]);
  // Removing a key's last member removes its expiry too, so the way back restores it in either case.
  const expiresAt = after === null && typeof ttlMs === 'number' ? Date.now() + ttlMs : undefined;
  const isCacheEviction = after === null && truth === 'sql' && coverage !== 'full' && ref.member === undefined;

  return {
    side: 'redis',
    view: {
      ...namesOf(bound, ref),
      action: after === null ? 'evict' : 'write',
      get fields() {
        return changedFields(opened, after === null ? undefined : mapping.shape.open(after));
      },
      ttl: {
        before: hadKey ? ttlMs : undefined,
        after: after !== null || ref.member !== undefined ? newTtl : undefined,
      },
    },
    forward,
    get backward() {
      return { ...guarded(after, stored), expiresAt };
    },
    basis: { id, row, essential: !isCacheEviction },
  };
}

/** The record rewritten from its row; undefined unless the result reads back equal to the row. */
function rewritten({ mapping }: BoundMapping, { opened }: Comparison, row: Row, style: Style) {
  const { shape, bindings } = mapping;
  const stale =
    opened && !opened.isNull
      ? mapping.differences(opened, row)
      : bindings.all.filter((binding) => style.holds(binding));
  const edits = stale.map((binding) => ({ binding, cell: row[binding.position] ?? null }));
  const stored = shape.write(opened, edits, style);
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
