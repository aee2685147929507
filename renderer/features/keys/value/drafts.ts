import { create } from 'zustand';
import type { Bytes } from '../../../../shared/bytes.ts';
import type { EditOf } from '../../../../shared/keys/edits.ts';
import type { WorkspaceState } from '../../../../shared/workspace-state.ts';
import { guardUnsaved } from '../../../ui/unsaved.ts';
import { useWorkspace } from '../../workspace/store.ts';
import type { Form, View } from './forms.ts';

export interface Draft {
  /** The value that the edit replaces. Saving is refused if Redis holds another. */
  before: Bytes;
  view: View;
  /** The form that the edit began in. */
  form: Form;
  text: string;
}

type Drafts = ReadonlyMap<string, Draft>;

/** Edits that are not saved yet, by the value they belong to. They wait while the user looks at other keys. */
export const useDrafts = create<Drafts>(() => new Map());

/** Those of workspaces that are not open, which wait for them. Reloading a workspace closes it for a moment too. */
const draftsByScope = new Map<string, Drafts>();

export const draftId = (key: Bytes, part?: string): string => JSON.stringify([key, part]);

export const keyOfDraft = (id: string): Bytes => JSON.parse(id)[0];

export function setDraft(id: string, draft: Draft | undefined): void {
  const drafts = new Map(useDrafts.getState());
  if (draft) drafts.set(id, draft);
  else drafts.delete(id);
  useDrafts.setState(drafts, true);
}

/** Lets the edits of a key, or of a field, follow it to its new name. */
export function moveDrafts(rename: EditOf<'rename' | 'renameField'>): void {
  for (const [id, draft] of useDrafts.getState()) {
    const [key, part] = JSON.parse(id);
    if (key !== rename.key || (rename.kind === 'renameField' && part !== rename.field)) continue;
    setDraft(id, undefined);
    setDraft(rename.kind === 'rename' ? draftId(rename.to, part) : draftId(key, rename.to), draft);
  }
}

const scopeOf = (workspace?: WorkspaceState | null) => JSON.stringify([workspace?.path, workspace?.redis.label]);

useWorkspace.subscribe((now, before) => {
  const [entered, left] = [scopeOf(now.workspace), scopeOf(before.workspace)];
  if (entered === left) return;
  draftsByScope.set(left, useDrafts.getState());
  useDrafts.setState(draftsByScope.get(entered) ?? new Map(), true);
  draftsByScope.delete(entered);
});

guardUnsaved(() => [useDrafts.getState(), ...draftsByScope.values()].some(({ size }) => size > 0));
