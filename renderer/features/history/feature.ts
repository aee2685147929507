import { Undo2 } from 'lucide-react';
import { api } from '../../api/client.ts';
import type { Feature } from '../../app/features.ts';
import { notify, notifyError } from '../../ui/notify.ts';
import { undoRun } from '../plans/open-plan.ts';
import { HistoryScreen } from './HistoryScreen.tsx';
import { t } from './text.ts';

async function undoLast(): Promise<void> {
  const last = (await api.history.runs()).find(
    (run) => run.status !== 'undone' && !run.undoes && !run.byEngine && run.targets.length > 0,
  );
  if (last) await undoRun(last.id);
  else notify(t('nothingToUndo'));
}

export const feature: Feature = {
  screen: { id: 'history', component: HistoryScreen },
  commands: () => [{ id: 'undo', label: t('undoLast'), icon: Undo2, run: () => undoLast().catch(notifyError) }],
};
