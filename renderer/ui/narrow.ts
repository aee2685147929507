import { useMediaQuery } from '@mantine/hooks';

/** Whether the window is below the width at which the frame also becomes compact. */
export const useNarrowWindow = (): boolean =>
  useMediaQuery('(width < 1200px)', false, { getInitialValueInEffect: false });
