import { KeyrowError } from '../../../shared/errors.ts';
import type { Expiry } from '../../../shared/keys/edits.ts';
import type { Selection } from '../../../shared/keys/listing.ts';
import { api } from '../../api/client.ts';
import { useNavigation } from '../../app/navigation.ts';
import { openPlan, type PlanRequest, useWrites } from '../plans/open-plan.ts';
import { noteSaved } from './edit.tsx';
import { noteEdit, refresh, useBrowser } from './store.ts';
import { t } from './text.ts';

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
      plan: (signal) => api.keys.planDelete({ selection }, { signal }),
    },
    'keys' in selection,
  );

export const previewExpiry = (selection: Selection, expiry: Expiry): Promise<void> =>
  preview(
    {
      title: t('bulk.expiryTitle'),
      plan: (signal) => api.keys.planExpiry({ selection, expiry }, { signal }),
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
