import { type RunSummary, totalOf } from '../../../shared/changes.ts';
import type { RunHeader } from './run-format.ts';

type RecordedRun = Omit<RunSummary, 'status' | 'takenBack' | 'undoneBy'> & Pick<RunHeader, 'neverMade'>;

/**
 * Says of each run, given newest first, how much of it is taken back. An undo counts for the changes that it made, less
 * those that were taken back in turn, so any chain of undoing and redoing adds up.
 */
export function withUndoStatus(runs: RecordedRun[]): RunSummary[] {
  const undosOf = new Map<string | undefined, RecordedRun[]>();
  for (const run of runs) if (run.undoes) undosOf.set(run.undoes, [...(undosOf.get(run.undoes) ?? []), run]);
  const netOf = (run: RecordedRun): number => totalOf(run.counts) - takenBackOf(run.id);
  const takenBackOf = (id: string): number => (undosOf.get(id) ?? []).reduce((sum, undo) => sum + netOf(undo), 0);

  return runs.map(({ neverMade: _, ...run }) => {
    const undos = undosOf.get(run.id) ?? [];
    // To a later undo, what the first took back also looks never made.
    const made = totalOf(run.counts) + run.uncertain - (undos.at(-1)?.neverMade ?? 0);
    const takenBack = Math.max(0, takenBackOf(run.id));
    if (takenBack === 0) {
      const wasUndone = undos.some((undo) => totalOf(undo.counts) > 0);
      return { ...run, takenBack, status: wasUndone ? 'inEffectAgain' : 'inEffect' };
    }
    const undoneBy = undos.find((undo) => netOf(undo) > 0)?.id;
    return { ...run, takenBack, status: takenBack < made ? 'partlyUndone' : 'undone', undoneBy };
  });
}
