import { setTimeout as sleep } from 'node:timers/promises';
import type { Bytes } from '../../../shared/bytes.ts';
import { hasCode, messageOf, wordingOf } from '../../../shared/errors.ts';
import { type RecordRef, refId } from '../../../shared/findings.ts';
import { groupBy } from '../../../shared/group-by.ts';
import type { Message } from '../../../shared/messages/message.ts';
import type { Explanation, Verdict, WatchState } from '../../../shared/watch.ts';
import { preciseNow } from '../../pipeline/changes/precise-now.ts';
import type { Comparison } from '../../pipeline/compare/comparison.ts';
import { DEFAULT_SETTLE_MS, findDrift } from '../../pipeline/compare/settle.ts';
import { lookUpRecords } from '../../stores/sql/record-lookup.ts';
import { isWhole } from '../../stores/sql/related-rows.ts';
import { type BoundMapping, bindMapping } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { Sampler } from './consistency.ts';
import { Diagnoser, hasDrifted } from './diagnoser.ts';
import { effectOf } from './key-effects.ts';
import type { Batch, TimedKeyEvent, TimedRowEvent } from './listening/messages.ts';
import type { Listen, Listening } from './listening/thread.ts';
import { OutageLog } from './outage-log.ts';
import { Rechecks, recordsIn } from './rechecks.ts';
import type { StaleRecords } from './stale-records.ts';

const FLAGS_EVERY_MS = 3000;
/** How long the first reading of every record may hold up the start. It then goes on in the background. */
const SURVEY_WAIT_MS = 3000;
/** Of the room for records that wait. The rest is kept for row changes, which are fewer and likelier to leave drift. */
const KEY_EVENT_SHARE = 0.5;
const LARGEST_SHARED_KEY = 5000;
const MOST_WAITING_ROWS = 50_000;

export type WatchStatus = Pick<WatchState, 'phase' | 'error' | 'missing' | 'missingFlags'>;

export interface WatchContext {
  workspace: Workspace;
  listen: Listen;
}

interface WatchObserver {
  changed(): void;
  /** Its first reading of every record has ended. */
  surveyed?(): void;
  /** Touched records, as they stood after the settle re-check. */
  compared?(comparisons: Comparison[]): void;
  /** Once for each time that a record is confirmed to have gone stale. */
  found?(bound: BoundMapping, comparison: Comparison, verdict: Verdict): void;
}

/** Listens to both sides of one mapping, compares the records that are touched, and says why they differ. It only reads. */
export class Watch {
  readonly #workspace: Workspace;
  readonly #listen: Listen;
  readonly #stale: StaleRecords;
  readonly #observer: WatchObserver;
  readonly #ending = new AbortController();
  readonly #outages = new OutageLog();
  readonly #diagnoser: Diagnoser;
  readonly #sampler: Sampler;
  readonly #rechecks = new Rechecks({ lookAt: (refs) => this.#lookAt(refs), recordsIn: (key) => this.#recordsIn(key) });
  readonly #state: Pick<WatchState, 'phase' | 'error' | 'startedAt' | 'heard' | 'checked'>;
  #bound: BoundMapping;
  #listening: Listening | undefined;
  #finishing = false;
  /** Row changes wait their turn behind lookups, so that each record has them in order. */
  #lookedUp = Promise.resolve();
  #waitingRows = 0;

  constructor({ workspace, listen }: WatchContext, bound: BoundMapping, stale: StaleRecords, observer: WatchObserver) {
    this.#workspace = workspace;
    this.#listen = listen;
    this.#bound = bound;
    this.#stale = stale;
    this.#observer = observer;
    this.#diagnoser = new Diagnoser(stale, this.#outages);
    this.#sampler = new Sampler(observer.changed);
    this.#state = { phase: 'starting', startedAt: Date.now(), heard: { redis: 0, sql: 0 }, checked: 0 };
  }

