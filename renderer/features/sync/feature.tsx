import { Play, Plus, PowerOff } from 'lucide-react';
import { useEffect } from 'react';
import type { Command, Feature } from '../../app/features.ts';
import { navigate } from '../../app/navigation.ts';
import { mappingNames } from '../mappings/store.ts';
import { useWorkspace } from '../workspace/store.ts';
import { SyncBadge } from './marks.tsx';
import { ReviewSheet } from './ReviewSheet.tsx';
import { SetUpDialog } from './SetUpDialog.tsx';
import { SyncScreen } from './SyncScreen.tsx';
import {
  closeDialog,
  followEngines,
  mayStopEngines,
  setUpEngine,
  startEngine,
  stopEngine,
  useDialog,
  useEngines,
} from './store.ts';
import { t } from './text.ts';

function InWorkspace() {
  useEffect(() => () => void (useDialog.getState().dialog?.kind === 'review' && closeDialog()), []);
  const { dialog } = useDialog();
  return dialog?.kind === 'review' && <ReviewSheet mapping={dialog.mapping} />;
}

function Overlay() {
  const { dialog } = useDialog();
  const path = useWorkspace(({ workspace }) => workspace?.path);
  // biome-ignore lint/correctness/useExhaustiveDependencies: another workspace closes it, and a reload does not
  useEffect(() => closeDialog, [path]);
  return path && dialog?.kind === 'setUp' && <SetUpDialog mapping={dialog.mapping} />;
}

function commandFor(name: string): Omit<Command, 'id'> {
  const engine = useEngines.getState().states?.get(name);
  if (!engine) return { label: t('setUpNamed', { name }), icon: Plus, run: () => setUpEngine(name) };
  if (engine.state === 'stopped')
    return { label: t('startNamed', { name }), icon: Play, run: () => startEngine(engine) };
  return { label: t('stopNamed', { name }), icon: PowerOff, run: () => stopEngine(name) };
}

const commands = (): Command[] =>
  mappingNames().map((mapping) => {
    const command = commandFor(mapping);
    const run = () => {
      navigate('sync', { mapping });
      command.run();
    };
    return { ...command, id: `engine ${mapping}`, keywords: t('title'), run };
  });

export const feature: Feature = {
  screen: { id: 'sync', component: SyncScreen, badge: SyncBadge },
  follow: followEngines,
  commands,
  mayClose: mayStopEngines,
  slots: { inWorkspace: InWorkspace, overlay: Overlay },
};
