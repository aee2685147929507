import { itemAt } from '../../shared/batches.ts';
import type { RecordRef } from '../../shared/findings.ts';
import { compareRecords } from '../compare/compare-records.ts';
import type { Comparison } from '../compare/comparison.ts';
import { scanRecords } from '../compare/scan.ts';
import { Planner } from '../repair/planner.ts';
import { copyPolicy, type Planned, type Policy } from '../repair/policy.ts';
import type { StateRows } from '../sql/engine-state.ts';
import type { BoundMapping } from '../workspace/mappings.ts';
import { Absences } from './absences.ts';
import type { Dirty } from './backlog.ts';
import { type Causes, CLEARED, FIELD_LAPSED, INCREMENTED, LAPSED, REMOVED } from './causes.ts';
import type { Care, Destination, Inspection, InspectOptions, Result, Suspect } from './destination.ts';
import { Lapses } from './lapses.ts';
import { carryOut, type Decision } from './results.ts';
import type { EngineSettings } from './saved-state.ts';

/** What is known of one record in a batch, and what that allows. */
interface Case {
  comparison: Comparison;
  /** Columns that have a value and no field. */
  absent: string[];
  lapsed: boolean;
  removes: boolean;
  clears: string[];
}

const COPY = copyPolicy('sql');

const isSuspect = ({ status }: Comparison) =>
  status === 'different' || status === 'onlyRedis' || status === 'unreadable';

const policyOf = ({ removes, clears }: Case): Policy => ({
  ...COPY,
  removes,
  clears: (column) => clears.includes(column),
});

const cameBackInPart = (absent: string[]) =>
  `Its key expired, was evicted or was flushed, and came back without ${absent.join(', ')}, so it may have started again from nothing. Copy the row to Redis, or write the missing fields.`;

/** Saves records to their rows. SQL data goes only on an explicit removal, and only where the engine has `deletes`. */
export class SqlDestination implements Destination {
  readonly #bound: BoundMapping;
  readonly #deletes: boolean | 'cascade';
  readonly #lapses: Lapses;
  /** Redis lost keys without a word, so any key may have lapsed. */
  readonly #emptied: boolean;
  readonly #planner: Planner;
  readonly #absences: Absences | undefined;

  private constructor(bound: BoundMapping, { sync }: EngineSettings, lapses: Lapses, emptied: boolean) {
    this.#bound = bound;
    this.#deletes = ('deletes' in sync && sync.deletes) || false;
    this.#lapses = lapses;
    this.#emptied = emptied;
    this.#planner = new Planner(bound);
    this.#absences = sync.feed === 'keyspace' && (this.#deletes || emptied) ? new Absences() : undefined;
  }

  static async open(bound: BoundMapping, settings: EngineSettings, lapsed: StateRows, emptied: boolean) {
    return new SqlDestination(bound, settings, await Lapses.open(lapsed), emptied);
  }

