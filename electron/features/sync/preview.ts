import type { PassPreview } from '../../../shared/engines.ts';
import { abridgedView } from '../../pipeline/history/change.ts';
import { namesOf } from '../../pipeline/repair/naming.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { holdFor, mayHold, PassTotals, type Release, stakeOf } from './holds.ts';
import { inspectAll } from './pass.ts';
import { bindEngine, setUpRun } from './run-setup.ts';
import type { EngineSettings } from './saved-state.ts';

const SHOWN = 200;

/**
 * Works out what a full pass would do now, yielding its progress from 0 to 1. It writes nothing. Where the pass would
 * be held, `release` covers exactly what was found.
 */
export async function* previewPass(
  workspace: Workspace,
  name: string,
  settings: EngineSettings,
  signal?: AbortSignal,
): AsyncGenerator<number, { preview: Omit<PassPreview, 'id'>; release?: Release }> {
  const bound = await bindEngine(workspace, name, settings);
  const { doubt, passSource } = await setUpRun(workspace, bound, settings);
  const tally = new PassTotals();
  const [harmful, harmless]: [PassPreview['changes'], PassPreview['changes']] = [[], []];
  const problems: PassPreview['problems'] = [];
  const shown = new Set<string>();
  let problemCount = 0;

  for await (const inspection of inspectAll(passSource(doubt !== undefined), { signal, forecasts: true })) {
    tally.add(inspection);
    for (const suspect of inspection.suspects) {
      const { ref, change, failure } = suspect;
      const stake = mayHold({ settings, doubt }) && stakeOf(suspect, settings);
      if (stake) shown.add(stake);
      const changes = change?.action === 'insert' || change?.action === 'write' ? harmless : harmful;
      if (change && changes.length < SHOWN) changes.push(abridgedView(change));
      if (failure !== undefined && problemCount++ < SHOWN) {
        problems.push({ ...namesOf(bound, ref), outcome: 'failed', reason: failure });
      }
    }
    yield inspection.progress;
  }
  const { records, counts } = tally;
  const changes = [...harmful, ...harmless].slice(0, SHOWN);
  const hold = holdFor(tally, { settings, doubt });
  return {
    preview: { records, counts, changes, problems, problemCount, hold },
    release: hold && { cause: hold.cause, shown },
  };
}
