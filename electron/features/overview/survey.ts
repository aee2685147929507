import type { PrefixUsage, Survey } from '../../../shared/api/overview.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import { Changed } from '../../../shared/changed.ts';
import { wordingOf } from '../../../shared/errors.ts';
import { countKeys } from '../../stores/redis/key-count.ts';
import { usableMappings } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { Adviser } from './advice.ts';
import { distinctKeys } from './distinct-keys.ts';
import type { KeyFacts } from './key-facts.ts';
import { factsOf } from './key-facts.ts';

const SAMPLE = 10_000;
const BATCH = 250;
const TRACKED = 5000;
const LISTED = 50;

const none = (prefix?: Bytes): PrefixUsage => ({ prefix, keys: 0, bytes: 0, withoutTtl: 0 });

function addTo(sum: PrefixUsage, { keys, bytes, withoutTtl }: PrefixUsage): PrefixUsage {
  sum.keys += keys;
  sum.bytes += bytes;
  sum.withoutTtl += withoutTtl;
  return sum;
}

/** Sums keys by what comes before their first separator. Every key is in exactly one line. */
class PrefixTotals {
  readonly #totals = new Map<Bytes, PrefixUsage>();
  readonly #untracked = none();

  add({ name, bytes = 0, expires }: KeyFacts): void {
    const prefix = (/^.+?:+/s.exec(name) ?? /^.+?[/|#._-]/s.exec(name) ?? [''])[0] as Bytes;
    if (!this.#totals.has(prefix) && this.#totals.size < TRACKED) this.#totals.set(prefix, none(prefix));
    addTo(this.#totals.get(prefix) ?? this.#untracked, { keys: 1, bytes, withoutTtl: expires === false ? 1 : 0 });
  }

  list(): PrefixUsage[] {
    const all = [...this.#totals.values()].sort((one, other) => other.bytes - one.bytes || other.keys - one.keys);
    const rest = all.slice(LISTED).reduce(addTo, { ...this.#untracked });
    return [...all.slice(0, LISTED).map((usage) => ({ ...usage })), ...(rest.keys > 0 ? [rest] : [])];
  }
}

/** Tells the keys that a mapping declares to be a partial cache. None, while the database cannot be asked. */
async function cachedKeys(workspace: Workspace): Promise<(key: Bytes) => boolean> {
  const names = Object.entries(workspace.settings.mappings)
    .filter(([, { truth, coverage, member }]) => truth === 'sql' && coverage !== 'full' && member === undefined)
    .map(([name]) => name);
  const caches = await usableMappings(workspace, names).catch(() => []);
  return (key) => caches.some(({ mapping }) => mapping.identity.idsOfKey(key).length > 0);
}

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
            this.#controller.signal.aborted ? { phase: 'cancelled' } : { phase: 'failed', error: wordingOf(error) },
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
