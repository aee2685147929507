import { ListPlus, Plus, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Feature } from '../../app/features.ts';
import { navigate } from '../../app/navigation.ts';
import { formatCompact } from '../../ui/format.ts';
import { useWorkspace } from '../workspace/store.ts';
import { DialogHost, openDialog } from './dialogs/Dialog.tsx';
import { ImportDialog } from './dialogs/ImportDialog.tsx';
import { NewKeyDialog } from './dialogs/NewKeyDialog.tsx';
import { StringsDialog } from './dialogs/StringsDialog.tsx';
import { KeysScreen } from './KeysScreen.tsx';
import { useBrowser } from './store.ts';
import { t } from './text.ts';
import { UnsavedEdits } from './value/UnsavedEdits.tsx';

function KeyCount() {
  const count = useBrowser(({ listing, filter }) =>
    listing?.phase === 'done' && !filter.search && !filter.type ? listing.found : listing?.databaseSize,
  );
  return count === undefined ? null : formatCompact(count);
}

const showing = (dialog: ReactNode) => () => {
  navigate('keys');
  openDialog(dialog);
};

const commands: Feature['commands'] = () =>
  useWorkspace.getState().workspace?.redis.readOnly
    ? []
    : [
        { id: 'new-key', label: t('form.newKey'), icon: Plus, run: showing(<NewKeyDialog />) },
        {
          id: 'strings',
          label: t('strings.open'),
          keywords: 'mset mget',
          icon: ListPlus,
          run: showing(<StringsDialog />),
        },
        { id: 'import-keys', label: t('import.open'), icon: Upload, run: showing(<ImportDialog />) },
      ];

export const feature: Feature = {
  screen: { id: 'keys', component: KeysScreen, badge: KeyCount },
  commands,
  slots: { inWorkspace: DialogHost, statusBar: UnsavedEdits },
};
