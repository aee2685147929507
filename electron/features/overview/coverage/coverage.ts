import { type Coverage, type KeyFamily, keysIn } from '../../../../shared/api/overview.ts';
import { hasCode, KeyrowError, wordingOf } from '../../../../shared/errors.ts';
import type { Message } from '../../../../shared/messages/message.ts';
import type { Suggestions } from '../../../../shared/suggestions.ts';
import type { RedisStore } from '../../../stores/redis/store.ts';
import { type BoundMapping, bindMapping, bindSettings, storesOf } from '../../../workspace/mappings.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { explain, type Known } from './explain.ts';
import { CoverageScan, type ScanStores } from './scan.ts';

const FRAME_MS = 300;
const SAMPLE = 10_000;
/** A scan of fewer keys is made afresh each time. */
const WORTH_KEEPING = 100_000;

interface Options {
  /** Gives the mappings that the data supports and the workspace lacks. */
  suggest(): Promise<Suggestions>;
  /** In place of the workspace's, to share a scan. */
  redis?: RedisStore;
  signal?: AbortSignal;
}

/** Without its servers nothing is known, but a mapping that does not fit its table only leaves its keys unchecked. */
function unlessFatal(error: unknown): KeyrowError {
  if (!(error instanceof KeyrowError) || hasCode(error, 'connection')) throw error;
  return error;
}

async function bindAll(workspace: Workspace): Promise<Pick<Known, 'mappings' | 'broken'>> {
  const known = { mappings: [] as BoundMapping[], broken: new Map<string, Message>() };
  for (const name of Object.keys(workspace.settings.mappings)) {
    const bound = await bindMapping(workspace, name).catch(unlessFatal);
    if (bound instanceof KeyrowError) known.broken.set(name, bound.wording);
    else known.mappings.push(bound);
  }
  return known;
}

/** Reads every key's name once. It yields the counts so far a few times a second, and last the whole result. */
export async function* scanCoverage(
  workspace: Workspace,
  { suggest, redis = workspace.redis, signal }: Options,
): AsyncGenerator<Coverage> {
  const startedAt = Date.now();
  const bound = await bindAll(workspace);
  const search = workspace.sql && (await suggest().catch((error) => ({ failure: wordingOf(error) })));
  const suggestions = search && 'suggestions' in search ? search.suggestions : [];
  const suggested = await Promise.all(
    suggestions.map(({ name, settings }) =>
      bindSettings({ ...storesOf(workspace), redis }, name, settings).catch(unlessFatal),
    ),
  );

  const usable = suggested.filter((each): each is BoundMapping => !(each instanceof KeyrowError));
  const scan = new CoverageScan({ redis, pace: workspace.pace }, [...bound.mappings, ...usable]);
  const families = () =>
    scan.families.map((family): KeyFamily => {
      const suggestion = suggestions.find(({ name }) => name === family.mapping);
      return suggestion ? { ...family, mapping: undefined, suggestion } : family;
    });
  let shownAt = performance.now();
  for await (const _ of scan.run(signal)) {
    if (performance.now() - shownAt < FRAME_MS) continue;
    yield { complete: false, startedAt, families: families() };
    shownAt = performance.now();
  }
  yield { complete: true, startedAt, families: await explain(workspace, families(), { ...bound, search }) };
}

/**
 * The families among the first few thousand keys, without reasons: a quick look at what a comparison left out.
 * Undefined where Redis does not let it be taken, which should not cost the comparison its result.
 */
export async function sampleCoverage(
  stores: ScanStores,
  mappings: BoundMapping[],
  signal?: AbortSignal,
): Promise<Coverage | undefined> {
  const startedAt = Date.now();
  const scan = new CoverageScan(stores, mappings);
  try {
    for await (const _ of scan.run(signal)) {
      if (scan.seen > SAMPLE) return { complete: false, startedAt, families: scan.families };
    }
  } catch (error) {
    if (error instanceof KeyrowError) return undefined;
    throw error;
  }
  return { complete: true, startedAt, families: scan.families };
}

/** `scanCoverage` for the window, which does not scan a large Redis each time that Overview is opened. */
export function cachedCoverage(workspace: Workspace, suggest: Options['suggest']) {
  const kept = new WeakMap<Workspace['settings'], Coverage>();
  return async function* (again: boolean, signal?: AbortSignal): AsyncGenerator<Coverage> {
    const { settings } = workspace;
    const last = kept.get(settings);
    if (last && !again) return yield last;
    kept.delete(settings);
    for await (const coverage of scanCoverage(workspace, { suggest, signal })) {
      if (coverage.complete && keysIn(coverage.families) >= WORTH_KEEPING) kept.set(settings, coverage);
      yield coverage;
    }
  };
}
