import { once } from 'node:events';
import type { CompareState } from '../../../shared/api/compare.ts';
import { Changed } from '../../../shared/changed.ts';
import { wordingOf } from '../../../shared/errors.ts';
import { type Cause, noCounts, type RecordRef } from '../../../shared/findings.ts';
import { msg, sentence } from '../../../shared/messages/message.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import { type BoundMapping, bindMapping, scanOnceFor, settingsOf } from '../../workspace/mappings.ts';
import type { Workspace, WorkspaceEvents } from '../../workspace/workspace.ts';
import type { Comparison } from './comparison.ts';
import { REPLICA_NOTE } from './finding.ts';
import { Results } from './results.ts';
import { findDrift } from './settle.ts';

interface Job extends Pick<CompareState, 'phase' | 'error' | 'startedAt' | 'endedAt' | 'progress' | 'settled'> {
  settings: MappingSettings;
  settleMs?: number;
  /** Ends the pass. */
  pass: AbortController;
  /** Ends the pass and every re-check, when the job is replaced. */
  life: AbortController;
  /** Revisions go on from the job before, so that a view never takes new findings for ones it has. */
  firstRevision: number;
  found?: { bound: BoundMapping; results: Results };
}

/** Without its old finding a record's count cannot be corrected, so results that overflowed end as this. */
const OUT_OF_DATE: Partial<Job> = { phase: 'failed', error: msg('mapping.recordsChangedSince') };

/** What a comparison depends on. Choosing a feed, or which side is the truth for the first time, keeps its findings. */
export const comparedSettingsOf = ({ sync: _, ttl: __, truth, ...rest }: MappingSettings) =>
  JSON.stringify([truth === 'redis', rest]);

function stateOf({ phase, error, startedAt, endedAt, progress, settled, firstRevision, found }: Job): CompareState {
  const notes = [
    found?.bound.onReplica && sentence(REPLICA_NOTE),
    found?.results.overflowed &&
      msg('mapping.findingsCutShort', { keptFindings: found.results.kept.toLocaleString('en') }),
  ];
  return {
    ...{ phase, error, startedAt, endedAt, progress, settled },
    counts: { ...(found?.results.counts ?? noCounts()) },
    patterns: found?.results.patterns.summary ?? { byColumn: [], byCause: [], neverExpire: 0, timeShifts: [] },
    notCompared: found?.results.notCompared.paths ?? [],
    notes: notes.flatMap((note) => note || []),
    revision: firstRevision + (found?.results.revision ?? 0),
  };
}

/** Why a record of the named mapping went stale, where that is known. */
type CauseLookup = (name: string, comparison: Comparison) => Cause | undefined;

/** The latest comparison of each mapping. They belong to the backend, so they outlive a reload of the page. */
export class Comparisons {
  readonly changed = new Changed();
  readonly #causeOf: CauseLookup;
  readonly #workspace: Workspace;
  readonly #jobs = new Map<string, Job>();
  #nextRevision = 1;

