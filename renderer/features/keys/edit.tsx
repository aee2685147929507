import { Button, Group } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { KeyrowError } from '../../../shared/errors.ts';
import type { Consent, Edit, Expiry } from '../../../shared/keys/edits.ts';
import type { Selection } from '../../../shared/keys/listing.ts';
import { api } from '../../api/client.ts';
import { useNavigation } from '../../app/navigation.ts';
import { confirm } from '../../ui/confirm.tsx';
import { translated } from '../../ui/translated.ts';
import { openPlan, type PlanRequest, undoRun, useWrites } from '../plans/open-plan.ts';
import { asShownNow, noteEdit, refresh, useBrowser } from './store.ts';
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

/** Up to this many keys, scanning again is too quick to be worth avoiding. */
const CHEAP_SCAN = 200_000;

let shownInPlace = false;

/** Scans again after changes that the listing may not have heard of. A long scan is left to the user unless `needed`. */
export function catchUp(needed: boolean): void {
  const { listing } = useBrowser.getState();
  if (listing && listing.updates !== 'live' && (needed || (listing.databaseSize ?? 0) <= CHEAP_SCAN)) refresh();
}

useWrites.subscribe(() => {
  noteEdit();
  if (useNavigation.getState().screen === 'keys') catchUp(!shownInPlace);
});

/** `inPlace` says that reading the visible rows again is enough to show what the plan did. */
async function preview(request: PlanRequest, inPlace: boolean): Promise<void> {
  shownInPlace = inPlace;
  await openPlan(request);
  shownInPlace = false;
}

export const previewDelete = (selection: Selection): Promise<void> =>
  preview(
    {
      title: t('bulk.deleteTitle'),
      forSkipped: {
        label: (count) => t('bulk.deleteChanged', { count }),
        run: async (plan) => noteSaved((await api.keys.deleteChanged({ plan })) ?? undefined),
      },
      plan: (signal) => api.keys.planDelete({ selection: asShownNow(selection) }, { signal }),
    },
    'keys' in selection,
  );

export const previewExpiry = (selection: Selection, expiry: Expiry): Promise<void> =>
  preview(
    {
      title: t('bulk.expiryTitle'),
      plan: (signal) => api.keys.planExpiry({ selection: asShownNow(selection), expiry }, { signal }),
    },
    true,
  );

async function upload(file: File, signal: AbortSignal): Promise<string> {
  const id = await api.keys.upload({ text: '' }, { signal });
  try {
    for await (const text of file.stream().pipeThrough(new TextDecoderStream('utf-8', { fatal: true }))) {
      await api.keys.upload({ upload: id, text }, { signal });
    }
  } catch (error) {
    throw error instanceof TypeError ? new KeyrowError('invalid', t('import.notText')) : error;
  }
  return id;
}

export const previewImport = (file: File, options: { replace: boolean; restartExpiry: boolean }): Promise<void> =>
  preview(
    {
      title: t('import.title'),
      plan: async (signal) => api.keys.planImport({ upload: await upload(file, signal), ...options }, { signal }),
    },
    false,
  );