  /** The part of its state that is cheap to read. */
  get status(): WatchStatus {
    const { phase, error } = this.#state;
    return { phase, error, ...this.#outages.state };
  }

  get state(): WatchState {
    return {
      ...structuredClone(this.#state),
      ...this.#outages.state,
      unchecked: this.#rechecks.unchecked,
      stale: this.#stale.explained.size,
      staleBefore: this.#stale.unexplained.size,
      consistency: this.#sampler.consistency,
    };
  }

  /** Resolves once it is live, or has ended. */
  async start(): Promise<void> {
    const { signal } = this.#ending;
    const { name, settings, identity, bindings, table, isSingleRow } = this.#bound.mapping;
    const columns = isSingleRow ? [...new Set(bindings.all.map(({ column }) => column))] : undefined;
    const interest = {
      name,
      settings,
      glob: identity.glob,
      columns,
      isView: table.isView,
    };
    const failed = (error: unknown) => this.#end('failed', wordingOf(error));
    const surveyed = () => {
      if (!signal.aborted) this.#observer.surveyed?.();
      this.#observer.changed();
    };
    try {
      await this.#outages.readFlags(this.#bound);
      this.#listening = await this.#listen(interest, { heard: (batch) => this.#hear(batch), failed }, signal);
      void this.#rechecks.run(signal);
      void this.#keepReadingFlags(signal);
      const survey = this.#diagnoser.survey(this.#bound, signal).catch((error) => {
        // Without it there are fewer verdicts, but no wrong ones.
        if (!signal.aborted) this.#workspace.host.log(`Watch could not read all of ${name}: ${messageOf(error)}`);
      });
      await Promise.race([survey.then(surveyed), sleep(SURVEY_WAIT_MS, undefined, { ref: false })]);
      if (!signal.aborted) this.#state.phase = 'live';
      this.#observer.changed();
    } catch (error) {
      failed(error);
    }
  }

  stop(): void {
    this.#end('stopped');
  }

  /** Takes on no more records, looks at those that wait and again at those with a verdict, and stops. */
  async finish(): Promise<void> {
    await this.#drain();
    this.#finishing = true;
    for (const { ref } of this.#stale.explained.values()) this.#rechecks.records.add(ref, 0);
    await this.#rechecks.finish();
    this.stop();
  }

  explain(ref: RecordRef): Explanation {
    return this.#diagnoser.explain(this.#bound.mapping, ref);
  }

  #hear({ keys, rows, outages }: Batch): void {
    for (const outage of outages) this.#outages.note(outage);
    for (const key of keys) this.#hearKey(key);
    this.#state.heard.sql += rows.length;
    if (this.#waitingRows > MOST_WAITING_ROWS) this.#outages.note({ side: 'sql', at: preciseNow() });
    else if (rows.length > 0) {
      this.#waitingRows += rows.length;
      this.#lookedUp = this.#lookedUp.then(() => this.#hearRows(rows));
    }
    this.#observer.changed();
  }

  #hearKey({ key, event, at, earliest }: TimedKeyEvent): void {
    const { mapping, layout } = this.#bound;
    this.#outages.heardKeyEvent(event);
    if (mapping.identity.idsOfKey(key).length === 0) return;
    this.#state.heard.redis++;
    this.#diagnoser.logs.addKeyEvent(key, { event, at, earliest });
    if (this.#finishing || effectOf(event) === 'none') return;
    this.#rechecks[layout.memberScan ? 'sharedKeys' : 'records'].add({ key }, at, KEY_EVENT_SHARE);
  }

  async #drain(): Promise<void> {
    await this.#listening?.drain();
    await this.#lookedUp;
  }

  async #hearRows(rows: TimedRowEvent[]): Promise<void> {
    const { table, mapping } = this.#bound;
    const found = new Map<unknown, RecordRef[]>();
    for (const [steps = [], group] of groupBy(rows, (row) => row.steps)) {
      const starts = group.flatMap(({ ids }) => ids.filter((cells) => cells !== undefined).filter(isWhole));
      const ids = await lookUpRecords(table.sql, steps, starts, this.#ending.signal).catch(() => undefined);
      if (!ids) this.#outages.note({ side: 'sql', at: preciseNow() });
      for (const [at, start] of starts.entries())
        found.set(start, ids?.[at]?.flatMap((id) => mapping.identity.refOf(id) ?? []) ?? []);
    }
    for (const row of rows) this.#hearRow(row, found.get(row.ids[0]), found.get(row.ids[1]));
    this.#waitingRows -= rows.length;
    this.#observer.changed();
  }

