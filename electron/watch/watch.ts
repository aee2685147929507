import { setTimeout as sleep } from 'node:timers/promises';
import type { Bytes } from '../../shared/bytes.ts';
import { hasCode, messageOf } from '../../shared/errors.ts';
import { type RecordRef, refId } from '../../shared/findings.ts';
import type { Explanation, Verdict, WatchState } from '../../shared/watch.ts';
import type { Comparison } from '../compare/comparison.ts';
import { DEFAULT_SETTLE_MS, findDrift } from '../compare/settle.ts';
import { preciseNow } from '../sources/precise-now.ts';
import { type BoundMapping, bindMapping } from '../workspace/mappings.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { Casebook, hasDrifted } from './casebook.ts';
import { Sampler } from './consistency.ts';
import { Coverage } from './coverage.ts';
import { effectOf } from './key-effects.ts';
import type { Batch, HeardKey, HeardRow } from './listening/messages.ts';
import { type Listening, listen } from './listening/thread.ts';
import { Looks } from './looks.ts';
import type { StaleRecords } from './stale-records.ts';
import { recordsIn } from './touched.ts';

const FLAGS_EVERY_MS = 3000;
/** How long the first reading of every record may hold up the start. It then goes on in the background. */
const SURVEY_WAIT_MS = 3000;
/** Of the room for records that wait. The rest is kept for row changes, which are fewer and likelier to leave drift. */
const KEY_EVENT_SHARE = 0.5;
const LARGEST_SHARED_KEY = 5000;

