import type { Page } from '../../../shared/api/common.ts';
import type { CompareState } from '../../../shared/api/compare.ts';
import type { FirstComparisonState, MappedFinding } from '../../../shared/api/first-comparison.ts';
import { keysIn } from '../../../shared/api/overview.ts';
import { wordingOf } from '../../../shared/errors.ts';
import { comparedCount, DRIFT_STATUSES, noCounts, STATUSES } from '../../../shared/findings.ts';
import { type MappingSettings, sharesKey } from '../../../shared/settings/mapping.ts';
import type { Depth } from '../../../shared/suggestions.ts';
import type { Comparisons } from '../../pipeline/compare/comparisons.ts';
import { KeptScan, MOST_KEPT_KEYS } from '../../stores/redis/kept-scan.ts';
import { countKeys } from '../../stores/redis/key-count.ts';
import { hasMappings, type UnsavedMappings } from '../../workspace/unsaved-mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { startPasses } from '../suggest/suggested-passes.ts';
import type { Suggester } from '../suggest/suggestions.ts';
import { scanCoverage } from './coverage/coverage.ts';

interface Run extends Pick<FirstComparisonState, 'phase' | 'error' | 'startedAt' | 'keys' | 'cutShort' | 'coverage'> {
  mappings: Record<string, MappingSettings>;
  controller: AbortController;
}

interface StartOptions {
  /** Compares a Redis that is too large to be read unasked. */
  anySize?: boolean;
  settleMs?: number;
}

/** How many of a mapping's keys were compared. A key that holds many records counts only once all of them are. */
function keysChecked({ coverage }: Run, name: string, { layout }: MappingSettings, state?: CompareState): number {
  if (!state) return 0;
  const family = coverage?.families.find(({ suggestion }) => suggestion?.name === name);
  const records = comparedCount(state) - state.counts.unreadable;
  if (sharesKey(layout)) return state.phase === 'done' && records > 0 ? (family?.keys ?? 0) : 0;
  return coverage?.complete ? Math.min(records, family?.keys ?? 0) : records;
}

/**
 * Compares the suggested mappings of a workspace that has none. It only reads. They are ordinary comparisons, so a
 * mapping that is saved keeps its own.
 */
export class FirstComparison {
  readonly #workspace: Workspace;
  readonly #unsaved: UnsavedMappings;
  readonly #comparisons: Comparisons;
  readonly #suggest: Suggester;
  #run: Run | undefined;

  constructor(workspace: Workspace, unsaved: UnsavedMappings, comparisons: Comparisons, suggest: Suggester) {
    this.#workspace = workspace;
    this.#unsaved = unsaved;
    this.#comparisons = comparisons;
    this.#suggest = suggest;
    workspace.onSettingsChange(() => hasMappings(workspace) && this.#forget());
    workspace.onClose(() => this.#forget());
  }

  get state(): FirstComparisonState | null {
    const run = this.#run;
    if (!run) return null;
    const states = new Map(Object.entries(this.#comparisons.states));
    const mappings = Object.entries(run.mappings).map(([name, settings]) => ({
      name,
      settings,
      state: states.get(name),
    }));
    const counts = noCounts();
    let [checked, revision] = [0, 0];
    for (const { name, settings, state } of mappings) {
      for (const status of STATUSES) counts[status] += state?.counts[status] ?? 0;
      checked += keysChecked(run, name, settings, state);
      revision += state?.revision ?? 0;
    }
    const { error, startedAt, cutShort, coverage } = run;
    const keys = coverage?.complete ? keysIn(coverage.families) : run.keys;
    // A change by hand starts a comparison over.
    const phase = run.phase === 'done' && this.#isComparing(run) ? 'comparing' : run.phase;
    return { phase, error, startedAt, keys, checked, counts, mappings, cutShort, coverage, revision };
  }

  follow(signal?: AbortSignal): AsyncGenerator<FirstComparisonState | null> {
    this.start();
    return this.#comparisons.changed.follow(() => this.state, signal);
  }

  /** Begins unless it has, or `again` with a new search. Returns false where the workspace is not one to compare so. */
  start(again?: Depth, options: StartOptions = {}): boolean {
    if (!this.#workspace.sql || hasMappings(this.#workspace)) return false;
    if (this.#run && !again) return true;
    this.#forget();
    this.#unsaved.set(undefined);
    const controller = new AbortController();
    const run: Run = { phase: 'searching', startedAt: Date.now(), cutShort: false, mappings: {}, controller };
    this.#run = run;
    this.#compare(run, again, options).catch((error) =>
      this.#update(run, { phase: 'failed', error: wordingOf(error) }),
    );
    return true;
  }

  cancel(): void {
    const run = this.#run;
    if (!run || (run.phase !== 'searching' && run.phase !== 'comparing' && !this.#isComparing(run))) return;
    run.controller.abort();
    run.phase = 'cancelled';
    for (const name of Object.keys(run.mappings)) this.#comparisons.cancel(name);
    this.#comparisons.changed.notify();
  }

  drift({ offset, limit }: { offset: number; limit: number }): Page<MappedFinding> {
    const rows: MappedFinding[] = [];
    let total = 0;
    for (const mapping of Object.keys(this.#run?.mappings ?? {})) {
      const findings = this.#comparisons.found(mapping)?.results.list({ statuses: [...DRIFT_STATUSES] }) ?? [];
      const first = Math.max(0, offset - total);
      rows.push(...findings.slice(first, first + limit - rows.length).map((finding) => ({ ...finding, mapping })));
      total += findings.length;
    }
    return { total, rows };
  }

  keep(): Promise<void> {
    return this.#workspace.addMappings(this.#run?.mappings ?? {});
  }

  async #compare(run: Run, again: Depth | undefined, { anySize, settleMs }: StartOptions): Promise<void> {
    const workspace = this.#workspace;
    const { signal } = run.controller;
    const counting = countKeys(workspace.redis);
    const scan = new KeptScan(workspace.redis, counting, { isPaced: workspace.settings.rateLimit !== undefined });
    try {
      const [found, keys] = await Promise.all([this.#suggest(again, { redis: scan.redis, signal }), counting]);
      signal.throwIfAborted();
      const mappings = Object.fromEntries(found.suggestions.map(({ name, settings }) => [name, settings]));
      const isOffered = !anySize && (keys ?? 0) > MOST_KEPT_KEYS;
      this.#update(run, { phase: isOffered ? 'offered' : 'comparing', keys, mappings, cutShort: !found.complete });
      if (isOffered) return;

      this.#unsaved.set({ mappings, redis: scan.redis });
      await startPasses(
        scan,
        found.suggestions,
        ({ name }, onRead) => this.#comparisons.start(name, settleMs, onRead),
        signal,
      );
      for await (const coverage of scanCoverage(workspace, { suggest: async () => found, redis: scan.redis, signal })) {
        this.#update(run, { coverage });
      }
      for await (const isComparing of this.#comparisons.changed.follow(() => this.#isComparing(run), signal)) {
        if (!isComparing) return this.#update(run, { phase: 'done' });
      }
    } finally {
      scan.release();
    }
  }

  #isComparing({ mappings }: Run): boolean {
    const { states } = this.#comparisons;
    return Object.keys(mappings).some((name) => states[name]?.phase === 'running');
  }

  #update(run: Run, change: Partial<Run>): void {
    if (run.controller.signal.aborted) return;
    Object.assign(run, change);
    this.#comparisons.changed.notify();
  }

  #forget(): void {
    this.#run?.controller.abort();
    this.#run = undefined;
    this.#comparisons.changed.notify();
  }
}
