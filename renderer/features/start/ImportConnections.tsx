import { Button, FileButton, Tooltip } from '@mantine/core';
import { Import } from 'lucide-react';
import { useRef } from 'react';
import type { ImportReport } from '../../../shared/api/workspace.ts';
import { api } from '../../api/client.ts';
import { useAction } from '../../ui/calls.ts';
import { ErrorNote, Note } from '../../ui/states.tsx';
import { translated } from '../../ui/translated.ts';
import { t } from './text.ts';

const MAX_BYTES = 8 * 2 ** 20;

export function ImportButton({ onImported }: { onImported(report: ImportReport): void }) {
  const reset = useRef<() => void>(null);
  const importing = useAction(
    async (_signal, file: File) => {
      const text = file.size > MAX_BYTES ? undefined : await file.text();
      reset.current?.();
      if (text === undefined) throw new Error(t('import.tooLarge'));
      onImported(await api.workspace.importConnections({ text }));
    },
    { inline: true },
  );
  return (
    <>
      <FileButton accept=".json,.ano" resetRef={reset} onChange={(file) => file && importing.run(file)}>
        {(props) => (
          <Tooltip label={t('import.hint')}>
            <Button {...props} justify="flex-start" leftSection={<Import size={14} />} loading={importing.pending}>
              {t('import.button')}
            </Button>
          </Tooltip>
        )}
      </FileButton>
      <ErrorNote error={importing.error} title={t('import.failed')} />
    </>
  );
}

export function ImportNote({
  report: { tool, imported, skipped, notes, passwordsInMemory },
}: {
  report: ImportReport;
}) {
  return (
    <Note
      mb="md"
      tone={skipped.length + notes.length > 0 ? 'warn' : 'ok'}
      title={t('import.done', { count: imported.length, tool })}
    >
      <div role="status" style={{ whiteSpace: 'pre-line' }}>
        {[
          ...skipped.map(({ name, reason }) => t('import.skipped', { name, reason: translated(reason) })),
          ...notes.map(({ name, note }) => `${name}: ${translated(note)}`),
          ...(passwordsInMemory ? [t('import.inMemory')] : []),
        ].join('\n')}
      </div>
    </Note>
  );
}
