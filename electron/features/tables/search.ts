import type { Holder } from '../../../shared/api/tables.ts';
import { inBatches, itemAt } from '../../../shared/batches.ts';
import { isDrift, type RecordRef, refId, type Status } from '../../../shared/findings.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import { attempt } from '../../model/codecs/codec.ts';
import { type Dependency, dependenciesOf, type LookupStep } from '../../model/mapping/dependencies.ts';
import { MAX_DIFFERENCES } from '../../model/mapping/related-comparison.ts';
import type { Id } from '../../model/mapping/template.ts';
import { addTtls } from '../../pipeline/compare/compare-records.ts';
import type { Comparison } from '../../pipeline/compare/comparison.ts';
import { scanRefs } from '../../pipeline/compare/scan.ts';
import { findDrift } from '../../pipeline/compare/settle.ts';
import { countKeys } from '../../stores/redis/key-count.ts';
import { WrongType } from '../../stores/redis/layouts/layout.ts';
import { listRecords } from '../../stores/redis/layouts/list-records.ts';
import { isIndexed } from '../../stores/sql/catalog.ts';
import { lookUpRecords } from '../../stores/sql/record-lookup.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import { isLookup, isSameTable, type Place, PlaceFinder, pathOfField } from './places.ts';
import type { Cells } from './rows.ts';

/** What a glance may cost in each mapping: records read, key names passed over, and rows read without an index. */
const GLANCE = { records: 10_000, keys: 200_000, unindexedRows: 100_000 };

export interface SearchOptions {
  /** For a page: bounds the work, and leaves out counts, which hold none of a row's values. */
  isGlance?: boolean;
  /** Reads each record once, for a plan that does not depend on what is stale. */
  skipsSettling?: boolean;
  settleMs?: number;
  signal?: AbortSignal;
}

/** A record that holds one of the rows. */
export interface Hit extends Pick<Holder, 'role' | 'path' | 'status' | 'differsElsewhere'> {
  row: number;
  comparison: Comparison;
}

export interface Step {
  hits: Hit[];
  progress: number;
}

/** Whether a difference in this copy of the row is among those that stood still. */
function statusAt({ mapping }: BoundMapping, comparison: Comparison, { role, stale }: Place): Status {
  const { differences, related = [], opened, row } = comparison;
  const status = comparison.status as Status;
  if (role === 'record' || role === 'lookup' || !row) return status;
  if (stale.length === 0) return 'equal';
  if (status !== 'different' || related.length >= MAX_DIFFERENCES) return status;
  const settled = [
    ...differences.map((binding) => pathOfField('', mapping.bindings, binding, opened)),
    ...related.map(({ field }) => field),
  ];
  return stale.some((path) => settled.includes(path)) ? status : 'unsettled';
}

/**
 * Finds the records of one mapping that hold some rows. The tables say which should, by the routes that feeds follow. Only
 * Redis knows which still do, such as the list that a row has left, so then the mapping's keys are read too.
 */
export class MappingSearch {
  /** Why it may have missed some, once it has run. */
  readonly gaps: Message[] = [];
  readonly #bound: BoundMapping;
  readonly #rows: Cells[];
  readonly #options: SearchOptions;
  readonly #dependencies: Dependency[];
  readonly #finder: PlaceFinder;
  /** The records that the tables lead to, with the rows that lead there. */
  readonly #routed = new Map<string, { ref: RecordRef; places: Place[] }>();
  #followedAll = true;

