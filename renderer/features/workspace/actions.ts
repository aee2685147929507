import { create } from 'zustand';
import type { Purpose } from '../../../shared/api/workspace.ts';
import { workspaceJsonSchema } from '../../../shared/settings/json-schema.ts';
import type { WorkspaceState } from '../../../shared/workspace-state.ts';
import { api } from '../../api/client.ts';
import { mayCloseWorkspace } from '../../app/features.ts';
import { confirm } from '../../ui/confirm.tsx';
import { formatList } from '../../ui/format.ts';
import { notifyError } from '../../ui/notify.ts';
import { saveFile } from '../../ui/save-file.ts';
import { withQuestions } from './attempt.ts';
import { t } from './text.ts';

export const useDialogs = create<{
  /** The file whose connections are being edited. */
  editing?: string;
  choosing?: { purpose: Purpose; settle(path: string | undefined): void };
}>(() => ({}));

export const editConnections = (path: string | undefined): void => useDialogs.setState({ editing: path });

/** Through the system's dialog, or Keyrow's own where the shell has none. */
export async function choosePath(purpose: Purpose): Promise<string | undefined> {
  if ((await api.workspace.shell()).hasFileDialog) return (await api.workspace.choosePath({ purpose })) ?? undefined;
  const path = await new Promise<string | undefined>((settle) =>
    useDialogs.setState({ choosing: { purpose, settle } }),
  );
  useDialogs.setState({ choosing: undefined });
  return path;
}

export const openWorkspace = async (path: string) =>
  (await mayCloseWorkspace()) ? withQuestions((given) => api.workspace.open({ path, ...given })) : undefined;

/** Asks for a feed's own secrets, and whether to trust its brokers. Resolves to false if the user gives up. */
export const unlockFeed = async (mapping: string): Promise<boolean> =>
  (await withQuestions((given) => api.workspace.unlockFeed({ mapping, ...given }))) !== undefined;

const notOpened = (error: unknown) => notifyError(error, t('notOpened'));

export const reloadWorkspace = (path: string): Promise<unknown> => openWorkspace(path).catch(notOpened);

export const openWorkspaceFile = (): Promise<unknown> =>
  choosePath('open')
    .then((path) => (path ? openWorkspace(path) : undefined))
    .catch(notOpened);

export const saveSchema = (): Promise<void> =>
  saveFile('keyrow.schema.json', `${JSON.stringify(workspaceJsonSchema(), null, 2)}\n`);

export async function closeWorkspace(): Promise<void> {
  if (await mayCloseWorkspace()) await api.workspace.close().catch(notifyError);
}

export async function toggleReadOnly({ name, readOnly, redis, sql }: WorkspaceState): Promise<void> {
  const way = readOnly ? 'unlock' : 'lock';
  const servers = formatList(sql ? [redis.label, sql.label] : [redis.label]);
  const agreed = await confirm({
    title: t(`readOnly.${way}Title`, { name }),
    body: t(`readOnly.${way}Body`, { servers }),
    act: t(`readOnly.${way}`),
    danger: readOnly,
  });
  if (!agreed) return;
  await withQuestions((given) => api.workspace.setReadOnly({ readOnly: !readOnly, ...given })).catch(notifyError);
}
