import { Button, Group } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import type { Consent, Edit } from '../../../shared/keys/edits.ts';
import { api } from '../../api/client.ts';
import { confirm } from '../../ui/confirm.tsx';
import { translated } from '../../ui/translated.ts';
import { undoRun } from '../plans/open-plan.ts';
import { noteEdit } from './store.ts';
import { t } from './text.ts';
import { moveDrafts } from './value/drafts.ts';

let shown = '';

/** Says that a change was made, in place of the last such notice, with the way back if there is one. */
export function noteSaved(run: string | undefined): void {
  noteEdit();
  const undo = (id: string) => {
    notifications.hide(shown);
    void undoRun(id);
  };
  notifications.hide(shown);
  shown = notifications.show({
    color: 'var(--kr-ok)',
    role: 'status',
    autoClose: 10_000,
    message: (
      <Group justify="space-between">
        {t('form.saved')}
        {run && <Button onClick={() => undo(run)}>{t('undo')}</Button>}
      </Group>
    ),
  });
}

/** Makes an edit, asking the user whatever it needs. Resolves to false if they decline. */
export async function makeEdit(edit: Edit, agreed: Consent[] = []): Promise<boolean> {
  const result = await api.keys.edit({ edit, agreed });
  if ('run' in result) {
    if (edit.kind === 'rename' || edit.kind === 'renameField') moveDrafts(edit);
    noteSaved(agreed.includes('noUndo') ? undefined : result.run);
    return true;
  }
  const { ask, reason } = result;
  const agrees = await confirm({
    title: t(`form.${ask}Title`),
    body: translated(reason),
    act: t(`form.${ask}`),
    danger: true,
  });
  return agrees && makeEdit(edit, [...agreed, ask]);
}
