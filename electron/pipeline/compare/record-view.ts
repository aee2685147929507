import { itemAt } from '../../../shared/batches.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import {
  type AlignedField,
  type AlignedItem,
  type AlignedRelation,
  type DocumentDifference,
  type RecordRef,
  type RecordView,
  relationDiffers,
  type Status,
} from '../../../shared/findings.ts';
import { msg } from '../../../shared/messages/message.ts';
import { attempt } from '../../model/codecs/codec.ts';
import type { Binding, Bindings } from '../../model/mapping/bindings.ts';
import { documentDifferences, withoutTypes } from '../../model/mapping/documents.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { RelatedComparison } from '../../model/mapping/related-comparison.ts';
import { type ItemPair, itemPath, memberPath } from '../../model/mapping/related-items.ts';
import type { Relation } from '../../model/mapping/relations.ts';
import type { Opened, Row, Slot } from '../../model/mapping/shapes/shape.ts';
import { fieldName, showCell, showSlot } from '../../model/mapping/shown.ts';
import { wallOf } from '../../model/mapping/types/dates.ts';
import { cellDocument, heldDocument } from '../../model/mapping/types/document.ts';
import { parseMoment, wallText } from '../../model/mapping/types/moment.ts';
import type { Zone } from '../../model/mapping/zone.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import { addTtls, compareRecords } from './compare-records.ts';
import type { Comparison } from './comparison.ts';
import { reasonOf } from './finding.ts';

const MAX_INSIDE = 200;
const MAX_ITEMS = 100;
const TIME_TYPES = new Set(['date', 'datetime', 'timestamp']);

function differencesInside(slot: Slot | undefined, cell: Row[number]): DocumentDifference[] | undefined {
  const documents = [slot && heldDocument(slot.held), cell === null ? undefined : cellDocument(cell)];
  const [redis, sql] = documents.map((document) =>
    document instanceof Map || Array.isArray(document) ? withoutTypes(document) : undefined,
  );
  if (!redis || !sql) return undefined;
  const found: DocumentDifference[] = [];
  for (const difference of documentDifferences(redis, sql)) if (found.push(difference) === MAX_INSIDE) break;
  return found;
}

function asTime({ column }: Binding, slot: Slot | undefined, zone: Zone): string | undefined {
  const moment = slot && TIME_TYPES.has(column.type.kind) ? parseMoment(slot.held.value) : undefined;
  return moment?.offset === undefined ? undefined : wallText(wallOf(moment, zone), 0);
}

function alignedField(
  mapping: Mapping,
  bindings: Bindings,
  binding: Binding,
  opened: Opened | undefined,
  row: Row | null,
): AlignedField {
  const slot = opened?.slots.get(binding);
  const cell = row?.[binding.position] ?? null;
  const field = {
    field: fieldName(binding, slot, bindings) || (binding.name ?? ''),
    column: binding.column.name,
    declaredType: binding.column.declared,
    redis: showSlot(slot),
    sql: row ? showCell(binding, cell) : undefined,
  };
  if (!opened || !row || ((binding.optional || opened.isPartial) && !slot)) return { ...field, verdict: 'uncompared' };
  if (slot && cell && binding.codes?.canTell(slot.held, cell) === false) return { ...field, verdict: 'uncompared' };
  const rule = mapping.match(binding, slot, cell);
  if (!rule) {
    const redisAsTime = asTime(binding, slot, mapping.zone);
    return { ...field, verdict: 'different', redisAsTime, inside: differencesInside(slot, cell) };
  }
  const looksSame = rule === 'same' || (rule !== 'counter' && (field.redis ?? null) === field.sql);
  return looksSame ? { ...field, verdict: 'same' } : { ...field, verdict: 'alike', rule };
}

function alignedFields(mapping: Mapping, bindings: Bindings, opened: Opened | undefined, row: Row | null) {
  const extras = (opened?.extras ?? []).map(
    ({ name, show }): AlignedField => ({ field: name, redis: show(), verdict: 'uncompared' }),
  );
  return [...bindings.all.map((binding) => alignedField(mapping, bindings, binding, opened, row)), ...extras];
}

