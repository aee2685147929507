import { Anchor, Menu } from '@mantine/core';
import { showBytes } from '../../../../shared/bytes.ts';
import { Value } from '../../../ui/Value.tsx';
import { openKey } from '../store.ts';
import { t } from '../text.ts';
import { keyOfDraft, useDrafts } from './drafts.ts';

/** Leads back to the edits that wait out of sight. */
export function UnsavedEdits() {
  const drafts = useDrafts();
  if (drafts.size === 0) return null;
  return (
    <Menu position="top-start">
      <Menu.Target>
        <Anchor component="button" inherit c="var(--kr-warn)">
          {t('unsavedEdits', { count: drafts.size })}
        </Anchor>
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
