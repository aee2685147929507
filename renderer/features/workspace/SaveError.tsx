import { Button } from '@mantine/core';
import { hasCode } from '../../../shared/errors.ts';
import { useAction } from '../../ui/calls.ts';
import { ErrorNote, Note } from '../../ui/states.tsx';
import { t } from './text.ts';

interface Props {
  saving: { error?: unknown; clearError(): void };
  /** Reads the file again, under the editor's draft. */
  onReload?(): unknown;
}

/** Why an editor could not save. If the workspace file was changed outside, it offers the way on. */
export function SaveError({ saving, onReload }: Props) {
  const reloading = useAction(async () => {
    await onReload?.();
    saving.clearError();
  });
  if (!onReload || !hasCode(saving.error, 'conflict')) return <ErrorNote error={saving.error} />;
  const reload = (
    <Button loading={reloading.pending} onClick={() => reloading.run()}>
      {t('reload')}
    </Button>
  );
  return (
    <Note tone="danger" action={reload}>
      {t('notSavedOver')}
    </Note>
  );
}
