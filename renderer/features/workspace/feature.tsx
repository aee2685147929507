import { Button } from '@mantine/core';
import { Lock } from 'lucide-react';
import { useState } from 'react';
import type { WorkspaceState } from '../../../shared/workspace-state.ts';
import type { Feature } from '../../app/features.ts';
import { sideName } from '../../ui/marks.tsx';
import { Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { reloadWorkspace, toggleReadOnly } from './actions.ts';
import { EditDialog } from './EditDialog.tsx';
import { PathDialog } from './PathDialog.tsx';
import { QuestionDialog } from './QuestionDialog.tsx';
import { useWorkspace } from './store.ts';
import { t } from './text.ts';
import { WorkspaceBar, workspaceCommands } from './WorkspaceBar.tsx';
import classes from './workspace.module.css';

/** How the URLs were read. */
function UrlNotes({ workspace }: { workspace: WorkspaceState }) {
  const [dismissed, setDismissed] = useState(false);
  const notes = (['redis', 'sql'] as const).flatMap((side) =>
    (workspace[side]?.notes ?? []).map((note) => `${sideName(side)}: ${translated(note)}`),
  );
  if (dismissed || notes.length === 0) return null;
  return (
    <Note action={<Button onClick={() => setDismissed(true)}>{t('dismiss')}</Button>}>
      {notes.map((note) => (
        <div key={String(note)}>{note}</div>
      ))}
    </Note>
  );
}

function WorkspaceBanners() {
  const workspace = useWorkspace((state) => state.workspace);
  if (!workspace) return null;
  const { redis, sql, path, changedOnDisk } = workspace;
  return (
    <div className={classes.banners}>
      {[...new Set([translated(redis.lost), translated(sql?.lost)])].filter(Boolean).map((reason) => (
        <Note key={reason} tone="danger">
          {reason} {t('reconnecting')}
        </Note>
      ))}
      {redis.mode === 'node' && <Note tone="warn">{t('oneNode')}</Note>}
      <UrlNotes key={path} workspace={workspace} />
      {changedOnDisk && (
        <Note tone="warn" action={<Button onClick={() => reloadWorkspace(path)}>{t('reload')}</Button>}>
          {t('changedOnDisk')}
        </Note>
      )}
    </div>
  );
}

const Dialogs = () => (
  <>
    <EditDialog />
    <PathDialog />
    <QuestionDialog />
  </>
);

export const feature: Feature = {
  slots: { topBar: WorkspaceBar, banner: WorkspaceBanners, overlay: Dialogs },
  commands() {
    const { workspace } = useWorkspace.getState();
    if (!workspace) return [];
    const label = t(workspace.readOnly ? 'readOnly.unlock' : 'readOnly.lock');
    return [
      ...workspaceCommands(workspace),
      { id: 'workspace.readOnly', label, icon: Lock, run: () => toggleReadOnly(workspace) },
    ];
  },
};
