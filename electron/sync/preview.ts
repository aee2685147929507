import type { PassPreview } from '../../shared/engines.ts';
import { namesOf } from '../repair/naming.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { bindEngine } from './footing.ts';
import { holdFor, Tally } from './holds.ts';
import { inspectAll } from './pass.ts';
import type { EngineSettings } from './saved-state.ts';
import { standingOf } from './standing.ts';

const SHOWN = 200;

/** Works out what a full pass would do now, yielding its progress from 0 to 1. It writes nothing. */
export async function* previewPass(
  workspace: Workspace,
  name: string,
  settings: EngineSettings,
  signal?: AbortSignal,
): AsyncGenerator<number, PassPreview> {
  const bound = await bindEngine(workspace, name, settings);
  const { doubt, passSource } = await standingOf(workspace, bound, settings);
  const tally = new Tally();
  const [harmful, harmless]: [PassPreview['changes'], PassPreview['changes']] = [[], []];
  const problems: PassPreview['problems'] = [];
  let problemCount = 0;

  for await (const inspection of inspectAll(passSource(doubt !== undefined), { signal, forecasts: true })) {
    tally.add(inspection);
    for (const { ref, change, failure } of inspection.suspects) {
      const changes = change?.action === 'insert' || change?.action === 'write' ? harmless : harmful;
      if (change && changes.length < SHOWN) changes.push(change);
      if (failure !== undefined && problemCount++ < SHOWN) {
        problems.push({ ...namesOf(bound, ref), outcome: 'failed', reason: failure });
      }
    }
    yield inspection.progress;
  }
  const { records, counts } = tally;
  const changes = [...harmful, ...harmless].slice(0, SHOWN);
  return { records, counts, changes, problems, problemCount, hold: holdFor(tally, { settings, doubt }) };
}
