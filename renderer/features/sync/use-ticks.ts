import { useInterval } from '@mantine/hooks';
import { useState } from 'react';

/** A number that grows every `ms`, to read again what nothing announces. It stands still while `paused`. */
export function useTicks(ms: number, paused = false): number {
  const [ticks, setTicks] = useState(0);
  useInterval(() => paused || setTicks((count) => count + 1), ms, { autoInvoke: true });
  return ticks;
}
