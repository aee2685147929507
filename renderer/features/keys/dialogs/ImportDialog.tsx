import { Checkbox, FileInput } from '@mantine/core';
import { useState } from 'react';
import { previewImport } from '../plans.ts';
import { t } from '../text.ts';
import { FormDialog } from './Dialog.tsx';

export function ImportDialog() {
  const [file, setFile] = useState<File | null>(null);
  const [replace, setReplace] = useState(false);
  const [restartExpiry, setRestartExpiry] = useState(false);
  const preview = () => void (file && previewImport(file, { replace, restartExpiry }));
  return (
    <FormDialog title={t('import.title')} act={t('bulk.preview')} disabled={!file} onSubmit={preview}>
      <FileInput
        label={t('import.file')}
        description={t('import.fileHint')}
        placeholder={t('import.choose')}
        value={file}
        onChange={setFile}
      />
      <Checkbox
        label={t('import.replace')}
        checked={replace}
        onChange={(event) => setReplace(event.currentTarget.checked)}
      />
      <Checkbox
        label={t('import.restart')}
        checked={restartExpiry}
        onChange={(event) => setRestartExpiry(event.currentTarget.checked)}
      />
    </FormDialog>
  );
}
