import { assertWritable } from '../../pipeline/repair/rules.ts';
import { makeStateTable } from '../../stores/sql/engine-state.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { Checkpointer } from './checkpointer.ts';
import type { Lease } from './lease.ts';
import { loadParked, Parking } from './parking.ts';
import { markRedis } from './redis-mark.ts';
import { bindEngine, type RunSetup, setUpRun } from './run-setup.ts';
import type { EngineSettings } from './saved-state.ts';
import { SchemaWatcher } from './schema-watcher.ts';

/** What a run works with. Each part keeps its own state. */
export interface RunParts extends RunSetup {
  lease: Lease;
  checkpointer: Checkpointer;
  schema: SchemaWatcher;
  parking: Parking;
}

/** Reads the engine's saved state, which no other process changes while `lease` is held. */
export async function openParts(
  workspace: Workspace,
  name: string,
  settings: EngineSettings,
  lease: Lease,
): Promise<RunParts> {
  const bound = await bindEngine(workspace, name, settings);
  await assertWritable(workspace, bound, settings.truth === 'sql' ? 'redis' : 'sql');
  if (settings.truth === 'redis') await makeStateTable(bound.table.sql);
  // The new mark comes before the old one is checked, so that no reset can fall between the two.
  const mark = await markRedis(workspace.redis);
  const setup = await setUpRun(workspace, bound, settings);
  setup.destination.start?.(mark);
  const { parked } = setup.state;
  const parking = new Parking(parked, await loadParked(parked));
  return { ...setup, lease, checkpointer: new Checkpointer(setup, mark), schema: new SchemaWatcher(bound), parking };
}
