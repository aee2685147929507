import type { Backend } from '../api/backend.ts';
import { createServices, type Services } from '../api/services.ts';
import type { Workspace } from '../workspace/workspace.ts';

export const backends = new Set<Backend>();
const made = new WeakMap<Workspace, Services>();

/** The services that a backend has for this workspace, or else ones made for it once. */
export function servicesOf(workspace: Workspace): Services {
  const backend = [...backends].find(({ session }) => session.state && session.workspace === workspace);
  if (!made.has(workspace)) made.set(workspace, backend?.services ?? createServices(workspace));
  return made.get(workspace);
}
