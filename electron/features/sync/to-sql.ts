import { itemAt } from '../../../shared/batches.ts';
import { QUESTIONS } from '../../../shared/engines.ts';
import { hasCode, wordingOf } from '../../../shared/errors.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import { compareRecords } from '../../pipeline/compare/compare-records.ts';
import type { Comparison } from '../../pipeline/compare/comparison.ts';
import { RefSet } from '../../pipeline/compare/ref-set.ts';
import { scanRecords } from '../../pipeline/compare/scan.ts';
import { Answers } from '../../pipeline/repair/answers.ts';
import { Planner } from '../../pipeline/repair/planner.ts';
import { copyPolicy, type Planned, type Policy } from '../../pipeline/repair/policy.ts';
import type { WriteOptions } from '../../pipeline/repair/write-result.ts';
import { writeGuarded } from '../../stores/redis/guarded-write.ts';
import type { Host } from '../../workspace/host.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { DirtyRecord } from './backlog.ts';
import { type ChangeCauses, MISSING, REMOVED } from './causes.ts';
import { absentColumns, countsOf } from './counts.ts';
import type { Destination, DriftCandidate, Inspection, InspectOptions, Result, WriteContext } from './destination.ts';
import { EngineHistory } from './engine-history.ts';
import type { RedisUncertainty } from './holds.ts';
import { KeyNotes } from './key-notes.ts';
import type { KeyNote, KeyRules } from './key-rules.ts';
import type { RedisMark } from './redis-mark.ts';
import { carryOut, type Decision } from './results.ts';
import type { EngineSettings, SavedState } from './saved-state.ts';
import { type RecordFacts, type SavingStep, savedNote, stepFor } from './saving-steps.ts';

/** For so long, a key that a snapshot brings back is known to have had its row deleted. */
const DELETED_KEPT_MS = 7 * 86_400_000;

const COPY = copyPolicy('sql');

const isQuestion = (note: KeyNote | undefined) => QUESTIONS.some((question) => question === note?.state);

/** One record on its way through a batch. */
interface Task {
  reading: RecordFacts;
  /** As it is stored. */
  note: KeyNote | undefined;
  step: SavingStep;
}

const refOf = ({ reading }: Task) => reading.comparison.ref;

/** Saves records to their rows, by the rules of `key-rules.ts`. */
export class SqlDestination implements Destination {
  readonly #bound: BoundMapping;
  readonly #rules: KeyRules;
  readonly #cascades: boolean;
  readonly #listens: boolean;
  readonly #notes: KeyNotes;
  readonly #answers: Answers;
  readonly #history: EngineHistory;
  readonly #planner: Planner;
  /** Records that a pass in doubt put to a person. */
  readonly #shown = new RefSet();
  /** Records that were dealt with since the pass began, which may have read them earlier. */
  #handled: RefSet | undefined;
  /** A pass that would overwrite rows is held. Totals never are. */
  #isInDoubt: boolean;
  /** Columns of foreign keys. Their numbers name rows, and count nothing. */
  #references: string[] = [];

  private constructor(
    host: Host,
    bound: BoundMapping,
    settings: EngineSettings,
    notes: KeyNotes,
    doubt?: RedisUncertainty,
  ) {
    const { sync, onRestart, counters, layout } = settings;
    const deletes = 'deletes' in sync && sync.deletes;
    this.#bound = bound;
    this.#rules = { onRestart, counters, layout, deletes: Boolean(deletes) };
    this.#cascades = deletes === 'cascade';
    this.#listens = sync.feed === 'keyspace';
    this.#isInDoubt = doubt !== undefined && !counters;
    this.#notes = notes;
    this.#answers = new Answers(bound.table.sql, settings);
    this.#history = new EngineHistory(host, bound);
    this.#planner = new Planner(bound);
  }

  static async open(
    host: Host,
    bound: BoundMapping,
    settings: EngineSettings,
    state: SavedState,
    doubt?: RedisUncertainty,
  ) {
    const isReset = doubt === 'restarted' || doubt === 'flushed';
    const notes = await KeyNotes.open(bound, state, { isReset, hasRun: doubt === undefined });
    const keys = await bound.table.sql.catalog.foreignKeys({ table: bound.table.info.location, as: 'child' });
    const destination = new SqlDestination(host, bound, settings, notes, doubt);
    destination.#references = keys.flatMap(({ columns }) => columns);
    return destination;
  }

  get wantsPass(): boolean {
    return this.#notes.needPass;
  }

  start(mark: RedisMark): void {
    this.#notes.start(mark);
  }

  caughtUp(): Promise<void> {
    this.#isInDoubt = false;
    return this.#notes.complete();
  }

  close(): Promise<void> {
    return this.#history.close();
  }