  constructor(bound: BoundMapping, table: TableInfo, rows: Cells[], options: SearchOptions) {
    this.#bound = bound;
    this.#rows = rows;
    this.#options = options;
    this.#dependencies = dependenciesOf(bound.mapping).filter(
      (dependency) => isSameTable(dependency.table, table) && !(options.isGlance && dependency.isCounted),
    );
    this.#finder = new PlaceFinder(bound.mapping, table, rows);
  }

  async *run(): AsyncGenerator<Step> {
    for (const dependency of this.#dependencies) await this.#follow(dependency);
    yield* this.#judge(await this.#existing([...this.#routed.values()].map(({ ref }) => ref)), 0, 0.4);

    const { mapping } = this.#bound;
    const mayHaveMoved = this.#dependencies.some(({ isOwn, isCounted }) => (isOwn ? isLookup(mapping) : !isCounted));
    if (this.#followedAll && !mayHaveMoved) return;
    const others: RecordRef[] = [];
    for await (const progress of this.#scan(others)) yield { hits: [], progress: 0.4 + progress * 0.3 };
    yield* this.#judge(others, 0.7, 0.3);
  }

  async #follow({ route, isOwn, isCounted }: Dependency): Promise<void> {
    const { mapping, table } = this.#bound;
    const { isGlance, signal } = this.#options;
    const cut = route?.start.find(({ name }) => this.#rows.some((cells) => !cells.has(name)));
    if (cut) this.gaps.push(msg('tables.tooLongToFollow', { name: mapping.name, column: cut.name }));
    const starts = this.#rows
      .map((cells, row) => ({ row, id: route?.start.map(({ name }) => cells.get(name) ?? null) ?? [] }))
      .filter((start): start is { row: number; id: Id } => !start.id.includes(null));
    const found =
      route &&
      (!isGlance || (await this.#isCheap(route.steps))) &&
      (await lookUpRecords(
        table.sql,
        route.steps,
        starts.map(({ id }) => id),
        signal,
        isGlance ? GLANCE.records : undefined,
      ));
    if (!found) this.#followedAll = false;
    const role = isCounted ? 'count' : isOwn ? 'record' : mapping.settings.rows ? 'list' : 'embedded';
    for (const [at, ids] of (found || []).entries()) {
      for (const ref of ids.flatMap((id) => mapping.identity.refOf(id) ?? [])) {
        const known = this.#routed.get(refId(ref)) ?? { ref, places: [] };
        known.places.push({ row: itemAt(starts, at).row, role, path: '', stale: [] });
        this.#routed.set(refId(ref), known);
      }
    }
  }

  async #isCheap(steps: LookupStep[]): Promise<boolean> {
    for (const { table, by } of steps) {
      const isSmall = !table.isView && table.estimatedRows <= GLANCE.unindexedRows;
      if (!isSmall && !(by[0] && (await isIndexed(this.#bound.table.sql, table, by[0])))) return false;
    }
    return true;
  }

  /** Spares the database the rows of what is not cached. Under full coverage, a key that is absent is news too. */
  async #existing(refs: RecordRef[]): Promise<RecordRef[]> {
    const { redis, mapping, pace } = this.#bound;
    if (mapping.settings.coverage === 'full') return refs;
    const existing: RecordRef[] = [];
    for (const batch of inBatches(refs, pace.batchSize)) {
      await pace.take(batch.length, this.#options.signal);
      const replies = await redis.batch(batch.map(({ key }) => ['EXISTS', key]));
      existing.push(...batch.filter((_, at) => replies[at] !== '0'));
    }
    return existing;
  }

  /** Adds the other records that may hold a row: all of them, unless every route was followed. */
  async *#scan(others: RecordRef[]): AsyncGenerator<number> {
    const { redis, layout, mapping, batchSize } = this.#bound;
    const { isGlance, signal } = this.#options;
    const keyCount = (await countKeys(redis)) || Infinity;
    let listed = 0;
    for await (const { refs, keysScanned } of listRecords(redis, layout, mapping.identity, signal)) {
      const fresh = refs.filter((ref) => !this.#routed.has(refId(ref)) && mapping.identity.idsOf(ref).length > 0);
      if (isGlance && (listed >= GLANCE.records || keysScanned > GLANCE.keys)) {
        this.gaps.push(msg('tables.notAllSearched', { name: mapping.name }));
        return;
      }
      listed += fresh.length;
      for (const batch of batchSize.split(fresh))
        others.push(...(this.#followedAll ? await this.#holding(batch) : batch));
      yield Math.min(1, keysScanned / keyCount);
    }
  }

  /** Those whose cached value shows one of the rows. It asks nothing of the database. */
  async #holding(refs: RecordRef[]): Promise<RecordRef[]> {
    const { redis, layout, mapping, pace, batchSize } = this.#bound;
    await pace.take(refs.length, this.#options.signal);
    const records = (await layout.read(redis, refs)).map((found) => (found instanceof WrongType ? null : found));
    batchSize.observe(
      records.length,
      records.flat().reduce((sum, part) => sum + (part?.length ?? 0), 0),
    );
    return refs.filter((_, at) => {
      const stored = records[at] ?? null;
      return stored !== null && attempt(() => this.#finder.placesIn(mapping.shape.open(stored)))?.length;
    });
  }

  async *#judge(refs: RecordRef[], start: number, share: number): AsyncGenerator<Step> {
    const { skipsSettling, settleMs, signal, isGlance } = this.#options;
    const bound = this.#bound;
    const batches = skipsSettling ? scanRefs(bound, refs, { signal }) : findDrift(bound, { refs, settleMs, signal });
    for await (const { comparisons, progress } of batches) {
      const hits = comparisons.flatMap((comparison) => this.#hitsIn(comparison));
      const lackingTtl = hits.map(({ comparison }) => comparison).filter(({ ttlMs }) => ttlMs === undefined);
      if (!isGlance) await addTtls(bound, lackingTtl);
      yield { hits, progress: start + progress * share };
    }
  }

  /** One for each row that the record holds, however often. One that cannot be read is taken to hold those it should. */
  #hitsIn(read: Comparison): Hit[] {
    const { status, stored, ref, row, id } = read;
    if (stored === null && status !== 'onlySql' && status !== 'unreadable') return [];
    const { shape } = this.#bound.mapping;
    const opened = read.opened ?? (stored === null ? undefined : attempt(() => shape.open(stored)));
    const comparison = { ...read, opened };
    const places =
      status === 'unreadable'
        ? (this.#routed.get(refId(ref))?.places ?? [])
        : this.#finder.placesIn(opened, row ?? undefined, id);
    const wanted = places.filter(({ role }) => !(this.#options.isGlance && role === 'count'));
    return Array.from(groupBy(wanted, (place) => place.row).values(), (own) => {
      const judged = own.map((place) => ({
        ...place,
        status: status === 'unreadable' ? status : statusAt(this.#bound, comparison, place),
      }));
      const { stale: _, ...worst } =
        judged.find((place) => isDrift(place.status)) ??
        judged.find((place) => place.status !== 'equal') ??
        itemAt(judged, 0);
      return { ...worst, differsElsewhere: worst.status === 'equal' && status === 'different', comparison };
    });
  }
}