export type WatchStatus = Pick<WatchState, 'phase' | 'error' | 'missing' | 'missingFlags'>;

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
  readonly #stale: StaleRecords;
  readonly #observer: WatchObserver;
  readonly #ending = new AbortController();
  readonly #coverage = new Coverage();
  readonly #casebook: Casebook;
  readonly #sampler: Sampler;
  readonly #looks = new Looks({ lookAt: (refs) => this.#lookAt(refs), recordsIn: (key) => this.#recordsIn(key) });
  readonly #state: Pick<WatchState, 'phase' | 'error' | 'startedAt' | 'heard' | 'checked'>;
  #bound: BoundMapping;
  #listening: Listening | undefined;
  #finishing = false;

  constructor(workspace: Workspace, bound: BoundMapping, stale: StaleRecords, observer: WatchObserver) {
    this.#workspace = workspace;
    this.#bound = bound;
    this.#stale = stale;
    this.#observer = observer;
    this.#casebook = new Casebook(stale, this.#coverage);
    this.#sampler = new Sampler(observer.changed);
    this.#state = { phase: 'starting', startedAt: Date.now(), heard: { redis: 0, sql: 0 }, checked: 0 };
  }

  /** The part of its state that is cheap to read. */
  get status(): WatchStatus {
    const { phase, error } = this.#state;
    return { phase, error, ...this.#coverage.state };
  }

  get state(): WatchState {
    return {
      ...structuredClone(this.#state),
      ...this.#coverage.state,
      unchecked: this.#looks.unchecked,
      stale: this.#stale.explained.size,
      staleBefore: this.#stale.unexplained.size,
      consistency: this.#sampler.consistency,
    };
  }

  /** Resolves once it is live, or has ended. */
  async start(): Promise<void> {
    const { signal } = this.#ending;
    const { name, settings, identity, bindings, table } = this.#bound.mapping;
    const columns = [...new Set(bindings.all.map(({ column }) => column))];
    const interest = {
      name,
      settings,
      glob: identity.glob,
      idColumns: identity.columns,
      columns,
      isView: table.isView,
    };
    const failed = (error: unknown) => this.#end('failed', messageOf(error));
    const surveyed = () => {
      if (!signal.aborted) this.#observer.surveyed?.();
      this.#observer.changed();
    };
    try {
      await this.#coverage.readFlags(this.#bound);
      this.#listening = await listen(
        this.#workspace,
        interest,
        { heard: (batch) => this.#hear(batch), failed },
        signal,
      );
      void this.#looks.run(signal);
      void this.#keepReadingFlags(signal);
      const survey = this.#casebook.survey(this.#bound, signal).catch((error) => {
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
    await this.#listening?.drain();
    this.#finishing = true;
    for (const { ref } of this.#stale.explained.values()) this.#looks.records.add(ref, 0);
    await this.#looks.finish();
    this.stop();
  }

  explain(ref: RecordRef): Explanation {
    return this.#casebook.explain(this.#bound.mapping, ref);
  }

  #hear({ keys, rows, outages }: Batch): void {
    for (const outage of outages) this.#coverage.note(outage);
    for (const key of keys) this.#hearKey(key);
    for (const row of rows) this.#hearRow(row);
    this.#observer.changed();
  }

  #hearKey({ key, event, at, earliest }: HeardKey): void {
    const { mapping, layout } = this.#bound;
    this.#coverage.heardKeyEvent(event);
    if (mapping.identity.idsOfKey(key).length === 0) return;
    this.#state.heard.redis++;
    this.#casebook.trails.addKeyEvent(key, { event, at, earliest });
    if (this.#finishing || effectOf(event) === 'none') return;
    this.#looks[layout.memberScan ? 'sharedKeys' : 'records'].add({ key }, at, KEY_EVENT_SHARE);
  }

  #hearRow({ ids, kind, changes, at, earliest }: HeardRow): void {
    const [was, is] = ids.map((id) => id && this.#bound.mapping.identity.refOf(id));
    const stays = was && is && refId(was) === refId(is);
    this.#state.heard.sql++;
    for (const ref of stays ? [is] : [was, is]) {
      if (!ref) continue;
      // To its records, a row that changes its id is deleted from one and inserted in the other.
      const step = { kind: stays ? kind : ref === was ? 'delete' : 'insert', changes, at, earliest } as const;
      if (changes.length === 0 && this.#bound.mapping.settings.where === undefined) continue;
      this.#casebook.trails.addRowChange(refId(ref), step);
      if (this.#finishing) continue;
      this.#looks.records.add(ref, at);
      if (changes.length > 0) this.#sampler.offer(this.#bound, ref, step, this.#ending.signal);
    }
  }

  async #lookAt(refs: RecordRef[]): Promise<void> {
    const { signal } = this.#ending;
    const [bound, readAt] = [this.#bound, preciseNow()];
    try {
      for await (const { comparisons } of findDrift(bound, { refs, signal })) {
        const staleBy = preciseNow() - DEFAULT_SETTLE_MS;
        if (comparisons.some((comparison) => hasDrifted(bound.mapping, comparison))) await this.#listening?.drain();
        signal.throwIfAborted();
        for (const comparison of comparisons) {
          const verdict = this.#casebook.conclude(bound.mapping, comparison, { readAt, staleBy });
          if (verdict) this.#observer.found?.(bound, comparison, verdict);
        }
        this.#state.checked += comparisons.length;
        this.#observer.compared?.(comparisons);
        this.#observer.changed();
      }
    } catch (error) {
      await this.#recover(error, bound);
      if (!signal.aborted) for (const ref of refs) this.#looks.records.add(ref, preciseNow());
    }
  }

  /** A server that went away may come back, and a table that changed may still fit. Anything else ends the watch. */
  async #recover(error: unknown, bound: BoundMapping): Promise<void> {
    if (this.#finishing) return this.#end('failed', messageOf(error));
    if (this.#ending.signal.aborted || hasCode(error, 'connection') || bound !== this.#bound) return;
    const columnsOf = ({ mapping }: BoundMapping) => JSON.stringify(mapping.table.columns);
    const afresh = await bindMapping(this.#workspace, bound.mapping.name).catch(() => bound);
    if (columnsOf(afresh) === columnsOf(bound)) this.#end('failed', messageOf(error));
    else this.#bound = afresh;
  }

  /** With those known to be stale, since a member that was removed is listed no more. */
  async #recordsIn(key: Bytes): Promise<RecordRef[] | undefined> {
    for (const { ref } of this.#stale) if (ref.key === key) this.#looks.records.add(ref, 0);
    return recordsIn(this.#bound, key, LARGEST_SHARED_KEY).catch(() => undefined);
  }

  /** A restart switches notifications off, and an operator may switch them on. A lost server is an outage already. */
  async #keepReadingFlags(signal: AbortSignal): Promise<void> {
    while (await sleep(FLAGS_EVERY_MS, true, { signal }).catch(() => false)) {
      await this.#coverage.readFlags(this.#bound).then(this.#observer.changed, () => {});
    }
  }

  #end(phase: 'stopped' | 'failed', error?: string): void {
    if (this.#ending.signal.aborted) return;
    this.#ending.abort();
    Object.assign(this.#state, { phase, error });
    this.#observer.changed();
  }
}
