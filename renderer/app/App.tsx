import { Box, MantineProvider } from '@mantine/core';
import { useDocumentTitle, useHotkeys } from '@mantine/hooks';
import { Notifications } from '@mantine/notifications';
import { useEffect } from 'react';
import { useBackend } from '../api/client.ts';
import { useWorkspace } from '../features/workspace/store.ts';
import { ConfirmHost } from '../ui/confirm.tsx';
import { SideBarItem } from '../ui/SideBarItem.tsx';
import { Note } from '../ui/states.tsx';
import classes from './Frame.module.css';
import { followWorkspace } from './features.ts';
import logo from './logo.svg';
import { enterWorkspace, navigate, useNavigation } from './navigation.ts';
import { Boundary, Slot } from './Slot.tsx';
import { listScreens } from './screens.ts';
import { t } from './text.ts';
import { cssVariables, theme } from './theme.ts';

function BackendNote() {
  if (useBackend().status !== 'lost') return null;
  return (
    <Note tone="danger" m="xs" title={t('lost')}>
      {t('lostAdvice')}
    </Note>
  );
}

function Frame() {
  const screens = listScreens();
  const wanted = useNavigation(({ screen }) => screen);
  const current = screens.find(({ id }) => id === wanted) ?? screens[0];
  useEffect(followWorkspace, []);
  useHotkeys(
    screens.map(({ id }, place) => [`mod+${place + 1}`, () => navigate(id)]),
    [],
    true,
  );

  return (
    <div className={classes.frame}>
      <header className={classes.topBar}>
        <div className={classes.brand}>
          <img src={logo} alt="" width={18} height={18} />
          {t('name')}
        </div>
        <Slot name="topBar" />
      </header>
      <div className={classes.banner}>
        <BackendNote />
        <Slot name="banner" />
      </div>
      <nav className={classes.sideBar} aria-label={t('navigation')}>
        {screens.map(({ id, label, icon, badge: Badge }) => (
          <SideBarItem key={id} label={label} icon={icon} current={id === current?.id} onClick={() => navigate(id)}>
            {Badge && <Badge />}
          </SideBarItem>
        ))}
        <Slot name="sideBar" />
        <Slot name="underMappings" />
      </nav>
      <main className={classes.screen}>
        {current && (
          <Boundary key={current.id}>
            <current.component />
          </Boundary>
        )}
      </main>
      <footer className={classes.statusBar}>
        <Slot name="statusBar" />
      </footer>
      <Slot name="inWorkspace" />
    </div>
  );
}

useWorkspace.subscribe(({ workspace }) => {
  if (!workspace) return;
  const { path, sql, mappings } = workspace;
  enterWorkspace(path, !sql ? 'keys' : Object.keys(mappings).length > 0 ? 'compare' : 'overview');
});

function Content() {
  const id = useWorkspace(({ workspace }) => (workspace ? workspace.id : workspace));
  const name = useWorkspace(({ workspace }) => workspace?.name);
  useDocumentTitle(name ? `${name} – ${t('name')}` : t('name'));
  if (id) return <Frame key={id} />;
  return (
    <Box h="100vh" className="scroll">
      <BackendNote />
      {id === null && <Slot name="start" />}
    </Box>
  );
}

export function App() {
  return (
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <Content />
      <Slot name="overlay" />
      <ConfirmHost />
      <Notifications position="bottom-right" limit={4} />
    </MantineProvider>
  );
}
