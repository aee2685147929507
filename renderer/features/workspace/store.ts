import { create } from 'zustand';
import { nameSql } from '../../../shared/dialect.ts';
import type { WorkspaceState } from '../../../shared/workspace-state.ts';
import { api, follow } from '../../api/client.ts';

/** `workspace` is undefined until the backend has answered, and null while none is open. */
export const useWorkspace = create<{ workspace: WorkspaceState | null | undefined }>(() => ({ workspace: undefined }));

/** Keeps the identity of `mappings` while they are unchanged, so that a lost connection does not reset screens. */
function receive(workspace: WorkspaceState | null): void {
  nameSql(workspace?.sql?.dialect);
  const old = useWorkspace.getState().workspace;
  const same = old && workspace && JSON.stringify(old.mappings) === JSON.stringify(workspace.mappings);
  useWorkspace.setState({ workspace: same ? { ...workspace, mappings: old.mappings } : workspace });
}

follow((options) => api.workspace.state(undefined, options), receive);

/** For screens, which are mounted only while a workspace is open. */
export function useOpenWorkspace(): WorkspaceState {
  const workspace = useWorkspace((state) => state.workspace);
  if (!workspace) throw new Error('No workspace is open.');
  return workspace;
}
