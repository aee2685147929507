import { create } from 'zustand';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { api } from '../../api/client.ts';
import { confirm } from '../../ui/confirm.tsx';
import { notifyError } from '../../ui/notify.ts';
import { t } from './text.ts';

export interface Editing {
  /** Alone, the mapping to edit. With `settings`, the name proposed for a new one. */
  name?: string;
  settings?: Partial<MappingSettings>;
}

export const useEditor = create<{ editing?: Editing }>(() => ({}));

export const editMapping = (editing: Editing = {}): void => useEditor.setState({ editing });

export const closeEditor = (): void => useEditor.setState({ editing: undefined });

export async function removeMapping(name: string): Promise<void> {
  const question = { title: t('remove.title', { name }), body: t('remove.body'), act: t('remove.act'), danger: true };
  if (await confirm(question)) await api.mappings.remove({ name }).catch(notifyError);
}
