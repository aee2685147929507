import { Button, Group, Stack, TextInput, UnstyledButton } from '@mantine/core';
import { CornerLeftUp, FileText, Folder } from 'lucide-react';
import { useState } from 'react';
import type { FolderListing, Purpose } from '../../../shared/api/workspace.ts';
import { api } from '../../api/client.ts';
import { useCall } from '../../ui/calls.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { Form } from '../../ui/Form.tsx';
import { ErrorNote } from '../../ui/states.tsx';
import { useDialogs } from './actions.ts';
import { t } from './text.ts';
import classes from './workspace.module.css';

function Browser({ purpose, settle }: { purpose: Purpose; settle(path: string | undefined): void }) {
  const [folder, setFolder] = useState('.');
  const [typed, setTyped] = useState<string>();
  const { data, error } = useCall((signal) => api.workspace.browse({ folder, purpose }, { signal }), [folder, purpose]);
  const path = typed ?? data?.folder ?? folder;
  const entries = data?.entries.filter(({ isFolder }) => isFolder || purpose !== 'save');

  function enter(entry: FolderListing['entries'][number]) {
    if (!entry.isFolder) return settle(entry.path);
    setFolder(entry.path);
    setTyped(undefined);
  }

  return (
    <Form onSubmit={() => settle(path)}>
      <Stack gap="xs">
        <TextInput
          label={t('path.label')}
          classNames={{ input: 'mono' }}
          data-autofocus
          spellCheck={false}
          value={path}
          onChange={({ target }) => setTyped(target.value)}
        />
        <ErrorNote error={error} onRetry={() => setFolder('.')} />
        <ul className={classes.entries} aria-label={t('path.entries')}>
          {entries?.map((entry) => {
            const isUp = entry.name === '..';
            const Icon = isUp ? CornerLeftUp : entry.isFolder ? Folder : FileText;
            return (
              <li key={entry.name}>
                <UnstyledButton className="row" onClick={() => enter(entry)}>
                  <Icon size={14} color={entry.isFolder ? 'var(--kr-dim)' : 'var(--kr-accent)'} />
                  <span className="clip">{isUp ? t('path.up') : entry.name}</span>
                </UnstyledButton>
              </li>
            );
          })}
        </ul>
        <Group justify="flex-end" gap="xs">
          <Button onClick={() => settle(undefined)}>{t('cancel')}</Button>
          <Button type="submit" variant="filled" disabled={!path.trim()}>
            {t(purpose === 'save' ? 'path.acts.save' : 'path.acts.open')}
          </Button>
        </Group>
      </Stack>
    </Form>
  );
}

/** A browser cannot tell the backend a file's path, so this lists the backend's own folders. */
export function PathDialog() {
  const choosing = useDialogs((state) => state.choosing);
  if (!choosing) return null;
  return (
    <Dialog
      opened
      onClose={() => choosing.settle(undefined)}
      title={t(`path.${choosing.purpose === 'projectFile' ? 'project' : choosing.purpose}`)}
      closeOnClickOutside={false}
      size={560}
    >
      <Browser {...choosing} />
    </Dialog>
  );
}
