import { useInterval } from '@mantine/hooks';
import { useState } from 'react';
import { create } from 'zustand';
import { totalOf } from '../../../shared/changes.ts';
import type { EngineStatus } from '../../../shared/engines.ts';
import { api, followInto } from '../../api/client.ts';
import { confirm } from '../../ui/confirm.tsx';
import { formatList } from '../../ui/format.ts';
import { notifyError } from '../../ui/notify.ts';
import { repairableCount, useComparisons } from '../compare/store.ts';
import { changeMapping } from '../mappings/store.ts';
import { ensureTruth } from '../mappings/truth.tsx';
import { unlockFeed } from '../workspace/actions.ts';
import { t } from './text.ts';

/** Drift that an engine cannot repair is not read again more often than this. */
const REST_MS = 30_000;

/** Returns a listener for engine states, which takes the drift that an engine has repaired off Compare's list. */
function recheckAfterWrites(): (engine: EngineStatus) => Promise<void> {
  const last = new Map<string, { written: number; restUntil: number }>();
  return async ({ mapping, state, pass, written: counts }) => {
    const written = totalOf(counts);
    // A start counts from zero again.
    if (written === 0) last.delete(mapping);
    const before = last.get(mapping) ?? { written: 0, restUntil: 0 };
    const isDue = state === 'stopped' || (state === 'live' && !pass && Date.now() >= before.restUntil);
    const comparison = useComparisons.getState().states?.get(mapping);
    if (!isDue || written === before.written || comparison?.phase !== 'done' || repairableCount(comparison) === 0)
      return;

    last.set(mapping, { written, restUntil: Number.POSITIVE_INFINITY });
    // A failure to read shows as the comparison's own; any other means that the workspace is gone.
    await api.compare.recheck({ mapping }).catch(() => {});
    last.set(mapping, { written, restUntil: Date.now() + REST_MS });
  };
}

/** The engine of each mapping that has one. Undefined until the backend has said. */
export const useEngines = create<{ states?: Map<string, EngineStatus> }>(() => ({}));

export const useEngine = (mapping: string): EngineStatus | undefined =>
  useEngines(({ states }) => states?.get(mapping));

export const useDialog = create<{ dialog?: { kind: 'setUp' | 'review'; mapping: string } }>(() => ({}));

export const closeDialog = (): void => useDialog.setState({ dialog: undefined });

/** Follows the open workspace's engines, and returns its own clean-up. */
export function followEngines(): () => void {
  const recheck = recheckAfterWrites();
  return followInto(useEngines, api.sync.states, (states) => {
    for (const engine of Object.values(states)) void recheck(engine);
    return { states: new Map(Object.entries(states)) };
  });
}

export const hasFailed = ({ state, reason }: EngineStatus): boolean => state === 'stopped' && reason !== undefined;

export const isRunning = ({ state }: EngineStatus): boolean => state !== 'stopped' && state !== 'held';

export async function setUpEngine(mapping: string): Promise<void> {
  if (await ensureTruth(mapping)) useDialog.setState({ dialog: { kind: 'setUp', mapping } });
}

async function whenUnlocked(mapping: string, act: () => unknown): Promise<void> {
  try {
    if (await unlockFeed(mapping)) await act();
  } catch (error) {
    notifyError(error);
  }
}

/** Shows the preflight and what a full pass would do, with the button that starts or releases the engine. */
export const reviewEngine = (mapping: string): Promise<void> =>
  whenUnlocked(mapping, () => useDialog.setState({ dialog: { kind: 'review', mapping } }));

type Consent = Omit<Parameters<typeof api.sync.start>[0], 'mapping'>;

export const goOn = (mapping: string, consent?: Consent): Promise<void> =>
  whenUnlocked(mapping, () => api.sync.start({ mapping, ...consent }));

/** An engine that has never run, or that failed, is reviewed first. */
export const needsReview = (engine: EngineStatus): boolean => !engine.checkpoint || hasFailed(engine);

export const startEngine = (engine: EngineStatus): Promise<void> =>
  needsReview(engine) ? reviewEngine(engine.mapping) : goOn(engine.mapping);

/** Starts them without a review of each. One whose first pass would do harm is held, as on the command line. */
export async function startEngines(names: string[]): Promise<void> {
  const body = t('all.body', { names: formatList(names) });
  if (!(await confirm({ title: t('all.title'), body, act: t('all.act', { count: names.length }) }))) return;
  for (const name of names) await goOn(name);
}

/** Asks before the workspace closes under running engines. */
export async function mayStopEngines(): Promise<boolean> {
  const names = [...(useEngines.getState().states?.values() ?? [])].filter(isRunning).map(({ mapping }) => mapping);
  if (names.length === 0) return true;
  const words = { names: formatList(names), count: names.length };
  return confirm({
    title: t('closing.title', words),
    body: t('closing.body', words),
    act: t('closing.act'),
    cancel: t('closing.keep'),
    danger: true,
  });
}

export const stopEngine = (mapping: string): Promise<unknown> => api.sync.stop({ mapping }).catch(notifyError);

export const runNow = (mapping: string): Promise<void> => whenUnlocked(mapping, () => api.sync.runNow({ mapping }));

export async function removeEngine(name: string): Promise<void> {
  const question = { title: t('remove.title', { name }), body: t('remove.body'), act: t('remove.act'), danger: true };
  if (await confirm(question)) await changeMapping(name, { sync: undefined }).catch(notifyError);
}

/** A number that grows every `ms`, to read again what nothing announces. It stands still while `paused`. */
export function useTicks(ms: number, paused = false): number {
  const [ticks, setTicks] = useState(0);
  useInterval(() => paused || setTicks((count) => count + 1), ms, { autoInvoke: true });
  return ticks;
}
