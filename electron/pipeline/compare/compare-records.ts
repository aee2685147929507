import { itemAt } from '../../../shared/batches.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import { msg } from '../../../shared/messages/message.ts';
import { attempt } from '../../model/codecs/codec.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { idOfItem } from '../../model/mapping/related-items.ts';
import { openItems } from '../../model/mapping/shapes/items.ts';
import type { Row } from '../../model/mapping/shapes/shape.ts';
import type { Id } from '../../model/mapping/template.ts';
import { type Found, WrongType } from '../../stores/redis/layouts/layout.ts';
import { TOO_MANY_ROWS } from '../../stores/sql/record-source.ts';
import { bytesIn } from '../../workspace/batch-size.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import { type Comparison, judge, judgeByKey, verdict } from './comparison.ts';

export interface ReadOptions {
  signal?: AbortSignal;
  /** Reads rows only after Redis, so that a row is never older than the record that it may replace. */
  redisFirst?: boolean;
  /** Fewer than all: `forWriting` is enough for changes that are neither previewed nor journalled. */
  ttls?: 'forWriting' | 'none';
  /**
   * Whatever is not equal will be read again, so a record's tables need not be read at one moment. Equal records come
   * without `opened`, which is several times their size and slow to collect once a batch has kept it.
   */
  isFirstLook?: boolean;
}

/** Adds the TTL to comparisons that someone may look at or repair. */
export async function addTtls({ redis }: BoundMapping, comparisons: Comparison[]): Promise<void> {
  const replies = await redis.batch<Bytes>(comparisons.map(({ ref }) => ['PTTL', ref.key]));
  for (const [index, comparison] of comparisons.entries()) {
    const reply = replies[index];
    if (reply instanceof Error) throw reply;
    // A key that expired since it was read has no time left, rather than no expiry.
    const gone = comparison.stored === null ? undefined : 0;
    comparison.ttlMs = reply === '-1' ? null : reply === '-2' ? gone : Number(reply);
  }
}

function needsTtl({ mapping, layout }: BoundMapping, { status, ref }: Comparison, ttls: ReadOptions['ttls']): boolean {
  if (ttls === 'forWriting' && (mapping.settings.truth !== 'sql' || (status === 'different' && !layout.memberScan))) {
    return false;
  }
  return status === 'onlySql'
    ? ref.member !== undefined
    : status === 'different' || status === 'onlyRedis' || status === 'unreadable';
}

async function withNeededTtls(bound: BoundMapping, comparisons: Comparison[], ttls: ReadOptions['ttls']) {
  if (ttls === 'none') return comparisons;
  const needing = comparisons.filter((comparison) => needsTtl(bound, comparison, ttls));
  await addTtls(bound, needing);
  return comparisons;
}

/** What a decoded field takes beside its bytes. */
const SLOT_BYTES = 200;

const bytesOf = ({ stored, row, opened }: Comparison): number =>
  bytesIn(stored) + bytesIn(row) + (opened?.slots.size ?? 0) * SLOT_BYTES;

function trimmed(comparison: Comparison, isFirstLook: boolean | undefined): Comparison {
  if (isFirstLook && comparison.opened && comparison.status === 'equal') comparison.opened = undefined;
  return comparison;
}

/** A shared key that came without a member: malformed, or of the wrong type. */
function judgeSharedKey(bound: BoundMapping, ref: RecordRef, found: Found): Comparison {
  const { identity } = bound.mapping;
  const id = identity.idsOfKey(ref.key).find((parts) => !identity.looksNested(parts));
  return id && found instanceof WrongType ? judge(bound, ref, id, found, null) : verdict(ref, 'skipped');
}

/** The ids that the items of a record hold. One that cannot be read has none, and is judged unreadable. */
export function itemIdsIn({ shape, bindings }: Mapping, found: Found): Id[] {
  if (found === null || found instanceof WrongType) return [];
  const relation = itemAt(bindings.relations, 0);
  const items = attempt(() => openItems(relation, shape.open(found).related?.get(relation) ?? null)) ?? [];
  return items.flatMap((item) => [idOfItem(relation, item) ?? []]).filter((id) => id.length > 0);
}

/** Reads records and their rows once and judges them, in the order given. There is no settle re-check. */
export async function compareRecords(
  bound: BoundMapping,
  refs: RecordRef[],
  { signal, redisFirst, ttls, isFirstLook }: ReadOptions = {},
): Promise<Comparison[]> {
  const { mapping, layout, redis, records } = bound;
  const candidates = refs.map((ref) => mapping.identity.idsOf(ref));
  const isSharedKey = (ref: RecordRef) => layout.memberScan !== undefined && ref.member === undefined;
  const isRead = (ref: RecordRef, index: number) => itemAt(candidates, index).length > 0 || isSharedKey(ref);
  const ids = candidates.flat();

  await bound.pace.take(refs.length, signal);
  const read = refs.filter(isRead);
  const reading = layout.read(redis, read);
  const readRows = async () => {
    if (redisFirst) await reading;
    if (mapping.settings.rows !== 'any') return records.byIds(ids, { signal });
    const found = await reading;
    const isRecord = (_: Found, at: number) => !isSharedKey(itemAt(read, at));
    return records.byIds(ids, { signal, itemIds: found.filter(isRecord).map((stored) => itemIdsIn(mapping, stored)) });
  };
  const [found, rows] = await Promise.all([reading, readRows()]);

  let nextFound = 0;
  let nextRow = 0;
  const comparisons = refs.map((ref, index) => {
    if (!isRead(ref, index)) return verdict(ref, 'skipped');
    const record = itemAt(found, nextFound++);
    if (isSharedKey(ref)) return judgeSharedKey(bound, ref, record);
    const own = itemAt(candidates, index);
    const ownRows = rows.slice(nextRow, nextRow + own.length);
    nextRow += own.length;
    if (!ownRows.every((row) => row !== TOO_MANY_ROWS)) {
      return record === null ? verdict(ref, 'absent') : verdict(ref, 'unreadable', msg('sql.tooManyRows'));
    }
    return trimmed(judgeByKey(bound, ref, own, record, ownRows), isFirstLook);
  });
  bound.batchSize.sample(comparisons, bytesOf);
  return withNeededTtls(bound, comparisons, ttls);
}

export interface KeyedRow {
  ref: RecordRef;
  row: Row;
}

/** Judges the records of rows that are already read, without their related rows. */
export async function compareRows(bound: BoundMapping, pairs: KeyedRow[], options: ReadOptions): Promise<Comparison[]> {
  const { ttls, isFirstLook, signal } = options;
  const refs = pairs.map(({ ref }) => ref);
  if (!bound.mapping.isSingleRow) {
    const rows = pairs.map(({ row }) => row);
    if (!isFirstLook || !(await bound.records.addRelated(rows, signal))) return compareRecords(bound, refs, options);
  }
  const found = await bound.layout.read(bound.redis, refs);
  const idLength = bound.table.idColumns.length;
  const comparisons = pairs.map(({ ref, row }, index) =>
    trimmed(judge(bound, ref, row.slice(0, idLength) as Id, itemAt(found, index), row), isFirstLook),
  );
  bound.batchSize.sample(comparisons, bytesOf);
  return withNeededTtls(bound, comparisons, ttls);
}
