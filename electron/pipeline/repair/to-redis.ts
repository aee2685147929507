import type { RecordRef } from '../../../shared/findings.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { attempt } from '../../model/codecs/codec.ts';
import { looseName } from '../../model/mapping/columns.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import type { Opened, Row, Stored } from '../../model/mapping/shapes/shape.ts';
import type { Style } from '../../model/mapping/style.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { Comparison } from '../compare/comparison.ts';
import { RecordChange } from '../history/record-change.ts';
import { problemWith } from './naming.ts';
import type { Planned, Policy } from './policy.ts';

const NOT_REBUILT = msg('repair.holdsRelatedRows');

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
  if (stored === undefined || stored === null || mapping.confirmEqual(stored, row)) return stored;
  const result = attempt(() => shape.open(stored));
  return result && mapping.differences(result, row).length === 0 ? stored : undefined;
}

const REFERENCE = /^(.{2,}?)(?:id|no|code|key|uuid|seq)$/;

/** An unmapped field that describes the row which a stale reference points to, as `category.name` beside `category_id`. */
function leftBehind({ opened, differences }: Comparison): string | undefined {
  if (!opened?.extras.length) return undefined;
  const names = differences.flatMap((binding) => [binding.column.name, opened.slots.get(binding)?.name ?? '']);
  const stems = names.flatMap((name) => REFERENCE.exec(looseName(name))?.[1] ?? []);
  return opened.extras.find(({ name }) => stems.some((stem) => looseName(name).startsWith(stem)))?.name;
}

/** A hash's unmapped fields may exist nowhere else. A document's other members may derive from what changed. */
const ownFields = ({ bindings }: Mapping, { stored, extras }: Opened): string[] =>
  Array.isArray(stored) ? bindings.unmapped(extras) : [];

/** The application reads such a key whole, as it does a ranking, and would not load one missing member again. */
const isSharedValue = ({ bindings, isSingleRow }: Mapping, ref: RecordRef): boolean =>
  ref.member !== undefined && bindings.isSingleValue && isSingleRow;

/** Why a record that exists must stay, stale or not. Undefined if the application will load it again. */
export function whyNotEvicted(mapping: Mapping, { ref, status, reason, opened }: Comparison): Message | undefined {
  const { name, settings } = mapping;
  if (settings.truth === 'redis') return msg('tables.redisIsTruth', { name });
  if (settings.coverage === 'full') return msg('tables.fullCache', { name });
  if (status === 'unreadable') return msg('sync.unreadableLeft', { reason });
  if (status === 'onlyRedis') return undefined;
  if (isSharedValue(mapping, ref)) return msg('tables.sharedValue');
  const fields = opened ? ownFields(mapping, opened) : [];
  return fields.length > 0 ? msg('tables.ownFields', { fields: fields.join(', ') }) : undefined;
}

export const evictionOf = (bound: BoundMapping, comparison: Comparison): RecordChange =>
  changeTo(bound, comparison, null);

/** Whether planning this record needs the application's spellings. */
export function needsStyle({ mapping }: BoundMapping, { status, stored, row }: Comparison, policy: Policy): boolean {
  // A missing counter is not drift, but copying the totals back is how counting resumes after Redis lost them.
  const isMissing =
    status === 'onlySql' || (mapping.settings.counters === 'total' && status === 'equal' && stored === null && !!row);
  if (mapping.holdsItems && stored === null) return false;
  return policy.to === 'redis' && (status === 'different' || (isMissing && policy.creates));
}

export function planToRedis(bound: BoundMapping, comparison: Comparison, policy: Policy, style: Style): Planned {
  const { mapping, onReplica } = bound;
  const { status, ref, opened, row } = comparison;
  const leave = (outcome: 'skipped' | 'failed', reason: Message) => problemWith(bound, ref, outcome, reason);
  const evict = () => ({ change: evictionOf(bound, comparison) });
  const lagging = () => leave('skipped', msg('repair.replicaMayLag'));

  if (status === 'onlyRedis') return !policy.removes ? {} : onReplica && !policy.evictsStale ? lagging() : evict();
  if (mapping.holdsItems && status === 'onlySql' && policy.creates) return leave('failed', NOT_REBUILT);
  if (!row || !needsStyle(bound, comparison, policy)) return {};

  const mayEvict = policy.evictsStale && opened && ownFields(mapping, opened).length === 0;
  if (mayEvict && !isSharedValue(mapping, ref)) return evict();
  if (onReplica) return lagging();
  if (comparison.related || (mapping.holdsItems && opened?.isNull)) return leave('failed', NOT_REBUILT);
  const related = leftBehind(comparison);
  if (related) {
    return leave('failed', msg('repair.rewriteWouldLeave', { related }));
  }

  const after = rewritten(bound, comparison, row, style);
  if (after !== undefined) return after === null && !opened ? {} : { change: changeTo(bound, comparison, after) };
  if (mayEvict) return evict();
  return leave('failed', msg('repair.cannotEncode'));
}
