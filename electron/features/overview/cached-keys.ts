import type { Bytes } from '../../../shared/bytes.ts';
import { usableMappings } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';

/** Tells the keys that a mapping declares to be a partial cache. None, while MySQL cannot be asked. */
export async function cachedKeys(workspace: Workspace): Promise<(key: Bytes) => boolean> {
  const names = Object.entries(workspace.settings.mappings)
    .filter(([, { truth, coverage, member }]) => truth === 'sql' && coverage !== 'full' && member === undefined)
    .map(([name]) => name);
  const caches = await usableMappings(workspace, names).catch(() => []);
  return (key) => caches.some(({ mapping }) => mapping.identity.idsOfKey(key).length > 0);
}
