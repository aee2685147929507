import type { Consent, Edit, EditOf, EditResult } from '../../../../shared/keys/edits.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { ConsentNeeded, Editor, type Edits } from './editor.ts';
import { hashEdits } from './hashes.ts';
import { keyEdits } from './keys.ts';
import { listEdits } from './lists.ts';
import { setEdits } from './sets.ts';
import { streamEdits } from './streams.ts';
import { stringEdits } from './strings.ts';

const EDITS: Edits<Edit['kind']> = {
  ...keyEdits,
  ...stringEdits,
  ...hashEdits,
  ...listEdits,
  ...setEdits,
  ...streamEdits,
};

const make = <Kind extends Edit['kind']>(editor: Editor, kind: Kind, edit: EditOf<Kind>) => EDITS[kind](editor, edit);

/** Makes one edit by hand: guarded, recorded in History, and undoable unless the user has agreed otherwise. */
export async function editKey(workspace: Workspace, edit: Edit, agreed: Consent[]): Promise<EditResult> {
  try {
    return { run: await make(new Editor(workspace, agreed), edit.kind, edit) };
  } catch (error) {
    if (error instanceof ConsentNeeded) return { ask: error.consent, reason: error.wording };
    throw error;
  }
}
