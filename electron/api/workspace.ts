import type { Attempt } from '../../shared/api/workspace.ts';
import { kindOf } from '../features/project/files.ts';
import { createWorkspace, setReadOnly, testServer, updateConnections } from '../workspace/configure.ts';
import { readWorkspaceFile } from '../workspace/file.ts';
import { formOf } from '../workspace/form-read.ts';
import { importConnections } from '../workspace/import.ts';
import { isYaml, listFolder, nearbyFile, workspacePath } from '../workspace/places.ts';
import { Unanswered } from '../workspace/questions.ts';
import { forgetWorkspace, listRecent } from '../workspace/recent.ts';
import { handleInSession } from './handle.ts';

const attempt = <Result>(work: Promise<Result>): Promise<Attempt<Result>> =>
  work.then(
    (result) => ({ result }),
    (error) => {
      if (error instanceof Unanswered) return { question: error.question };
      throw error;
    },
  );

const attemptToOpen = (opening: Promise<unknown>) => attempt(opening.then(() => null));

const { workspace } = handleInSession;

export const workspaceHandlers = {
  state: workspace.state.handler(({ context, signal }) => context.session.follow(signal)),
  shell: workspace.shell.handler(({ context: { session } }) => ({
    hasKeyring: session.host.vault !== undefined,
    hasFileDialog: session.host.choosePath !== undefined,
    nearby: nearbyFile(),
  })),
  takeOffered: workspace.takeOffered.handler(({ context: { session } }) => {
    const { offered = null } = session;
    session.offered = undefined;
    return offered;
  }),
  open: workspace.open.handler(({ input: { path, ...options }, context }) =>
    attemptToOpen(context.session.open(workspacePath(path), options)),
  ),
  close: workspace.close.handler(({ context }) => context.session.close()),
  setReadOnly: workspace.setReadOnly.handler(({ input: { readOnly, ...options }, context: { session } }) => {
    const current = session.workspace;
    return attemptToOpen(session.open(current.path, options, (_, all) => setReadOnly(current, readOnly, all)));
  }),
  setColor: workspace.setColor.handler(({ input, context }) => context.session.workspace.setColor(input.color)),
  unlockFeed: workspace.unlockFeed.handler(({ input: { mapping, ...given }, context: { session } }) => {
    const feed = session.workspace.settings.mappings[mapping]?.sync;
    return feed?.feed === 'kafka' ? attemptToOpen(session.workspace.kafkaAccess(feed, given)) : { result: null };
  }),

  form: workspace.form.handler(async ({ input }) =>
    formOf((await readWorkspaceFile(workspacePath(input.path))).settings),
  ),
  test: workspace.test.handler(({ input: { side, server, path, answers }, context: { session } }) =>
    attempt(testServer(side, server, path && workspacePath(path), { host: session.host, answers })),
  ),
  create: workspace.create.handler(({ input: { form, path, ...options }, context: { session } }) =>
    attemptToOpen(
      session.open(path ?? '', options, (_, all) => createWorkspace(path && workspacePath(path), form, all)),
    ),
  ),
  update: workspace.update.handler(({ input: { form, basedOn, path, ...options }, context: { session } }) =>
    attemptToOpen(
      session.open(workspacePath(path), options, (file, all) => updateConnections(file, form, basedOn, all)),
    ),
  ),

  recent: workspace.recent.handler(({ context }) => listRecent(context.session.host)),
  forget: workspace.forget.handler(({ input, context }) => forgetWorkspace(context.session.host, input.path)),
  importConnections: workspace.importConnections.handler(({ input, context }) =>
    importConnections(context.session.host, input.text),
  ),

  choosePath: workspace.choosePath.handler(async ({ input: { purpose }, context: { session } }) => {
    const suggested = purpose === 'save' ? 'keyrow.yaml' : undefined;
    return (await session.host.choosePath?.({ purpose, suggested })) ?? null;
  }),
  browse: workspace.browse.handler(({ input }) =>
    listFolder(input.folder, input.purpose.startsWith('project') ? kindOf : isYaml),
  ),
};
