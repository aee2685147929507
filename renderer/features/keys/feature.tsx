import { Menu } from '@mantine/core';
import { ListPlus, Plus, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import { showBytes } from '../../../shared/bytes.ts';
import type { Feature } from '../../app/features.ts';
import { navigate } from '../../app/navigation.ts';
import { LinkButton } from '../../ui/buttons.tsx';
import { formatCompact } from '../../ui/format.ts';
import { Value } from '../../ui/Value.tsx';
import { useWorkspace } from '../workspace/store.ts';
import { DialogHost, openDialog } from './dialogs/Dialog.tsx';
import { ImportDialog, NewKeyDialog, StringsDialog } from './dialogs/new-keys.tsx';
import { KeysScreen } from './KeysScreen.tsx';
import { openKey, useBrowser } from './store.ts';
import { t } from './text.ts';
import { keyOfDraft, useDrafts } from './value/drafts.ts';

/** Leads back to the edits that wait out of sight. */
function UnsavedEdits() {
  const drafts = useDrafts();
  if (drafts.size === 0) return null;
  return (
    <Menu position="top-start">
      <Menu.Target>
        <LinkButton c="var(--kr-warn)"> {t('unsavedEdits', { count: drafts.size })}</LinkButton>
      </Menu.Target>
      <Menu.Dropdown>
        {[...new Set([...drafts.keys()].map(keyOfDraft))].map((key) => (
          <Menu.Item key={key} onClick={() => openKey(key)}>
            <Value value={showBytes(key)} limit={60} />
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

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
