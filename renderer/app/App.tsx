import { MantineProvider } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { Notifications } from '@mantine/notifications';
import { useWorkspace } from '../features/workspace/store.ts';
import { ConfirmHost } from '../ui/confirm.tsx';
import { BackendNote } from './BackendNote.tsx';
import classes from './Frame.module.css';
import { Frame } from './Frame.tsx';
import { enterWorkspace } from './navigation.ts';
import { Slot } from './Slot.tsx';
import { t } from './text.ts';
import { cssVariables, theme } from './theme.ts';

useWorkspace.subscribe(
  ({ workspace }) => workspace && enterWorkspace(workspace.path, workspace.sql ? 'compare' : 'keys'),
);

function Content() {
  const id = useWorkspace(({ workspace }) => (workspace ? workspace.id : workspace));
  const name = useWorkspace(({ workspace }) => workspace?.name);
  useDocumentTitle(name ? `${name} – ${t('name')}` : t('name'));
  if (id) return <Frame key={id} />;
  return (
    <div className={classes.start}>
      <BackendNote />
      {id === null && <Slot name="start" />}
    </div>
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
