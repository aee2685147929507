import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { ConfirmHost } from '../ui/confirm.tsx';
import { Frame } from './Frame.tsx';
import { Slot } from './Slot.tsx';
import { cssVariables, theme } from './theme.ts';

export function App() {
  return (
    <MantineProvider theme={theme} cssVariablesResolver={cssVariables} defaultColorScheme="auto">
      <Frame />
      <Slot name="overlay" />
      <ConfirmHost />
      <Notifications position="bottom-right" limit={4} />
    </MantineProvider>
  );
}
