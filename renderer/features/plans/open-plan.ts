import { useEffect, useState } from 'react';
import { create } from 'zustand';
import type { PlanningEvent } from '../../../shared/api/plans.ts';
import type { Outcome } from '../../../shared/changes.ts';
import { api } from '../../api/client.ts';
import { useAction, useStream } from '../../ui/calls.ts';
import { useUnsaved } from '../../ui/unsaved.ts';
import { t } from './text.ts';

export interface PlanRequest {
  /** Shown until the plan brings its own. */
  title: string;
  plan(signal: AbortSignal, options: { deletes: boolean }): Promise<AsyncIterable<PlanningEvent>>;
  /** Whether the sheet offers to remove SQL data, and plans again with `deletes` when asked to. */
  offersDeletes?: boolean;
  /** Offered once it is applied, for the changes that were skipped then. */
  forSkipped?: { label(count: number): string; run(plan: string): Promise<void> };
}

interface Sheet extends PlanRequest {
  id: number;
  close(outcome?: Outcome): void;
}

export const useSheet = create<{ sheet?: Sheet }>(() => ({}));
let opened = 0;

/** Previews a plan and lets the user apply it. Resolves when the sheet closes, with the outcome unless the user declined. */
export function openPlan(request: PlanRequest): Promise<Outcome | undefined> {
  return new Promise((resolve) => {
    // An open sheet may be applying its plan, which another must not cut short.
    if (useSheet.getState().sheet) return resolve(undefined);
    const close = (outcome?: Outcome) => {
      useSheet.setState({ sheet: undefined });
      resolve(outcome);
    };
    useSheet.setState({ sheet: { ...request, id: opened++, close } });
  });
}

export const undoRun = (run: string): Promise<Outcome | undefined> =>
  openPlan({ title: t('undoTitle'), plan: (signal) => api.history.undo({ run }, { signal }) });

/** Grows after every plan that was applied, wholly or in part: a dependency for whatever shows data. */
export const useWrites = create<number>(() => 0);

export const noteWrite = (): void => useWrites.setState((count) => count + 1, true);

export interface Run {
  outcome?: Outcome;
  /** Whether it reached its end. */
  complete: boolean;
}

/** The life of one plan: made, shown, applied at most once, and discarded. */
export function usePlan(request: PlanRequest, deletes: boolean) {
  const [attempt, setAttempt] = useState(0);
  const planning = useStream((signal) => request.plan(signal, { deletes }), [deletes, attempt]);
  const plan = planning.data?.type === 'plan' ? planning.data : undefined;
  const [run, setRun] = useState<Run>();

  const id = plan?.id;
  useEffect(() => {
    // If this fails the backend or the workspace is gone, and the plan with it.
    if (id) return () => void api.plans.discard({ plan: id }).catch(() => {});
  }, [id]);

  const applying = useAction(
    async (signal, plan: string, force: boolean) => {
      setRun({ complete: false });
      try {
        for await (const { type, outcome } of await api.plans.apply({ plan, force }, { signal })) {
          setRun({ outcome, complete: type === 'done' });
        }
      } finally {
        noteWrite();
      }
    },
    { inline: true },
  );

  // Leaving the page stops the run.
  useUnsaved(applying.pending);

  function replan() {
    setRun(undefined);
    setAttempt((count) => count + 1);
  }

  const progress = planning.data?.type === 'progress' ? planning.data.progress : 0;
  return { plan, progress, error: planning.error, run, applying, replan };
}
