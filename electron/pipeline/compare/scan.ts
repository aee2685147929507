import { utf8 } from '../../../shared/bytes.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import type { Row } from '../../model/mapping/shapes/shape.ts';
import { countKeys } from '../../stores/redis/key-count.ts';
import {
  batchesPerTrip,
  type Listed,
  listRecords,
  SCAN_COST,
  SCAN_COUNT,
  wholeScanCount,
} from '../../stores/redis/layouts/list-records.ts';
import { BatchSize, bytesIn } from '../../workspace/batch-size.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import { compareRecords, compareRows, type KeyedRow, type ReadOptions } from './compare-records.ts';
import { type Comparison, verdict } from './comparison.ts';
import { LEAST_IN_FLIGHT, overlapped, readAhead } from './overlap.ts';
import { type PackedRefs, packRefs, RefSet } from './ref-set.ts';

export interface Compared {
  comparisons: Comparison[];
  /** From 0 to 1, estimated. */
  progress: number;
}

type ScanOptions = Omit<ReadOptions, 'lock'>;

export interface WalkOptions extends ScanOptions {
  /**
   * Which sides to walk. Rows find what is only in SQL; keys find what is only in Redis. Rows that are walked `ifFaster`
   * find nothing that the keys would not: a server reads rows in order several times faster than by scattered ids.
   */
  rows: boolean | 'ifFaster';
  keys: boolean;
}

/** What the two walks of one pass share. */
interface Pass {
  bound: BoundMapping;
  options: ScanOptions;
  seen: RefSet;
  /** How many batches to have under way. */
  depth(): number;
}

/** About how many keys may be listed while the rows are walked, and wait. */
const LISTED_AHEAD = 1_000_000;
/** The part of a two-way pass that the rows take: the keys that they cover are not read again. */
const ROW_SHARE = 0.85;
/** The least part of a table that must have keys for walking it to be the faster way. */
const DENSE = 0.4;
/** A smaller table is not worth walking, and fewer rows do not show how many have keys. */
const FEW_ROWS = 1000;

/** Estimates can be low, so progress only nears 1. */
const fraction = (done: number, estimate: number) => Math.min(0.99, done / Math.max(estimate, done * 1.05, 1));

const refIn = ({ ref }: { ref: RecordRef }): RecordRef => ref;

/** Pages go by the size of rows alone, which is known a round trip before that of their records. */
async function* sizedPages({ records, pace }: BoundMapping, signal?: AbortSignal): AsyncGenerator<Row[]> {
  const pageSize = new BatchSize(pace);
  for await (const page of records.pages(signal, () => pageSize.fitting)) {
    pageSize.sample(page, bytesIn);
    yield page;
  }
}

async function* rowBatches({ bound, options: { signal } }: Pass): AsyncGenerator<Row[]> {
  for await (const page of readAhead(sizedPages(bound, signal), 1)) {
    for (const rows of bound.batchSize.split(page)) {
      await bound.pace.take(rows.length, signal);
      yield rows;
    }
  }
}

/** Among many other keys each answer to `SCAN` names few records, so up to this many answers make one batch. */
const MOST_GATHERED = 50;

type Listing = AsyncIterable<PackedRefs & Pick<Listed, 'keysScanned'>>;

async function* packed(listing: AsyncIterable<Listed>): Listing {
  for await (const { refs, keysScanned } of listing) yield { ...packRefs(refs), keysScanned };
}

async function* keyBatches({ bound, options, seen }: Pass, listing: Listing): AsyncGenerator<Listed> {
  const { pace, batchSize } = bound;
  const gathered: RecordRef[] = [];
  let [answers, keysScanned] = [0, 0];
  const take = function* () {
    for (const refs of batchSize.split(gathered.splice(0))) yield { refs, keysScanned };
  };
  for await (const listed of listing) {
    await pace.take(Math.min(SCAN_COST, pace.batchSize), options.signal);
    keysScanned = listed.keysScanned;
    for (const ref of seen.unpackNew(listed)) gathered.push(ref);
    const isDue = pace.isLimited || ++answers % MOST_GATHERED === 0 || gathered.length >= pace.batchSize / 2;
    if (gathered.length === 0) yield { refs: [], keysScanned };
    else if (isDue) yield* take();
  }
  yield* take();
}