  async *inspect({ signal, forecasts }: InspectOptions): AsyncGenerator<Inspection> {
    const [found, handled] = [new RefSet(), new RefSet()];
    this.#handled = handled;
    try {
      const options = { rows: false, keys: true, signal, ttls: 'none' } as const;
      for await (const { comparisons, progress } of scanRecords(this.#bound, options)) {
        const present = comparisons.filter(({ status, stored }) => stored !== null || status === 'unreadable');
        for (const { ref } of present) found.add(ref);
        const tasks = await this.#prepare(present, () => 0);
        const isSettled = ({ reading, note, step }: Task) =>
          reading.comparison.status === 'equal' && step.note?.state === 'saved' && (note?.state ?? 'saved') === 'saved';
        await this.#note(tasks.filter((task) => isSettled(task) && !handled.has(refOf(task))));
        const suspects = await this.#suspects(
          tasks.filter((task) => !isSettled(task)),
          forecasts,
        );
        const records = comparisons.filter(({ status }) => status !== 'skipped').length;
        yield { suspects, records, inRedis: records, progress };
      }
      for await (const notes of this.#notes.pages()) {
        signal?.throwIfAborted();
        const absent = notes.filter(({ ref }) => !found.has(ref) && !handled.has(ref));
        const old = absent.filter(({ state, at = 0 }) => state === 'deleted' && Date.now() - at > DELETED_KEPT_MS);
        await this.#notes.write(old.map((note) => ({ ref: note.ref, from: note, to: undefined })));
        const refs = absent.filter(({ state }) => state !== 'deleted').map(({ ref }) => ref);
        yield* this.#inspectAbsent(refs, MISSING, forecasts);
      }
    } finally {
      if (this.#handled === handled) this.#handled = undefined;
    }
  }

  inspectRemovals(refs: RecordRef[]): AsyncGenerator<Inspection> {
    return this.#inspectAbsent(refs, REMOVED, true);
  }

  async converge(batch: DirtyRecord[], context: WriteContext): Promise<Result[]> {
    const refs = batch.map(({ ref }) => ref);
    const comparisons = await compareRecords(this.#bound, refs, { ttls: 'none' });
    const tasks = await this.#prepare(comparisons, (at) => itemAt(batch, at).causes, context);
    await this.#note(tasks);
    for (const [at, dirty] of batch.entries()) {
      dirty.causes = itemAt(tasks, at).step.causes;
      this.#handled?.add(dirty.ref);
    }
    await this.#add(
      tasks.filter(({ step }) => step.addition),
      context,
    );

    const decisions = await this.#decide(tasks);
    const results = await this.#write(tasks, decisions, context);
    const written = tasks.filter(({ step }, at) => step.write?.noteAfter && itemAt(results, at).action);
    for (const { step } of written) step.note = step.write?.noteAfter;
    await this.#note(written);
    return results;
  }

  /** Gathers what is known of records that were just read, and works out the step for each. It writes nothing. */
  async #prepare(
    comparisons: Comparison[],
    causesAt: (at: number) => ChangeCauses,
    context?: WriteContext,
  ): Promise<Task[]> {
    if (comparisons.length === 0) return [];
    const { mapping } = this.#bound;
    const refs = comparisons.map(({ ref }) => ref);
    const [notes, { redis, expiries }] = await Promise.all([
      this.#notes.read(refs),
      this.#notes.survey(comparisons),
      context?.beforeWrite(),
    ]);
    const asked = refs.filter((_, at) => isQuestion(notes[at]));
    const answers = new Map((await this.#answers.read(asked)).map((answer, at) => [asked[at], answer]));
    const heardAll = this.#listens && Boolean(context?.isLive());

    return comparisons.map((comparison, at) => {
      const { ref, row, stored } = comparison;
      const lacks = stored === null ? [] : absentColumns(mapping, comparison);
      const reading: RecordFacts = {
        comparison,
        note: notes[at] ?? (stored === null ? undefined : this.#notes.inherited(ref, lacks, redis)),
        causes: causesAt(at),
        later: context?.laterCauses(ref) ?? 0,
        heardAll,
        redis,
        hasRow: row !== null,
        counts:
          stored === null
            ? []
            : countsOf(mapping, comparison).filter(({ column }) => !this.#references.includes(column)),
        lacks,
        expiresAt: expiries[at],
        answer: answers.get(ref),
        isReleased: context?.journal !== undefined && this.#shown.has(ref),
      };
      return { reading, note: notes[at], step: this.#stepFor(reading) };
    });
  }

  #stepFor(reading: RecordFacts): SavingStep {
    return stepFor(this.#bound.mapping, reading, this.#rules, this.#notes.keysExpire);
  }

  /** Saves the steps' notes. A question is opened before its note and closed after it, so no old answer can apply. */
  async #note(tasks: Task[]): Promise<void> {
    const isNew = ({ note, step }: Task) => note?.state !== step.note?.state || note?.era !== step.note?.era;
    await this.#answers.ask(tasks.filter((task) => isQuestion(task.step.note) && isNew(task)).map(refOf));
    await this.#notes.write(tasks.map((task) => ({ ref: refOf(task), from: task.note, to: task.step.note })));
    await this.#answers.close(tasks.filter(({ note, step }) => isQuestion(note) && !isQuestion(step.note)).map(refOf));
    for (const task of tasks) task.note = task.step.note;
  }

  /** Their notes say `adding` by now, so after a crash a number is added again only if it is still below its row. */
  async #add(tasks: Task[], context: WriteContext): Promise<void> {
    if (tasks.length === 0) return;
    await context.beforeCommit();
    const outcomes = await writeGuarded(
      this.#bound.redis,
      tasks.flatMap(({ step }) => step.addition ?? []),
    );
    const comparisons = await compareRecords(this.#bound, tasks.map(refOf), { ttls: 'none' });
    await context.beforeWrite();
    for (const [at, task] of tasks.entries()) {
      const [outcome, comparison] = [itemAt(outcomes, at), itemAt(comparisons, at)];
      const { reading, step } = task;
      // It may have started yet again since the addition.
      const isLower = countsOf(this.#bound.mapping, comparison).some(
        ({ column, isLower }) => isLower && step.note?.counts?.[column] !== undefined,
      );
      if (outcome instanceof Error) task.step = { ...step, write: undefined, result: { failure: outcome.wording } };
      else if (outcome !== 'made' || isLower) task.step = { ...step, write: undefined, result: { again: true } };
      else task.step = { ...step, note: savedNote(reading) };
      task.reading = { ...reading, comparison };
    }
    await this.#note(tasks);
  }

  async #decide(tasks: Task[]): Promise<Decision[]> {
    const policies = new Map<Comparison, Policy>();
    for (const { reading, step } of tasks) {
      const { removes = false, clears = [] } = step.write ?? {};
      if (step.write) policies.set(reading.comparison, { ...COPY, removes, clears: (name) => clears.includes(name) });
    }
    const planned = await this.#planner.plan([...policies.keys()], (comparison) => policies.get(comparison) ?? COPY);
    let next = 0;
    return tasks.map(({ reading: { comparison }, step: { write } }) => {
      if (!write) return {};
      const plan = itemAt(planned, next++);
      const { change } = plan;
      // The feed reports any later change, so a busy record need not hold still for its column to be cleared.
      if (change?.view.action === 'update') change.basis = undefined;
      return { change, failure: this.#failureOf(comparison, plan, write.clears) };
    });
  }

  /** A released pass has its own journal, which takes everything. */
  async #write(tasks: Task[], decisions: Decision[], { journal, beforeCommit }: WriteContext): Promise<Result[]> {
    const options: WriteOptions = { journal, beforeCommit, cascades: this.#cascades };
    const isRecorded = (at: number) => !journal && !!decisions[at]?.change && !!tasks[at]?.step.write?.isRecorded;
    const only = (wanted: boolean) => decisions.map((decision, at) => (isRecorded(at) === wanted ? decision : {}));

    const recorded = tasks.some((_, at) => isRecorded(at))
      ? await this.#history
          .record((journal) => carryOut(this.#bound, only(true), { ...options, journal }))
          .catch((error): Result[] => {
            // History cannot be written, which must not hold up the other records.
            if (hasCode(error, 'refused')) return tasks.map(() => ({ failure: wordingOf(error) }));
            throw error;
          })
      : [];
    const others = await carryOut(this.#bound, only(false), options);
    return tasks.map(({ step }, at) => step.result ?? itemAt(isRecorded(at) ? recorded : others, at));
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

  async *#inspectAbsent(refs: RecordRef[], causes: ChangeCauses, forecasts: boolean): AsyncGenerator<Inspection> {
    const page = { records: 0, inRedis: 0, progress: 1 };
    if (!forecasts || refs.length === 0) return yield { ...page, suspects: refs.map((ref) => ({ ref, causes })) };
    for (const batch of this.#bound.batchSize.split(refs)) {
      const comparisons = await compareRecords(this.#bound, batch, { ttls: 'none' });
      const absent = comparisons.filter(({ stored, row }) => stored === null && (row || causes === MISSING));
      yield { ...page, suspects: await this.#suspects(await this.#prepare(absent, () => causes), true) };
    }
  }

  async #suspects(tasks: Task[], forecasts: boolean): Promise<DriftCandidate[]> {
    for (const task of forecasts ? tasks : []) {
      const { reading, step } = task;
      // In doubt, a person decides on the whole pass. `onRestart` may decide instead where Redis holds nothing old.
      const isDecided = reading.redis.reset === 'empty' && (this.#rules.onRestart ?? 'park') !== 'park';
      if (step.result?.waitsUntil || (this.#isInDoubt && !isDecided)) {
        task.step = this.#stepFor({ ...reading, isReleased: true });
        this.#shown.add(refOf(task));
      } else if (step.addition || (isDecided && reading.counts.some(({ isLower }) => isLower))) {
        task.step = { ...step, write: undefined };
      }
    }
    const decisions = forecasts ? await this.#decide(tasks) : [];
    return tasks.map((task, at) => ({
      ref: refOf(task),
      causes: task.reading.causes,
      change: decisions[at]?.change?.view,
      failure: forecasts ? (task.step.result ?? decisions[at])?.failure : undefined,
    }));
  }
}
