import { oc } from '@orpc/contract';
import type { WorkspaceState } from '../workspace-state.ts';
import { streamOf } from './common.ts';

export const workspaceContract = {
  /** Null while no workspace is open. */
  state: oc.output(streamOf<WorkspaceState | null>()),
  close: oc,
};
