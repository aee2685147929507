import { itemAt } from '../../../../shared/batches.ts';
import type { Bytes } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { type RecordRef, refId } from '../../../../shared/findings.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import { compareRecords } from '../../../pipeline/compare/compare-records.ts';
import type { Comparison } from '../../../pipeline/compare/comparison.ts';
import { scanRecords } from '../../../pipeline/compare/scan.ts';
import { pack, unpack } from '../../../pipeline/repair/state-format.ts';
import type { WriteResult } from '../../../pipeline/repair/write-result.ts';
import type { SqlSession } from '../../../stores/sql/database.ts';
import type { StateRows } from '../../../stores/sql/engine-state.ts';
import type { BoundMapping } from '../../../workspace/mappings.ts';
import type { DirtyRecord } from '../backlog.ts';
import type { Destination, DriftCandidate, Inspection, InspectOptions, Result, WriteContext } from '../destination.ts';
import { carryOut, type Decision } from '../results.ts';
import type { SavedState } from '../saved-state.ts';
import { amountsOf, countersOf, planAddition } from './amounts.ts';
import { idAt, ledgerId, type Move, type Staged, Staging } from './staging.ts';

const LEDGER_KEPT_MS = 3_600_000;
const PRUNE_EVERY_MS = 60_000;
const PRUNE_PAGE = 1000;

const suspectOf = (ref: RecordRef, { change, failure }: Decision): DriftCandidate => ({
  ref,
  causes: 0,
  change: change?.view,
  failure,
});

/**
 * Adds counters to their rows exactly once, through crashes and a second flusher.
 *
 * 1. A script moves a record's amounts to a staging key with a name that is never used again.
 * 2. One transaction adds them to the row and inserts that name into the ledger, then checks that the key still exists.
 * 3. The staging key is deleted.
 *
 * A staging key found later is added only if the ledger lacks it. A name leaves the ledger only after its key has gone,
 * so whoever inserts it a second time fails the check in step 2. What this cannot survive is Redis going back in time,
 * which is why a restart holds the engine.
 */
export class DrainDestination implements Destination {
  readonly #bound: BoundMapping;
  readonly #ledger: StateRows;
  readonly #staging: Staging;
  /** By record: staging keys that may exist. */
  readonly #unfinished = new Map<string, Set<Bytes>>();
  #knowsLeftovers = false;
  #prunedAt = 0;

  constructor(bound: BoundMapping, state: SavedState) {
    this.#bound = bound;
    this.#ledger = state.rows('ledger');
    this.#staging = new Staging(bound.redis, bound.mapping.settings.layout ?? 'hash', state.id);
  }

