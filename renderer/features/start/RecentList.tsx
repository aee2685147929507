import { ActionIcon, Loader, Menu, Text, UnstyledButton } from '@mantine/core';
import { Ellipsis } from 'lucide-react';
import type { RecentWorkspace } from '../../../shared/api/workspace.ts';
import { api } from '../../api/client.ts';
import { confirm } from '../../ui/confirm.tsx';
import { formatAgo } from '../../ui/format.ts';
import { notifyError } from '../../ui/notify.ts';
import { editConnections } from '../workspace/actions.ts';
import { shadeOf } from '../workspace/ColourChoice.tsx';
import classes from './start.module.css';
import { t } from './text.ts';

interface Props {
  workspaces: RecentWorkspace[];
  /** A workspace file in the folder that Keyrow was started in. */
  nearby?: string;
  opening?: string;
  onOpen(path: string): void;
  onChanged(): void;
}

export function RecentList({ workspaces, nearby, opening, onOpen, onChanged }: Props) {
  const unlisted = workspaces.some(({ path }) => path === nearby) ? undefined : nearby;
  if (workspaces.length === 0 && !unlisted) {
    return (
      <Text c="dimmed" flex={1}>
        {t('recent.none')}
      </Text>
    );
  }

  async function forget({ name, path }: RecentWorkspace) {
    const question = { title: t('recent.forgetTitle', { name }), body: t('recent.forgetBody', { path }) };
    if (!(await confirm({ ...question, act: t('recent.forgetAct'), danger: true }))) return;
    await api.workspace.forget({ path }).then(onChanged, notifyError);
  }

  const entry = ({ path, name, color, openedAt }: Omit<RecentWorkspace, 'redis'>, details: (string | undefined)[]) => (
    <UnstyledButton className={classes.entry} title={path} onClick={() => onOpen(path)}>
      <span className={classes.dot} style={{ background: shadeOf(color) }} />
      <Text span fw={600} truncate>
        {name}
      </Text>
      <Text span c="dimmed" fz="xs">
        {opening === path ? <Loader size={12} /> : openedAt && formatAgo(openedAt)}
      </Text>
      {details.filter(Boolean).map((detail) => (
        <span key={detail} className={`${classes.detail} mono clip`}>
          {detail}
        </span>
      ))}
    </UnstyledButton>
  );

  return (
    <ul className={classes.recent} aria-label={t('recent.title')}>
      {unlisted && <li>{entry({ path: unlisted, name: t('recent.nearby') }, [unlisted])}</li>}
      {workspaces.map((workspace) => (
        <li key={workspace.path}>
          {entry(workspace, [workspace.redis, workspace.sql])}
          <Menu>
            <Menu.Target>
              <ActionIcon aria-label={t('recent.more', { name: workspace.name })}>
                <Ellipsis size={14} />
              </ActionIcon>
            </Menu.Target>
            <Menu.Dropdown>
              <Menu.Item onClick={() => editConnections(workspace.path)}>{t('edit')}</Menu.Item>
              <Menu.Item onClick={() => forget(workspace)}>{t('recent.forget')}</Menu.Item>
            </Menu.Dropdown>
          </Menu>
        </li>
      ))}
    </ul>
  );
}
