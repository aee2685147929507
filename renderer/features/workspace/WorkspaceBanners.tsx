import { Button } from '@mantine/core';
import { Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { reloadWorkspace } from './actions.ts';
import { useWorkspace } from './store.ts';
import { t } from './text.ts';
import classes from './workspace.module.css';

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
      {changedOnDisk && (
        <Note tone="warn" action={<Button onClick={() => reloadWorkspace(path)}>{t('reload')}</Button>}>
          {t('changedOnDisk')}
        </Note>
      )}
    </div>
  );
}
