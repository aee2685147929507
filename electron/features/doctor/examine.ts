import type { CheckGroup } from '../../../shared/api/doctor.ts';
import type { Check } from '../../../shared/engines.ts';
import { checkJoinIndexes } from '../../pipeline/changes/checks.ts';
import { settingsOf } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { checkEngine } from '../sync/preflight.ts';
import { anyFailed } from './check.ts';
import { checkComparing } from './comparing.ts';
import { checkConnections } from './connections.ts';
import { checkRepairing } from './repairing.ts';

async function checkMapping(workspace: Workspace, name: string, signal?: AbortSignal): Promise<Check[]> {
  const { checks, bound } = await checkComparing(workspace, name, signal);
  if (!bound) return checks;
  // An engine's checks name the indexes that it needs.
  const indexes = bound.mapping.settings.sync ? [] : await checkJoinIndexes(bound.table.sql, bound.mapping);
  return [...checks, ...indexes, ...(await checkRepairing(workspace, bound)), ...(await checkEngine(workspace, name))];
}

/** Checks the connections, then each mapping. A check that depends on one that failed is left out. */
export async function examine(
  workspace: Workspace,
  { names = Object.keys(workspace.settings.mappings), signal }: { names?: string[]; signal?: AbortSignal } = {},
): Promise<CheckGroup[]> {
  for (const name of names) settingsOf(workspace, name);
  const connections = await checkConnections(workspace);
  const groups: CheckGroup[] = [{ checks: connections }];
  for (const mapping of anyFailed(connections) ? [] : names) {
    signal?.throwIfAborted();
    groups.push({ mapping, checks: await checkMapping(workspace, mapping, signal) });
  }
  return groups;
}