  #hearRow(
    { kind, changes, related, regroups, at, earliest }: TimedRowEvent,
    was: RecordRef[] = [],
    is: RecordRef[] = [],
  ): void {
    if (changes.length === 0 && !related && this.#bound.mapping.settings.where === undefined) return;
    const [left, entered] = [new Set(was.map(refId)), new Set(is.map(refId))];
    for (const [id, ref] of new Map([...was, ...is].map((ref) => [refId(ref), ref]))) {
      const stays = related || (left.has(id) && entered.has(id));
      // To its records, a row that changes its id is deleted from one and inserted in the other.
      const step = {
        kind: stays ? kind : left.has(id) ? 'delete' : 'insert',
        changes,
        related,
        regroups,
        at,
        earliest,
      } as const;
      this.#diagnoser.logs.addRowChange(id, step);
      if (this.#finishing) continue;
      this.#rechecks.records.add(ref, at);
      if (changes.length > 0) this.#sampler.offer(this.#bound, ref, step, this.#ending.signal);
    }
  }

  async #lookAt(refs: RecordRef[]): Promise<void> {
    const { signal } = this.#ending;
    const [bound, readAt] = [this.#bound, preciseNow()];
    try {
      for await (const { comparisons } of findDrift(bound, { refs, signal })) {
        const staleBy = preciseNow() - DEFAULT_SETTLE_MS;
        if (comparisons.some((comparison) => hasDrifted(bound.mapping, comparison))) await this.#drain();
        signal.throwIfAborted();
        for (const comparison of comparisons) {
          const verdict = this.#diagnoser.conclude(bound.mapping, comparison, { readAt, staleBy });
          if (verdict) this.#observer.found?.(bound, comparison, verdict);
        }
        this.#state.checked += comparisons.length;
        this.#observer.compared?.(comparisons);
        this.#observer.changed();
      }
    } catch (error) {
      await this.#recover(error, bound);
      if (!signal.aborted) for (const ref of refs) this.#rechecks.records.add(ref, preciseNow());
    }
  }

  /** A server that went away may come back, and a table that changed may still fit. Anything else ends the watch. */
  async #recover(error: unknown, bound: BoundMapping): Promise<void> {
    if (this.#finishing) return this.#end('failed', wordingOf(error));
    if (this.#ending.signal.aborted || hasCode(error, 'connection') || bound !== this.#bound) return;
    const columnsOf = ({ mapping }: BoundMapping) =>
      JSON.stringify([mapping.table, ...mapping.relatedTables].map(({ columns }) => columns));
    const afresh = await bindMapping(this.#workspace, bound.mapping.name).catch(() => bound);
    if (columnsOf(afresh) === columnsOf(bound)) this.#end('failed', wordingOf(error));
    else this.#bound = afresh;
  }

  /** With those known to be stale, since a member that was removed is listed no more. */
  async #recordsIn(key: Bytes): Promise<RecordRef[] | undefined> {
    for (const { ref } of this.#stale) if (ref.key === key) this.#rechecks.records.add(ref, 0);
    return recordsIn(this.#bound, key, LARGEST_SHARED_KEY).catch(() => undefined);
  }

  /** A restart switches notifications off, and an operator may switch them on. A lost server is an outage already. */
  async #keepReadingFlags(signal: AbortSignal): Promise<void> {
    while (await sleep(FLAGS_EVERY_MS, true, { signal }).catch(() => false)) {
      await this.#outages.readFlags(this.#bound).then(this.#observer.changed, () => {});
    }
  }

  #end(phase: 'stopped' | 'failed', error?: Message): void {
    if (this.#ending.signal.aborted) return;
    this.#ending.abort();
    Object.assign(this.#state, { phase, error });
    this.#observer.changed();
  }
}
