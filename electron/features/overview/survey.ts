import type { Survey } from '../../../shared/api/overview.ts';
import { Changed } from '../../../shared/changed.ts';
import { messageOf } from '../../../shared/errors.ts';
import { countKeys } from '../../stores/redis/key-count.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { Adviser } from './advice.ts';
import { cachedKeys } from './cached-keys.ts';
import { distinctKeys } from './distinct-keys.ts';
import { factsOf } from './key-facts.ts';
import { PrefixTotals } from './prefixes.ts';

const SAMPLE = 10_000;
const BATCH = 250;

/** One pass over the keys, or over the first that `SCAN` gives, which come in no order and so make a fair sample. */
class SurveyScan {
  readonly #controller = new AbortController();
  readonly #prefixes = new PrefixTotals();
  readonly #forbidden = new Set<string>();
  readonly #adviser = new Adviser();
  readonly #progress: Pick<Survey, 'phase' | 'error' | 'startedAt' | 'seen' | 'total'> = {
    phase: 'running',
    startedAt: Date.now(),
    seen: 0,
  };

  constructor(workspace: Workspace, limit: number, changed: Changed, onLookups: () => void) {
    this.#run(workspace, limit, () => {
      onLookups();
      changed.notify();
    })
      .then(
        (phase) => Object.assign(this.#progress, { phase }),
        (error) =>
          Object.assign(
            this.#progress,
            this.#controller.signal.aborted ? { phase: 'cancelled' } : { phase: 'failed', error: messageOf(error) },
          ),
      )
      .then(() => changed.notify());
  }

  get state(): Survey {
    const found = { prefixes: this.#prefixes.list(), advice: this.#adviser.list(), forbidden: [...this.#forbidden] };
    return { ...this.#progress, ...found };
  }

  cancel(): void {
    this.#controller.abort();
  }

  async #run(workspace: Workspace, limit: number, onBatch: () => void): Promise<Survey['phase']> {
    const { redis } = workspace;
    const [total, isCached] = await Promise.all([countKeys(redis), cachedKeys(workspace)]);
    this.#progress.total = total;
    for await (const keys of distinctKeys(redis, { count: BATCH, signal: this.#controller.signal })) {
      if (this.#progress.seen >= limit) return 'sampled';
      for (const facts of await factsOf(redis, keys, this.#forbidden)) {
        this.#prefixes.add(facts);
        this.#adviser.add(facts, isCached(facts.key));
        this.#progress.seen++;
      }
      onBatch();
    }
    return 'done';
  }
}

/** The latest survey. `onLookups` is called after each batch of keys that it has looked up. */
export function createSurvey(workspace: Workspace, onLookups: () => void) {
  const changed = new Changed();
  let pass: SurveyScan | undefined;
  const start = (all: boolean): SurveyScan => {
    pass?.cancel();
    pass = new SurveyScan(workspace, all ? Number.POSITIVE_INFINITY : SAMPLE, changed, onLookups);
    changed.notify();
    return pass;
  };
  workspace.onClose(() => pass?.cancel());
  return {
    start,
    cancel: () => pass?.cancel(),
    follow: (signal?: AbortSignal) => changed.follow(() => (pass ?? start(false)).state, signal),
  };
}