  constructor(workspace: Workspace, causeOf: CauseLookup) {
    this.#workspace = workspace;
    this.#causeOf = causeOf;
    workspace.events.on('recordsChanged', (recordsIn) => this.#refresh(recordsIn));
    workspace.onClose(workspace.onSettingsChange(() => this.#dropOutdated()));
    workspace.onClose(() => {
      for (const name of this.#jobs.keys()) this.#drop(name);
    });
  }

  get states(): Record<string, CompareState> {
    return Object.fromEntries([...this.#jobs].map(([name, job]) => [name, stateOf(job)]));
  }

  /** `onRead` is called when only the suspects are left to read, and when the pass ends. */
  start(name: string, settleMs?: number, onRead?: () => void): void {
    const job = this.#newJob(name, settleMs);
    void this.#run(name, job, this.#workspace.redis, onRead).finally(onRead);
  }

  /** Starts a comparison of every mapping. They share one scan of Redis, which ends early if they all do. */
  startAll(settleMs?: number): void {
    const jobs = new Map(
      Object.keys(this.#workspace.settings.mappings).map((name) => [name, this.#newJob(name, settleMs)]),
    );
    const scan = new AbortController();
    void Promise.all(Array.from(jobs.values(), ({ pass }) => once(pass.signal, 'abort'))).then(() => scan.abort());
    const scanning = scanOnceFor(this.#workspace, [...jobs.keys()], scan.signal);
    for (const [name, job] of jobs) void this.#run(name, job, scanning);
  }

  cancel(name: string): void {
    const job = this.#jobs.get(name);
    if (job?.phase !== 'running') return;
    job.pass.abort();
    this.#end(job, { phase: 'cancelled' });
  }

  /** Undefined until a comparison has begun to read. */
  found(name: string): Job['found'] {
    return this.#jobs.get(name)?.found;
  }

  /** Compares some records again, with the settle re-check, and brings the findings up to date. */
  async recheck(name: string, refs: RecordRef[]): Promise<void> {
    const job = this.#jobs.get(name);
    if (!job?.found || refs.length === 0) return;
    const { bound, results } = job.found;
    if (results.overflowed) return this.#end(job, OUT_OF_DATE);
    const { signal } = job.life;
    try {
      for await (const { comparisons } of findDrift(bound, { refs, settleMs: job.settleMs, signal })) {
        signal.throwIfAborted();
        this.update(name, comparisons);
      }
    } catch (error) {
      if (!signal.aborted) this.#end(job, { phase: 'failed', error: wordingOf(error) });
    }
  }

  /** Brings the findings, if there are any, up to date with comparisons that have had their settle re-check. */
  update(name: string, comparisons: Comparison[]): void {
    const job = this.#jobs.get(name);
    if (!job?.found || comparisons.length === 0) return;
    const { results } = job.found;
    if (results.overflowed) {
      if (job.phase === 'done') this.#end(job, OUT_OF_DATE);
      return;
    }
    for (const comparison of comparisons) {
      if (comparison.status !== 'skipped') results.add(comparison, this.#causeOf(name, comparison));
    }
    this.changed.notify();
  }

  /** Findings follow changes made by hand, so that one repair needs no new pass. */
  #refresh(recordsIn: WorkspaceEvents['recordsChanged'][0]): void {
    for (const [name, { found, phase, settleMs }] of [...this.#jobs]) {
      const refs = found ? recordsIn(found.bound) : [];
      if (refs !== 'any') void this.recheck(name, refs);
      else if (phase !== 'cancelled') this.start(name, settleMs);
    }
  }

  #newJob(name: string, settleMs: number | undefined): Job {
    const settings = settingsOf(this.#workspace, name);
    this.#drop(name);
    const job: Job = {
      ...{ phase: 'running', startedAt: Date.now(), progress: 0, settled: 0 },
      ...{
        settings,
        settleMs,
        pass: new AbortController(),
        life: new AbortController(),
        firstRevision: this.#nextRevision,
      },
    };
    this.#jobs.set(name, job);
    this.changed.notify();
    return job;
  }

  /** `scanning` serves this pass alone: later reads must see the keys that were made since. */
  async #run(name: string, job: Job, scanning: RedisStore | Promise<RedisStore>, onRead?: () => void): Promise<void> {
    const { signal } = job.pass;
    try {
      const redis = await scanning;
      signal.throwIfAborted();
      const bound = { ...(await bindMapping(this.#workspace, name, { redis })), redis: this.#workspace.redis };
      const results = new Results(bound);
      job.found = { bound, results };
      const pass = findDrift({ ...bound, redis }, { settleMs: job.settleMs, signal, onRead });
      for await (const { comparisons, progress, settled } of pass) {
        signal.throwIfAborted();
        for (const comparison of comparisons) results.add(comparison, this.#causeOf(name, comparison));
        job.progress = progress;
        job.settled += settled;
        this.changed.notify();
      }
      if (job.phase === 'running') this.#end(job, { phase: 'done', progress: 1 });
    } catch (error) {
      if (!signal.aborted) this.#end(job, { phase: 'failed', error: wordingOf(error) });
    }
  }

  #end(job: Job, ending: Partial<Job>): void {
    Object.assign(job, { endedAt: Date.now() }, ending);
    this.changed.notify();
  }

  #drop(name: string): void {
    const job = this.#jobs.get(name);
    if (!job) return;
    job.pass.abort();
    job.life.abort();
    this.#nextRevision = Math.max(this.#nextRevision, stateOf(job).revision + 1);
    this.#jobs.delete(name);
    this.changed.notify();
  }

  #dropOutdated(): void {
    for (const [name, job] of this.#jobs) {
      const settings = this.#workspace.settings.mappings[name];
      if (!settings || comparedSettingsOf(settings) !== comparedSettingsOf(job.settings)) this.#drop(name);
    }
  }
}
