import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import { type ConnectionForm, connectionFormSchema, serverFormSchema } from '../connection-form.ts';
import type { Message } from '../messages/message.ts';
import type { Question } from '../questions.ts';
import { COLORS, type WorkspaceColor } from '../settings/connection.ts';
import type { WorkspaceState } from '../workspace-state.ts';
import { streamOf } from './common.ts';

export interface RecentWorkspace {
  path: string;
  name: string;
  color?: WorkspaceColor;
  redis: string;
  sql?: string;
  /** Epoch ms. Absent for one that was imported and not opened since. */
  openedAt?: number;
}

interface Shell {
  hasKeyring: boolean;
  hasFileDialog: boolean;
  /** The workspace file in the folder that Keyrow was started in. */
  nearby?: string;
}

export interface FolderListing {
  folder: string;
  entries: { name: string; path: string; isFolder: boolean }[];
}

export interface ImportReport {
  tool: string;
  imported: string[];
  skipped: { name: string; reason: Message }[];
  /** How an imported connection differs from the one that was exported. */
  notes: { name: string; note: Message }[];
  /** Whether passwords came in that will be forgotten on exit, for want of a keyring. */
  passwordsInMemory: boolean;
}

/** An attempt to connect ends in its result or in a question. The caller then tries again, with all answers so far. */
export type Attempt<Result = null> = { result: Result } | { question: Question };

/** What a path is chosen for: a workspace file to open or to save, a project's folder, or one file of a project. */
const purpose = z.enum(['open', 'save', 'project', 'projectFile']);
export type Purpose = z.infer<typeof purpose>;

const path = z.string().trim().min(1);
const answering = z.object({
  answers: z.record(z.string(), z.string()).default({}),
  remember: z.boolean().default(false),
});

export const workspaceContract = {
  /** Null while no workspace is open. */
  state: oc.output(streamOf<WorkspaceState | null>()),
  shell: oc.output(type<Shell>()),
  /** The file that Keyrow was started on and could not open by itself, if any. It is given once. */
  takeOffered: oc.output(type<string | null>()),
  /** `path` is a workspace file, or a folder with a `keyrow.yaml`. */
  open: oc.input(answering.extend({ path })).output(type<Attempt>()),
  close: oc,
  /** Writes the switch to the file and opens the connections anew, which stops whatever runs on the old ones. */
  setReadOnly: oc.input(answering.extend({ readOnly: z.boolean() })).output(type<Attempt>()),
  setColor: oc.input(z.object({ color: z.enum(COLORS).optional() })),
  /** Settles the questions that a mapping's feed would fail on, if it has any. */
  unlockFeed: oc.input(answering.extend({ mapping: z.string() })).output(type<Attempt>()),

  form: oc.input(z.object({ path })).output(type<ConnectionForm>()),
  /** Connects to one store and leaves again. The result names the server. */
  test: oc
    .input(answering.extend({ side: z.enum(['redis', 'sql']), server: serverFormSchema, path: path.optional() }))
    .output(type<Attempt<string>>()),
  /** Connects, then writes a new file and opens it. Without `path` the file goes to the data folder. */
  create: oc.input(answering.extend({ form: connectionFormSchema, path: path.optional() })).output(type<Attempt>()),
  /** Connects, then changes the file and opens it. `basedOn` is what `form` gave. */
  update: oc
    .input(answering.extend({ form: connectionFormSchema, basedOn: connectionFormSchema, path }))
    .output(type<Attempt>()),

  recent: oc.output(type<RecentWorkspace[]>()),
  /** Drops it from the list, with its saved passwords and trust. The file stays. */
  forget: oc.input(z.object({ path })),
  importConnections: oc.input(z.object({ text: z.string() })).output(type<ImportReport>()),

  /** The system's dialog. Null if cancelled. */
  choosePath: oc.input(z.object({ purpose })).output(type<string | null>()),
  /** Folders, and the files that suit the purpose, for a shell that has no dialog. */
  browse: oc.input(z.object({ folder: z.string(), purpose })).output(type<FolderListing>()),
};
