import { Title } from '@mantine/core';
import { Lightbulb } from 'lucide-react';
import { useEffect } from 'react';
import type { Feature } from '../../app/features.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { SideBarItem } from '../../ui/SideBarItem.tsx';
import { hasSql, useHasSql, useMappings } from '../mappings/store.ts';
import { SuggestionList } from './SuggestionList.tsx';
import { forgetSuggestions, loadSuggestions, showSuggestions, useSuggestions } from './store.ts';
import { t } from './text.ts';

function SuggestedCount() {
  const count = useSuggestions(({ found }) => found?.suggestions.length);
  return count ? (
    <SideBarItem quiet icon={Lightbulb} label={t('count', { count })} onClick={() => showSuggestions(true)} />
  ) : null;
}

function InEmptyCompare() {
  if (!useHasSql()) return null;
  return (
    <section aria-label={t('title')}>
      <Title order={2} fz={14} mb={4}>
        {t('title')}
      </Title>
      <SuggestionList />
    </section>
  );
}

/** Searches as soon as a workspace is open, and drops each suggestion once a mapping covers it. */
function SuggestionDialog() {
  const mappings = useMappings();
  const searchable = useHasSql();
  const opened = useSuggestions(({ dialogOpen }) => dialogOpen ?? false);
  useEffect(() => forgetSuggestions, []);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the backend answers by the mappings as they are now
  useEffect(() => {
    if (searchable) void loadSuggestions();
  }, [searchable, mappings]);
  return (
    <Dialog opened={opened} onClose={() => showSuggestions(false)} title={t('title')} size={860}>
      <SuggestionList />
    </Dialog>
  );
}

export const feature: Feature = {
  commands: () =>
    hasSql() ? [{ id: 'suggest', label: t('command'), icon: Lightbulb, run: () => showSuggestions(true) }] : [],
  slots: { underMappings: SuggestedCount, compareEmpty: InEmptyCompare, inWorkspace: SuggestionDialog },
};
