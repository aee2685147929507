import { Anchor, Button, Group, Stack, Text, Title } from '@mantine/core';
import { FolderOpen } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useMemo, useState } from 'react';
import type { ImportReport } from '../../../shared/api/workspace.ts';
import { api } from '../../api/client.ts';
import logo from '../../app/logo.svg';
import { useAction, useCall } from '../../ui/calls.ts';
import { notifyError } from '../../ui/notify.ts';
import { ErrorNote, Note } from '../../ui/states.tsx';
import { errorText } from '../../ui/translated.ts';
import { useUnsaved } from '../../ui/unsaved.ts';
import { TryDemo } from '../demo/TryDemo.tsx';
import { LanguageMenu } from '../language/LanguageMenu.tsx';
import { choosePath, editConnections, openWorkspace } from '../workspace/actions.ts';
import { useAsking } from '../workspace/attempt.ts';
import { ConnectionEditor } from '../workspace/form/ConnectionEditor.tsx';
import { ImportButton, ImportNote } from './ImportConnections.tsx';
import { type Opened, ProjectButton, ProjectFindings } from './OpenProject.tsx';
import { RecentList } from './RecentList.tsx';
import classes from './start.module.css';
import { t } from './text.ts';

/** Another choice of servers starts the form afresh, so that no password is left beside another server's address. */
function NewWorkspace({ opened, children }: { opened?: Opened; children?: ReactNode }) {
  const [path, setPath] = useState<string>();
  const [unsaved, setUnsaved] = useState(false);
  useUnsaved(unsaved);
  const initial = useMemo(
    () => opened && { name: opened.project.name, redis: opened.redis?.form, sql: opened.sql?.form },
    [opened],
  );
  const inProject = opened && !opened.project.workspace ? opened.project.folder : undefined;
  const choose = () =>
    path || inProject ? setPath(path ? undefined : inProject) : choosePath('save').then(setPath, notifyError);
  return (
    <div>
      <Title order={2} fz={17} mb="sm">
        {t('new')}
      </Title>
      {children}
      <ConnectionEditor
        key={opened?.project.servers.map((server) => Number(server === opened[server.side])).join('')}
        initial={initial}
        path={path}
        onUnsaved={setUnsaved}
        submit={(form, given) => api.workspace.create({ form, path, ...given })}
      >
        <Text c="dimmed" style={{ overflowWrap: 'anywhere' }}>
          {path ? t('savedAt') : t('savedHere')} {path && <span className="mono">{path} </span>}
          <Anchor component="button" type="button" c="var(--kr-accent)" inherit underline="always" onClick={choose}>
            {t(path ? 'saveHere' : inProject ? 'saveInProject' : 'saveElsewhere')}
          </Anchor>
        </Text>
      </ConnectionEditor>
    </div>
  );
}

export function StartScreen() {
  const recent = useCall((signal) => api.workspace.recent(undefined, { signal }), []);
  const shell = useCall((signal) => api.workspace.shell(undefined, { signal }), []);
  const [report, setReport] = useState<ImportReport>();
  const [path, setPath] = useState('');
  const [opened, setOpened] = useState<Opened>();
  const [projectsRead, setProjectsRead] = useState(0);
  const opening = useAction((_signal, chosen: string) => openWorkspace(chosen), { inline: true });

  function open(chosen: string | null | undefined) {
    if (!chosen) return;
    setPath(chosen);
    opening.run(chosen);
  }
  const openOffered = useEffectEvent(open);
  useEffect(() => void api.workspace.takeOffered().then((offered) => openOffered(offered), notifyError), []);

  return (
    <main className={classes.start}>
      <div className={classes.side}>
        <div>
          <Group gap={10} mb={6}>
            <img src={logo} alt="" width={26} height={26} />
            <Title order={1} fz={20}>
              {t('name')}
            </Title>
            <LanguageMenu />
          </Group>
          <Text c="dimmed">{t('tagline')}</Text>
        </div>
        <TryDemo />
        <Stack gap="xs">
          <ProjectButton
            hasFileDialog={shell.data?.hasFileDialog}
            onOpened={(project) => {
              // Nobody typed these passwords, so the keyring gets them only if asked.
              useAsking.setState({ remember: false });
              setOpened(project);
              setProjectsRead((count) => count + 1);
            }}
          />
          <Button
            justify="flex-start"
            leftSection={<FolderOpen size={14} />}
            onClick={() => choosePath('open').then(open, notifyError)}
          >
            {t('open')}
          </Button>
          <ImportButton
            onImported={(imported) => {
              setReport(imported);
              recent.reload();
            }}
          />
        </Stack>
        <Stack gap={6} flex={1} mih={0}>
          <Title order={2}>{t('recent.title')}</Title>
          <ErrorNote error={recent.error} onRetry={recent.reload} />
          {recent.data && (
            <RecentList
              workspaces={recent.data}
              nearby={shell.data?.nearby}
              opening={opening.pending ? path : undefined}
              onOpen={open}
              onChanged={recent.reload}
            />
          )}
        </Stack>
      </div>
      <div className={classes.main}>
        {opening.error !== undefined && (
          <Note
            tone="danger"
            mb="md"
            title={t('notOpened', { path })}
            action={<Button onClick={() => editConnections(path)}>{t('edit')}</Button>}
          >
            <span style={{ whiteSpace: 'pre-line' }}>{errorText(opening.error)}</span>
          </Note>
        )}
        {report && <ImportNote report={report} />}
        <NewWorkspace key={projectsRead} opened={opened}>
          {opened && <ProjectFindings opened={opened} onChange={setOpened} onOpen={open} />}
        </NewWorkspace>
      </div>
    </main>
  );
}