  async *inspect({ signal, forecasts }: InspectOptions): AsyncGenerator<Inspection> {
    for await (const { comparisons, progress } of scanRecords(this.#bound, { rows: false, keys: true, signal })) {
      const found = comparisons.filter(isSuspect);
      const suspects = forecasts ? await this.#forecast(found, COPY, 0) : found.map(({ ref }) => ({ ref, causes: 0 }));
      const records = comparisons.filter(({ status }) => status !== 'skipped').length;
      yield { suspects, records, inRedis: records, progress };
    }
  }

  async inspectRemovals(refs: RecordRef[]): Promise<Inspection> {
    const found = (await compareRecords(this.#bound, refs)).filter(({ status }) => status === 'onlySql');
    const suspects = await this.#forecast(found, { ...COPY, removes: true }, REMOVED);
    return { suspects, records: 0, inRedis: 0, progress: 1 };
  }

  async converge(batch: Dirty[], care: Care): Promise<Result[]> {
    const refs = batch.map(({ ref }) => ref);
    const comparisons = await compareRecords(this.#bound, refs, { lean: true });
    await care.beforeWrite();
    const cases = batch.map(({ ref, causes }, at) =>
      this.#weigh(itemAt(comparisons, at), causes, care.laterCauses(ref)),
    );
    const stillLapsed = await this.#lapses.review(
      cases.map(({ comparison: { ref, row, stored }, absent, lapsed }) => ({
        ref,
        lapsed,
        isIncomplete: row !== null && (stored === null || absent.length > 0),
      })),
    );
    const policies = new Map(cases.map((one) => [one.comparison, policyOf(one)]));
    const planned = await this.#planner.plan(comparisons, (comparison) => policies.get(comparison) ?? COPY);
    const decisions = cases.map((one, at) => this.#decide(one, itemAt(planned, at), itemAt(stillLapsed, at)));
    const { journal, beforeCommit } = care;
    return carryOut(this.#bound, decisions, { journal, beforeCommit, cascades: this.#deletes === 'cascade' });
  }

  /** `later` may have happened before the read or after it, so it can forbid a removal but never allow one. */
  #weigh(comparison: Comparison, causes: Causes, later: Causes): Case {
    const { ref, row, opened, differences } = comparison;
    const { bindings, settings } = this.#bound.mapping;
    if (settings.counters) return { comparison, absent: [], lapsed: false, removes: false, clears: [] };

    // A new row takes defaults for the fields that its record lacks.
    const lacking = opened ? (row ? differences : bindings.all).filter((binding) => !opened.slots.has(binding)) : [];
    const absent = lacking.map(({ column }) => column.name);
    const all = causes | later;
    const fresh = this.#absences?.fresh(ref, absent) ?? [];
    const restarted =
      this.#emptied && row !== null && fresh.length > 0 && (all & (INCREMENTED | CLEARED)) === INCREMENTED;
    const mayBeCleared =
      this.#deletes !== false && row !== null && (all & (CLEARED | LAPSED | FIELD_LAPSED)) === CLEARED;
    if (comparison.status !== 'unreadable' && !restarted) {
      this.#absences?.note(ref, mayBeCleared ? absent.filter((column) => !fresh.includes(column)) : absent);
    }
    return {
      comparison,
      absent,
      lapsed: restarted || (all & LAPSED) !== 0,
      removes: this.#deletes !== false && (causes & REMOVED) !== 0 && (later & LAPSED) === 0,
      clears: mayBeCleared && causes & CLEARED ? fresh : [],
    };
  }

  #decide({ comparison, absent, clears }: Case, planned: Planned, isLapsed: boolean): Decision {
    const { change } = planned;
    if (change?.view.action === 'update') {
      if (isLapsed) return { failure: cameBackInPart(absent) };
      // The feed reports any later change, so a busy record need not hold still for its column to be cleared.
      change.basis = undefined;
    }
    return { change, failure: this.#failureOf(comparison, planned, clears) };
  }

  /** An absent field and a generated column are left alone as a matter of course, and are no reason to park. */
  #failureOf({ status, differences, opened, row }: Comparison, { problem }: Planned, clears: string[]) {
    if (problem?.outcome !== 'skipped' || status !== 'different' || opened?.isNull) return problem?.reason;
    const { mapping } = this.#bound;
    const isFlagged = differences.some(
      (binding) =>
        mapping.isBelowTotal(binding, opened?.slots.get(binding), row?.[binding.position] ?? null) ||
        (clears.includes(binding.column.name) && !binding.column.nullable),
    );
    return isFlagged ? problem.reason : undefined;
  }

  async #forecast(comparisons: Comparison[], policy: Policy, causes: Causes): Promise<Suspect[]> {
    const planned = await this.#planner.plan(comparisons, () => policy);
    return comparisons.map((comparison, index) => {
      const plan = itemAt(planned, index);
      return { ref: comparison.ref, causes, change: plan.change?.view, failure: this.#failureOf(comparison, plan, []) };
    });
  }
}