/** Judges the records of the rows that `choose` keeps. */
function walkRows(pass: Pass, choose: (pairs: KeyedRow[]) => KeyedRow[]): AsyncGenerator<Compared> {
  const { bound, options } = pass;
  const { identity } = bound.mapping;
  const mayBeAmbiguous = identity.columns.length > 1;
  let done = 0;
  return overlapped(rowBatches(pass), pass.depth, async (batch) => {
    done += batch.length;
    const progress = fraction(done, bound.table.info.estimatedRows);
    const pairs: KeyedRow[] = [];
    const keyless: Comparison[] = [];
    for (const row of batch) {
      const ref = identity.refOf(row);
      if (ref) pairs.push({ ref, row });
      else keyless.push(verdict({ key: utf8('') }, 'skipped'));
    }
    const whole: KeyedRow[] = [];
    const toRead: RecordRef[] = [];
    for (const pair of choose(pairs)) {
      if (mayBeAmbiguous && identity.idsOf(pair.ref).length > 1) toRead.push(pair.ref);
      else whole.push(pair);
    }
    const direct = await compareRows(bound, whole, options);
    const byKey = toRead.length > 0 ? await compareRecords(bound, toRead, options) : [];
    return { comparisons: direct.concat(byKey, keyless), progress };
  });
}

/** Judges the records that rows lead to, for as long as enough rows have one. All else is left to the keys. */
async function* walkCachedRows(pass: Pass): AsyncGenerator<Compared> {
  let [walked, cached] = [0, 0];
  for await (const { comparisons: all, progress } of walkRows(pass, (pairs) => pairs)) {
    const comparisons = pass.seen.keepNew(
      all.filter(({ stored }) => stored !== null),
      refIn,
    );
    yield { comparisons, progress };
    walked += all.length;
    cached += comparisons.length;
    if (cached < (walked - FEW_ROWS) * DENSE) return;
  }
}

/** A view may be slow to walk, and under a rate limit each row that has no key would take the turn of one that has. */
function mayBeDense({ table: { info }, mapping, layout, pace }: BoundMapping, keyCount: number): boolean {
  if (info.isView || mapping.settings.rows || pace.isLimited || info.estimatedRows < FEW_ROWS) return false;
  return layout.memberScan ? mapping.settings.where === undefined : keyCount >= info.estimatedRows * DENSE;
}

function walkKeys(pass: Pass, listing: Listing, keyCount: number): AsyncGenerator<Compared> {
  const { bound, options } = pass;
  const hasOneKey = bound.mapping.identity.onlyKey !== undefined;
  return overlapped(keyBatches(pass, listing), pass.depth, async ({ refs, keysScanned }) => {
    const progress = hasOneKey
      ? fraction(pass.seen.size, bound.table.info.estimatedRows)
      : fraction(keysScanned, keyCount);
    return { comparisons: refs.length > 0 ? await compareRecords(bound, refs, options) : [], progress };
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
  const { redis, layout, mapping, pace, batchSize } = bound;
  const { signal } = options;
  const recordsPerTrip = pace.isLimited ? 1 : SCAN_COUNT * (await batchesPerTrip(redis));
  const inFlight = () => Math.min(recordsPerTrip, LEAST_IN_FLIGHT * batchSize.fitting);
  const depth = () => Math.max(LEAST_IN_FLIGHT, inFlight() / pace.batchSize);
  const counting = keys ? countKeys(redis).then((count = 0) => count) : 0;
  const listed = keys ? packed(listRecords(redis, layout, mapping.identity, signal)) : [];
  const listing = readAhead(listed, pace.isLimited ? 1 : Math.ceil(LISTED_AHEAD / (await wholeScanCount(redis))));

  try {
    const walksRows = rows === true || (rows && mayBeDense(bound, await counting));
    const pass = { bound, options, seen: new RefSet(walksRows ? bound.table.info.estimatedRows : 0), depth };
    const byRows = rows === true ? walkRows(pass, (pairs) => pass.seen.keepNew(pairs, refIn)) : walkCachedRows(pass);
    let reached = 0;
    for await (const { comparisons, progress } of walksRows ? byRows : []) {
      signal?.throwIfAborted();
      reached = progress * (keys ? ROW_SHARE : 1);
      yield { comparisons, progress: reached };
    }
    for await (const { comparisons, progress } of walkKeys(pass, listing, await counting)) {
      signal?.throwIfAborted();
      yield { comparisons, progress: reached + progress * (1 - reached) };
    }
  } finally {
    listing.destroy();
  }
}

/** The same for chosen records. */
export async function* scanRefs(
  bound: BoundMapping,
  refs: RecordRef[],
  options: ScanOptions = {},
): AsyncGenerator<Compared> {
  const distinct = new RefSet().keepNew(refs, (ref) => ref);
  let done = 0;
  for (const batch of bound.batchSize.split(distinct)) {
    options.signal?.throwIfAborted();
    done += batch.length;
    yield { comparisons: await compareRecords(bound, batch, options), progress: fraction(done, distinct.length) };
  }
}
