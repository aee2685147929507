import { create } from 'zustand';
import type { Bytes } from '../../../../shared/bytes.ts';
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

/** Edits that are not saved yet, by the value they belong to. They wait while the user looks at other keys. */
export const useDrafts = create<ReadonlyMap<string, Draft>>(() => new Map());

export const draftId = (key: Bytes, part?: string): string => JSON.stringify([key, part]);

export function setDraft(id: string, draft: Draft | undefined): void {
  const drafts = new Map(useDrafts.getState());
  if (draft) drafts.set(id, draft);
  else drafts.delete(id);
  useDrafts.setState(drafts, true);
}

useWorkspace.subscribe((now, before) => {
  if (now.workspace?.id !== before.workspace?.id) useDrafts.setState(new Map(), true);
});
