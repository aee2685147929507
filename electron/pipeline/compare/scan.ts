import { utf8 } from '../../../shared/bytes.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import type { Row } from '../../model/mapping/shapes/shape.ts';
import { countKeys } from '../../stores/redis/key-count.ts';
import { type Listed, listRecords, SCAN_COUNT } from '../../stores/redis/layouts/list-records.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import { compareRecords, compareRows, type ReadOptions } from './compare-records.ts';
import { type Comparison, verdict } from './comparison.ts';
import { RefSet } from './ref-set.ts';

/** `work` on each item, with up to `depth` under way at once so that both servers stay busy. Results keep their order. */
async function* overlapped<Item, Result>(
  items: AsyncIterable<Item>,
  depth: number,
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const running: Promise<Result>[] = [];
  for await (const item of items) {
    const result = work(item);
    // A failure is reported when its turn comes, or never if the caller has left.
    result.catch(() => {});
    if (running.push(result) >= depth) yield await (running.shift() as Promise<Result>);
  }
  for (const result of running) yield await result;
}

/** Asks for each next item before the caller has dealt with the last, so that a server works while Keyrow does. */
async function* readAhead<Item>(items: AsyncGenerator<Item>): AsyncGenerator<Item> {
  try {
    for (let step = await items.next(); !step.done; ) {
      const next = items.next();
      next.catch(() => {});
      yield step.value;
      step = await next;
    }
  } finally {
    items.return(undefined).catch(() => {});
  }
}

export interface Compared {
  comparisons: Comparison[];
  /** From 0 to 1, estimated. */
  progress: number;
}

type ScanOptions = Omit<ReadOptions, 'lock'>;

export interface WalkOptions extends ScanOptions {
  /** Which sides to walk. Rows find what is only in SQL; keys find what is only in Redis. */
  rows: boolean;
  keys: boolean;
}

const IN_FLIGHT = 2;
/** The part of a two-way pass that the rows take: the keys that they cover are not read again. */
const ROW_SHARE = 0.85;

/** Estimates can be low, so progress only nears 1. */
const fraction = (done: number, estimate: number) => Math.min(0.99, done / Math.max(estimate, done * 1.05, 1));

async function* rowBatches({ records, pace, batchSize }: BoundMapping, signal?: AbortSignal): AsyncGenerator<Row[]> {
  for await (const page of readAhead(records.pages(signal, () => batchSize.fitting))) {
    for (const rows of batchSize.split(page)) {
      await pace.take(rows.length, signal);
      yield rows;
    }
  }
}

/** A `SCAN` call costs the server about as much as reading this many records. */
const SCAN_COST = SCAN_COUNT / 10;

async function* keyBatches(
  { redis, layout, mapping, pace, batchSize }: BoundMapping,
  signal?: AbortSignal,
): AsyncGenerator<Listed> {
  for await (const { refs, keysScanned } of readAhead(listRecords(redis, layout, mapping.identity, signal))) {
    await pace.take(Math.min(SCAN_COST, pace.batchSize), signal);
    for (const batch of refs.length > 0 ? batchSize.split(refs) : [[]]) yield { refs: batch, keysScanned };
  }
}

function walkRows(bound: BoundMapping, seen: RefSet, options: ScanOptions): AsyncGenerator<Compared> {
  const { identity } = bound.mapping;
  const { isSingleRow } = bound.mapping;
  const mayBeAmbiguous = identity.columns.length > 1;
  let done = 0;
  return overlapped(rowBatches(bound, options.signal), IN_FLIGHT, async (rows) => {
    done += rows.length;
    const progress = fraction(done, bound.table.info.estimatedRows);
    const pairs: { ref: RecordRef; row: Row }[] = [];
    const toRead: RecordRef[] = [];
    const keyless: Comparison[] = [];
    for (const row of rows) {
      const ref = identity.refOf(row);
      if (!ref) keyless.push(verdict({ key: utf8('') }, 'skipped'));
      else if (!seen.add(ref)) continue;
      else if (!isSingleRow || (mayBeAmbiguous && identity.idsOf(ref).length > 1)) toRead.push(ref);
      else pairs.push({ ref, row });
    }
    const direct = await compareRows(bound, pairs, options);
    const byKey = toRead.length > 0 ? await compareRecords(bound, toRead, options) : [];
    return { comparisons: direct.concat(byKey, keyless), progress };
  });
}

async function* walkKeys(bound: BoundMapping, seen: RefSet, options: ScanOptions): AsyncGenerator<Compared> {
  const { redis, mapping, table } = bound;
  const keyCount = (await countKeys(redis)) ?? 0;
  const hasOneKey = mapping.identity.onlyKey !== undefined;
  let listed = 0;
  yield* overlapped(keyBatches(bound, options.signal), IN_FLIGHT, async ({ refs, keysScanned }) => {
    listed += refs.length;
    const progress = hasOneKey ? fraction(listed, table.info.estimatedRows) : fraction(keysScanned, keyCount);
    const fresh = refs.filter((ref) => seen.add(ref));
    return { comparisons: fresh.length > 0 ? await compareRecords(bound, fresh, options) : [], progress };
  });
}

/**
 * One pass over a mapping that reads each record once, with no settle re-check. Whatever exists throughout, on a side that
 * is walked, is judged exactly once.
 */
export async function* scanRecords(
  bound: BoundMapping,
  { rows, keys, ...options }: WalkOptions,
): AsyncGenerator<Compared> {
  const { signal } = options;
  const seen = new RefSet();
  const rowShare = !rows ? 0 : keys ? ROW_SHARE : 1;
  for await (const { comparisons, progress } of rows ? walkRows(bound, seen, options) : []) {
    signal?.throwIfAborted();
    yield { comparisons, progress: progress * rowShare };
  }
  for await (const { comparisons, progress } of keys ? walkKeys(bound, seen, options) : []) {
    signal?.throwIfAborted();
    yield { comparisons, progress: rowShare + progress * (1 - rowShare) };
  }
}

/** The same for chosen records. */
export async function* scanRefs(
  bound: BoundMapping,
  refs: RecordRef[],
  options: ScanOptions = {},
): AsyncGenerator<Compared> {
  const seen = new RefSet();
  const distinct = refs.filter((ref) => seen.add(ref));
  let done = 0;
  for (const batch of bound.batchSize.split(distinct)) {
    options.signal?.throwIfAborted();
    done += batch.length;
    yield { comparisons: await compareRecords(bound, batch, options), progress: fraction(done, distinct.length) };
  }
}
