import { Box, Button, Menu, Switch, Tooltip, UnstyledButton } from '@mantine/core';
import {
  Check,
  ChevronDown,
  Circle,
  FileJson,
  FolderOpen,
  Lock,
  LogOut,
  Palette,
  Plug,
  RotateCw,
  Unplug,
} from 'lucide-react';
import { useEffect, useRef } from 'react';
import { COLORS } from '../../../shared/settings/connection.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import type { ServerState, WorkspaceState } from '../../../shared/workspace-state.ts';
import { api } from '../../api/client.ts';
import type { Command } from '../../app/features.ts';
import { MenuItem } from '../../ui/buttons.tsx';
import { Mark, SideName, sideName } from '../../ui/marks.tsx';
import { notify, notifyError } from '../../ui/notify.ts';
import {
  closeWorkspace,
  editConnections,
  openWorkspaceFile,
  reloadWorkspace,
  saveSchema,
  toggleReadOnly,
} from './actions.ts';
import { shadeOf } from './ColourChoice.tsx';
import { useWorkspace } from './store.ts';
import { t } from './text.ts';
import classes from './workspace.module.css';

interface Props {
  side: Side;
  server: ServerState;
  mode?: string;
  /** Whether this store alone is read-only, which the workspace's switch cannot show. */
  locked: boolean;
  onClick(): void;
}

function ServerChip({ side, server: { label, product, lost }, mode, locked, onClick }: Props) {
  const wasLost = useRef(false);
  useEffect(() => {
    if (wasLost.current && !lost) notify(t('recovered', { side: sideName(side) }));
    wasLost.current = Boolean(lost);
  }, [lost, side]);

  return (
    <Tooltip label={[product, mode, label].filter(Boolean).join(' · ')}>
      <UnstyledButton className={classes.chip} data-lost={lost ? true : undefined} onClick={onClick}>
        {lost ? (
          <Mark icon={Unplug} tone="danger">
            {t('lost')}
          </Mark>
        ) : (
          <span className={classes.up} role="img" aria-label={t('connected')} />
        )}
        <SideName side={side} />
        <span className="mono clip">{label}</span>
        {mode && (
          <Box component="span" fz="xs" c="dimmed">
            {mode}
          </Box>
        )}
        {locked && <Lock size={12} color="var(--kr-dim)" role="img" aria-label={t('readOnly.label')} />}
      </UnstyledButton>
    </Tooltip>
  );
}

export const workspaceCommands = ({ path }: WorkspaceState): Command[] => [
  { id: 'workspace.edit', label: t('edit'), icon: Plug, run: () => editConnections(path) },
  { id: 'workspace.reload', label: t('reload'), icon: RotateCw, run: () => reloadWorkspace(path) },
  { id: 'workspace.schema', label: t('saveSchema'), icon: FileJson, run: saveSchema },
  { id: 'workspace.open', label: t('openFile'), icon: FolderOpen, run: openWorkspaceFile },
  { id: 'workspace.close', label: t('close'), icon: LogOut, run: closeWorkspace },
];

function WorkspaceMenu({ workspace }: { workspace: WorkspaceState }) {
  const { name, path, color } = workspace;
  return (
    <Menu position="bottom-start" width={280}>
      <Menu.Target>
        <UnstyledButton
          className={`${classes.chip} ${classes.name}`}
          data-coloured={color}
          style={{ background: shadeOf(color) }}
          title={name}
          aria-label={t('menu', { name })}
        >
          <span className="clip">{name}</span>
          <ChevronDown size={13} />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label className="wrap mono">{path}</Menu.Label>
        {workspaceCommands(workspace).map(({ id, label, icon, run }) => (
          <MenuItem key={id} icon={icon} label={label} onClick={run} />
        ))}
        <Menu.Divider />
        <Menu.Sub>
          <Menu.Sub.Target>
            <Menu.Sub.Item leftSection={<Palette size={14} />}>{t('colour')}</Menu.Sub.Item>
          </Menu.Sub.Target>
          <Menu.Sub.Dropdown>
            {[undefined, ...COLORS].map((choice) => (
              <Menu.Item
                key={choice ?? 'none'}
                leftSection={
                  <Circle size={14} color={shadeOf(choice) ?? 'var(--kr-dim)'} fill={shadeOf(choice) ?? 'none'} />
                }
                rightSection={choice === color && <Check size={14} />}
                onClick={() => api.workspace.setColor({ color: choice }).catch(notifyError)}
              >
                {t(`colours.${choice ?? 'none'}`)}
              </Menu.Item>
            ))}
          </Menu.Sub.Dropdown>
        </Menu.Sub>
      </Menu.Dropdown>
    </Menu>
  );
}

export function WorkspaceBar() {
  const workspace = useWorkspace((state) => state.workspace);
  if (!workspace) return null;
  const { redis, sql, color, readOnly } = workspace;
  const edit = () => editConnections(workspace.path);
  return (
    <Box className="row" miw={0}>
      {color && <div className={classes.stripe} style={{ background: shadeOf(color) }} />}
      <WorkspaceMenu workspace={workspace} />
      <ServerChip
        side="redis"
        server={redis}
        locked={redis.readOnly && !readOnly}
        mode={redis.mode === 'standalone' ? undefined : t(`modes.${redis.mode}`)}
        onClick={edit}
      />
      {sql ? (
        <ServerChip side="sql" server={sql} locked={sql.readOnly && !readOnly} onClick={edit} />
      ) : (
        <Button onClick={edit}>{t('addSql')}</Button>
      )}
      <Switch
        className={classes.readOnly}
        label={t('readOnly.label')}
        checked={readOnly}
        onChange={() => toggleReadOnly(workspace)}
      />
    </Box>
  );
}
