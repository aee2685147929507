import { showBytes } from '../../../shared/bytes.ts';
import type { RecordRef, Status } from '../../../shared/findings.ts';
import { typeName } from '../../../shared/keys/values.ts';
import { labelled, listed, type Message, msg } from '../../../shared/messages/message.ts';
import { DecodeError } from '../../model/codecs/codec.ts';
import { opaqueReason } from '../../model/codecs/objects.ts';
import type { Binding } from '../../model/mapping/bindings.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { RelatedComparison, type RelatedDifference } from '../../model/mapping/related-comparison.ts';
import type { Opened, Row, Stored } from '../../model/mapping/shapes/shape.ts';
import type { Id } from '../../model/mapping/template.ts';
import { assertDecoded } from '../../model/mapping/undecoded.ts';
import { type Found, WrongType } from '../../stores/redis/layouts/layout.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';

/** One record against its row, as they were read. */
export interface Comparison {
  ref: RecordRef;
  /**
   * Beside the statuses of a finding: `skipped` is no record of the mapping, and `absent` is on neither side.
   * `onlySql` is given whatever the coverage.
   */
  status: Status | 'skipped' | 'absent';
  /** Known for every status that can be repaired. */
  id?: Id;
  stored: Stored | null;
  row: Row | null;
  /** Absent where there is no record or it is unreadable, and often where it is equal. */
  opened?: Opened;
  differences: Binding[];
  /** The differences in its related rows and items. */
  related?: RelatedDifference[];
  /** The paths of cached data that nothing checked. One that ends in `[]` is a list whose membership was not. */
  notCompared?: readonly string[];
  reason?: Message;
  /** For an unreadable key: the row, spelled otherwise, that SQL takes it for. */
  takenFor?: Row;
  /** Read for records that are not equal. Null if the key never expires. */
  ttlMs?: number | null;
}

const NO_DIFFERENCES: Binding[] = [];

const spelledOut = (type: string) => (type === 'zset' ? msg('mapping.sortedSet') : typeName(type));

export const verdict = (ref: RecordRef, status: Comparison['status'], reason?: Message): Comparison => ({
  ref,
  status,
  stored: null,
  row: null,
  differences: NO_DIFFERENCES,
  reason,
});

/** Fills in what the record holds and how it differs. Throws `DecodeError`. */
function compareOpened(mapping: Mapping, stored: Stored, row: Row | null, result: Comparison): Opened {
  const opened = mapping.shape.open(stored);
  for (const { name, held } of opened.slots.values()) {
    const reason = held.value instanceof Map ? opaqueReason(held.value) : undefined;
    if (reason) throw new DecodeError(labelled(name, reason));
  }
  if (row && mapping.holdsItems) {
    const related = new RelatedComparison(mapping);
    related.compareRelations(mapping.bindings, opened, row);
    if (related.differences.length > 0) result.related = related.differences;
    result.notCompared = [...related.notCompared];
  } else result.notCompared = mapping.unchecked(opened, row);
  const differences = row ? mapping.differences(opened, row) : undefined;
  for (const binding of differences ?? opened.slots.keys()) {
    assertDecoded(opened.slots.get(binding), binding, row?.[binding.position] ?? null, mapping.settings);
  }
  if (differences) result.differences = differences;
  return opened;
}

/** Judges a record against the row that is known to be its own, or against none. */
export function judge(
  { mapping, layout }: Pick<BoundMapping, 'mapping' | 'layout'>,
  ref: RecordRef,
  id: Id,
  found: Found,
  row: Row | null,
): Comparison {
  if (found instanceof WrongType) {
    return {
      ...verdict(
        ref,
        'unreadable',
        msg('mapping.wrongType', { type: spelledOut(found.type), keyType: spelledOut(layout.keyType) }),
      ),
      id,
      row,
    };
  }
  const notCompared = found !== null && row ? mapping.confirmEqual(found, row) : undefined;
  const result: Comparison = { ref, status: 'equal', id, stored: found, row, differences: NO_DIFFERENCES, notCompared };
  if (notCompared) return result;
  if (found === null) {
    if (!row) result.status = 'absent';
    else if (!mapping.needsNoRecord(row)) result.status = 'onlySql';
    return result;
  }

  try {
    result.opened = compareOpened(mapping, found, row, result);
  } catch (error) {
    if (!(error instanceof DecodeError)) throw error;
    return { ...result, status: 'unreadable', reason: error.wording };
  }
  const { isNull } = result.opened;
  // A remembered miss is stale once its row exists, even if all that it lacks is optional.
  if (
    result.differences.length > 0 ||
    result.related ||
    (row && isNull && mapping.holdsItems && !mapping.settings.rows)
  ) {
    result.status = 'different';
  } else if (!row && !isNull && mapping.settings.counters !== 'drain') result.status = 'onlyRedis';
  return result;
}

/** Judges a record found by its key, given what SQL returned for each id that the key could spell. */
export function judgeByKey(
  bound: BoundMapping,
  ref: RecordRef,
  ids: Id[],
  found: Found,
  rows: (Row | null)[],
): Comparison {
  const { table, mapping } = bound;
  const { identity, settings } = mapping;
  const own = rows.filter((row, at) => row && table.idText(row) === table.idText(ids[at] ?? []));
  const [row] = own;
  if (row && own.length === 1) return judge(bound, ref, row.slice(0, table.idColumns.length) as Id, found, row);
  if (row) return verdict(ref, 'unreadable', msg('mapping.ambiguousKey', { count: own.length }));
  if (found === null) return verdict(ref, 'absent');

  const respelled = rows.find(Boolean);
  if (respelled) {
    const { key, member } = identity.refOf(respelled) ?? {};
    const named =
      key === undefined
        ? msg('mapping.anotherRow')
        : msg('mapping.rowOf', { Object: Object.values(identity.labelOf({ key, member })).join(' ') });
    const reason = msg('mapping.idSpelledDifferently', { named });
    return { ...verdict(ref, 'unreadable', reason), takenFor: respelled };
  }
  const plausible = settings.idPattern === undefined ? ids.filter((id) => !identity.looksNested(id)) : ids;
  const [id] = plausible;
  if (!id && settings.truth !== 'redis') return verdict(ref, 'skipped');
  if (!id) {
    return verdict(ref, 'unreadable', msg('mapping.noRow'));
  }
  if (plausible.length > 1 && settings.truth === 'redis') {
    const splits = plausible.slice(0, 2).map((parts) => parts.map(showBytes).join(' | '));
    return verdict(ref, 'unreadable', msg('mapping.noRowId', { splits: listed(splits, 'or') }));
  }
  return judge(bound, ref, id, found, null);
}
