import { Button } from '@mantine/core';
import { useState } from 'react';
import type { WorkspaceState } from '../../../shared/workspace-state.ts';
import { sideName } from '../../ui/marks.tsx';
import { Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { reloadWorkspace } from './actions.ts';
import { useWorkspace } from './store.ts';
import { t } from './text.ts';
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
        <div key={note}>{note}</div>
      ))}
    </Note>
  );
}

export function WorkspaceBanners() {
  const workspace = useWorkspace((state) => state.workspace);
  if (!workspace) return null;
  const { redis, sql, path, changedOnDisk } = workspace;
  return (
    <div className={classes.banners}>
      {[...new Set([redis.lost, sql?.lost])].filter(Boolean).map((reason) => (
        <Note key={reason} tone="danger">
          {translated(reason)} {t('reconnecting')}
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