function alignedItem(mapping: Mapping, relation: Relation, pair: ItemPair, within: string): AlignedItem {
  const { item, row = null } = pair;
  const path = itemPath(within, relation, pair);
  const fields = alignedFields(mapping, relation.bindings, item, row);
  const related = alignedRelations(mapping, relation.bindings, item, row, path);
  const differs = fields.some(({ verdict }) => verdict === 'different') || related.some(relationDiffers);
  return { path, verdict: !row ? 'extra' : !item ? 'missing' : differs ? 'different' : 'same', fields, related };
}

function alignedRelations(
  mapping: Mapping,
  bindings: Bindings,
  opened: Opened | undefined,
  row: Row | null,
  within = '',
): AlignedRelation[] {
  // A record that is not cached still shows its rows. A missing item is told once, not again for each of its own.
  if (opened ? opened.isPartial : within) return [];
  const comparison = new RelatedComparison(mapping);
  return bindings.relations.flatMap((relation, at) => {
    if (!relation.isMember) return [];
    const path = memberPath(within, relation.name);
    const value = opened?.related?.get(relation);
    const rows = row?.related?.[at] ?? [];
    const pairs: ItemPair[] = opened
      ? (value !== undefined && attempt(() => comparison.pairs(relation, value, rows))) || []
      : rows.map((each, index) => ({ row: each, index }));
    const misplaced = comparison.misplaced(relation, pairs);
    const all = pairs.map((pair) => ({
      ...alignedItem(mapping, relation, pair, path),
      ...(pair === misplaced && { misplaced: { redis: (pair.index ?? 0) + 1, sql: pair.row?.rank } }),
    }));
    const room = { same: MAX_ITEMS, other: MAX_ITEMS };
    return {
      path,
      table: relation.bindings.table.name,
      many: relation.kind === 'many',
      loaded: value !== undefined,
      misordered: !!misplaced,
      items: all.filter(({ verdict, misplaced }) => misplaced || room[verdict === 'same' ? 'same' : 'other']-- > 0),
      total: all.length,
    };
  });
}

function viewOf(bound: BoundMapping, comparison: Comparison, status: Status): RecordView {
  const { mapping } = bound;
  const { ref, stored, row, ttlMs } = comparison;
  const opened = comparison.opened ?? (stored === null ? undefined : attempt(() => mapping.shape.open(stored)));
  return {
    ...ref,
    ...mapping.identity.labelOf(ref),
    mapping: mapping.name,
    status,
    reason: reasonOf(bound, comparison, status),
    ttlMs,
    hasKey: stored !== null || status === 'unreadable',
    hasRow: row !== null,
    fields: alignedFields(mapping, mapping.bindings, opened, row),
    related: alignedRelations(mapping, mapping.bindings, opened, row),
  };
}

/** Records beside their rows, as they are now. What is no record of the mapping is left out. */
export async function viewRecords(bound: BoundMapping, refs: RecordRef[], signal?: AbortSignal): Promise<RecordView[]> {
  const comparisons = await compareRecords(bound, refs, { signal });
  await addTtls(
    bound,
    comparisons.filter(({ status, stored }) => status === 'equal' && stored !== null),
  );
  return comparisons.flatMap((comparison) => {
    const { status } = comparison;
    if (status === 'skipped') return [];
    const isNormal = status === 'absent' || (status === 'onlySql' && bound.mapping.settings.coverage !== 'full');
    return [viewOf(bound, comparison, isNormal ? 'equal' : status)];
  });
}

export async function viewRecord(bound: BoundMapping, ref: RecordRef, signal?: AbortSignal): Promise<RecordView> {
  const views = await viewRecords(bound, [ref], signal);
  if (views.length > 0) return itemAt(views, 0);
  throw new KeyrowError(
    'invalid',
    msg('mapping.notRecord', { label: bound.mapping.identity.labelOf(ref).label, mapping: bound.mapping.name }),
  );
}
