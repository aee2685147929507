import { Progress } from '@mantine/core';
import { Download, Sheet, Timer, Trash2 } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Selection } from '../../../shared/keys/listing.ts';
import { api } from '../../api/client.ts';
import { MenuItem } from '../../ui/buttons.tsx';
import { confirm } from '../../ui/confirm.tsx';
import { notify, notifyError } from '../../ui/notify.ts';
import { saveFile } from '../../ui/save-file.ts';
import { closeDialog, KeyDialog, openDialog } from './dialogs/Dialog.tsx';
import { askExpiry } from './dialogs/ExpiryInput.tsx';
import { previewDelete, previewExpiry } from './edit.tsx';
import { asShownNow, useBrowser, useReadOnly } from './store.ts';
import { t } from './text.ts';

type Format = 'keyrow' | 'csv';

/** Closing it gives the export up, and saves nothing. */
function Exporting({ selection, format }: { selection: Selection; format: Format }) {
  const [progress, setProgress] = useState(0);
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let count = 0;
    async function* pieces() {
      for await (const piece of await api.keys.export({ selection: asShownNow(selection), format }, { signal })) {
        setProgress(piece.progress);
        count = piece.count;
        yield piece.text;
      }
      signal.throwIfAborted();
    }
    saveFile(format === 'csv' ? 'keys.csv' : 'keys.jsonl', pieces())
      .then(
        () => notify(t('bulk.exported', { count })),
        (error) => signal.aborted || notifyError(error),
      )
      .finally(() => signal.aborted || closeDialog());
    return () => controller.abort();
  }, [selection, format]);
  return (
    <KeyDialog title={t('bulk.exporting')}>
      <Progress value={progress * 100} aria-label={t('bulk.exporting')} />
    </KeyDialog>
  );
}

async function exportKeys(selection: Selection, format: Format): Promise<void> {
  const partial = 'listing' in selection && useBrowser.getState().listing?.phase !== 'done';
  const question = { title: t('bulk.partialTitle'), body: t('bulk.partialBody'), act: t('bulk.export') };
  if (!partial || (await confirm(question))) openDialog(<Exporting selection={selection} format={format} />);
}

/** The menu items for whatever can be done to several keys, or to one. */
export function BulkItems({ selection }: { selection: Selection }) {
  const readOnly = useReadOnly();
  const expire = () =>
    askExpiry((expiry) => void previewExpiry(selection, expiry), t('bulk.expiryTitle'), t('bulk.preview'));
  return (
    <>
      <MenuItem icon={Download} label={t('bulk.export')} onClick={() => exportKeys(selection, 'keyrow')} />
      <MenuItem icon={Sheet} label={t('bulk.exportCsv')} onClick={() => exportKeys(selection, 'csv')} />
      <MenuItem icon={Timer} label={t('bulk.expire')} disabled={readOnly} onClick={expire} />
      <MenuItem icon={Trash2} label={t('bulk.delete')} disabled={readOnly} onClick={() => previewDelete(selection)} />
    </>
  );
}