  async *inspect({ signal, forecasts }: InspectOptions): AsyncGenerator<Inspection> {
    for await (const staged of this.#leftovers(signal)) {
      const groups = byRecord(staged);
      const decisions = forecasts ? await this.#plan(groups) : [];
      const suspects = groups.map(({ ref }, index) => suspectOf(ref, decisions[index] ?? {}));
      yield { suspects, records: 0, inRedis: 0, progress: 0 };
    }
    for await (const { comparisons, progress } of scanRecords(this.#bound, { rows: false, keys: true, signal })) {
      const suspects = comparisons.flatMap((comparison) => {
        const decision = this.#forecast(comparison);
        return decision ? [suspectOf(comparison.ref, decision)] : [];
      });
      const records = comparisons.filter(({ status }) => status !== 'skipped').length;
      yield { suspects, records, inRedis: records, progress };
    }
  }

  async converge(batch: DirtyRecord[], context: WriteContext): Promise<Result[]> {
    const refs = batch.map(({ ref }) => ref);
    if (!this.#knowsLeftovers) for await (const _ of this.#leftovers());
    await this.#prune();
    const results = await this.#finish(refs, context);
    // While earlier amounts are stuck, later ones stay in their record, where they can be seen.
    const free = refs.filter((ref) => !this.#unfinished.has(refId(ref)));
    for (const [id, failure] of await this.#stage(free, context)) results.set(id, { ...results.get(id), failure });
    for (const [id, result] of await this.#finish(free, context)) results.set(id, result);
    return refs.map((ref) => results.get(refId(ref)) ?? {});
  }

  async *#leftovers(signal?: AbortSignal): AsyncGenerator<Staged[]> {
    for await (const staged of this.#staging.leftovers(signal)) {
      for (const { ref, key } of staged) this.#expect(ref, key);
      yield staged;
    }
    this.#knowsLeftovers = true;
  }

  /** Undefined if the record has nothing to add. */
  #forecast(comparison: Comparison): Decision | undefined {
    const { ref, id, row, status, reason } = comparison;
    if (status === 'unreadable') return { failure: msg('sync.unreadableLeft', { reason }) };
    const amounts = amountsOf(countersOf(this.#bound, comparison));
    return id && amounts.length > 0 ? planAddition(this.#bound, { ref, id, amounts }, row) : undefined;
  }

  /** Step 1. Resolves to the failures, by record. */
  async #stage(refs: RecordRef[], context: WriteContext): Promise<Map<string, Message>> {
    const failures = new Map<string, Message>();
    const moves: [Bytes, Move][] = [];
    for (const comparison of await compareRecords(this.#bound, refs)) {
      const { ref, id = [] } = comparison;
      const { change, failure } = this.#forecast(comparison) ?? {};
      if (failure !== undefined) failures.set(refId(ref), failure);
      if (!change) continue;
      const fields = countersOf(this.#bound, comparison).map(([{ column }, { source }]): Move['fields'][number] => [
        source?.field ?? ref.member ?? ref.key,
        column.name,
      ]);
      moves.push([this.#staging.nameFor(ref.key), { ref, id, fields }]);
    }
    if (moves.length === 0) return failures;
    await context.beforeWrite();
    // Noted before the script is sent, since a lost connection leaves its outcome unknown.
    for (const [key, { ref }] of moves) this.#expect(ref, key);
    for (const [index, reply] of (await this.#staging.stage(moves)).entries()) {
      if (reply instanceof KeyrowError) failures.set(refId(itemAt(moves, index)[1].ref), reply.wording);
    }
    return failures;
  }

  /** Steps 2 and 3, for whatever is staged for these records. */
  async #finish(refs: RecordRef[], context: WriteContext): Promise<Map<string, Result>> {
    const keys = refs.flatMap((ref) => [...(this.#unfinished.get(refId(ref)) ?? [])]);
    if (keys.length === 0) return new Map();
    const staged = await this.#staging.read(keys);
    const added = await this.#ledger.among(staged.map(({ key }) => ledgerId(key)));
    const groups = byRecord(staged.filter(({ key }) => !added.has(ledgerId(key))));
    const decisions = await this.#plan(groups);
    const written = groups.filter((_, index) => itemAt(decisions, index).change);

    const beforeCommit = async (session: SqlSession, outcomes: WriteResult[]) => {
      const made = written.flatMap((group, index) => (itemAt(outcomes, index).outcome === 'applied' ? group.keys : []));
      await this.#ledger.insert(
        session,
        made.map((key) => [ledgerId(key), pack({ key })]),
      );
      const exist = await this.#staging.exist(made);
      await context.beforeWrite();
      if (exist.includes(false)) throw new KeyrowError('conflict', msg('sync.flushedElsewhere'));
    };
    const results = await carryOut(this.#bound, decisions, { journal: context.journal, beforeCommit });

    const stuck = groups.filter((_, index) => !itemAt(results, index).action);
    const kept = new Set(stuck.flatMap((group) => group.keys));
    await this.#staging.remove(staged.map(({ key }) => key).filter((key) => !kept.has(key)));
    for (const ref of refs) this.#unfinished.delete(refId(ref));
    for (const { ref, keys } of stuck) for (const key of keys) this.#expect(ref, key);
    return new Map(groups.map(({ ref }, index) => [refId(ref), itemAt(results, index)]));
  }

  async #plan(groups: Group[]): Promise<Decision[]> {
    const { table } = this.#bound;
    const rows = await table.byIds(
      groups.map(({ id }) => id),
      (statement) => table.sql.rows(statement),
    );
    return groups.map((group, index) => planAddition(this.#bound, group, itemAt(rows, index)));
  }

  #expect(ref: RecordRef, key: Bytes): void {
    this.#unfinished.set(refId(ref), (this.#unfinished.get(refId(ref)) ?? new Set<Bytes>()).add(key));
  }

  async #prune(): Promise<void> {
    if (Date.now() - this.#prunedAt < PRUNE_EVERY_MS) return;
    const cutOff = idAt(Date.now() - LEDGER_KEPT_MS);
    for (let after: string | undefined = ''; after !== undefined; ) {
      const old: [Bytes, Bytes][] = (await this.#ledger.page(after, PRUNE_PAGE)).filter(([id]) => id < cutOff);
      const exist = await this.#staging.exist(old.map(([, content]) => unpack<{ key: Bytes }>(content).key));
      await this.#ledger.remove(old.filter((_, index) => !exist[index]).map(([id]) => id));
      after = old[PRUNE_PAGE - 1]?.[0];
    }
    this.#prunedAt = Date.now();
  }
}

/** All that is staged for one record. */
type Group = Omit<Staged, 'key'> & { keys: Bytes[] };

function byRecord(staged: Staged[]): Group[] {
  const groups = new Map<string, Group>();
  for (const { key, ref, id, amounts } of staged) {
    const known = groups.get(refId(ref));
    groups.set(refId(ref), {
      ref,
      id,
      amounts: [...(known?.amounts ?? []), ...amounts],
      keys: [...(known?.keys ?? []), key],
    });
  }
  return [...groups.values()];
}
