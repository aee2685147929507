import { useEffect, useState } from 'react';
import type { Outcome } from '../../../shared/changes.ts';
import { api } from '../../api/client.ts';
import { useAction, useStream } from '../../ui/calls.ts';
import { useUnsaved } from '../../ui/unsaved.ts';
import { noteWrite, type PlanRequest } from './open-plan.ts';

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
