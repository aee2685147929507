import { Lock } from 'lucide-react';
import type { Feature } from '../../app/features.ts';
import { toggleReadOnly } from './actions.ts';
import { EditDialog } from './EditDialog.tsx';
import { PathDialog } from './PathDialog.tsx';
import { QuestionDialog } from './QuestionDialog.tsx';
import { useWorkspace } from './store.ts';
import { t } from './text.ts';
import { WorkspaceBanners } from './WorkspaceBanners.tsx';
import { WorkspaceBar, workspaceCommands } from './WorkspaceBar.tsx';

const Dialogs = () => (
  <>
    <EditDialog />
    <PathDialog />
    <QuestionDialog />
  </>
);

export const feature: Feature = {
  slots: { topBar: WorkspaceBar, banner: WorkspaceBanners, overlay: Dialogs },
  commands() {
    const { workspace } = useWorkspace.getState();
    if (!workspace) return [];
    const label = t(workspace.readOnly ? 'readOnly.unlock' : 'readOnly.lock');
    return [
      ...workspaceCommands(workspace),
      { id: 'workspace.readOnly', label, icon: Lock, run: () => toggleReadOnly(workspace) },
    ];
  },
};
