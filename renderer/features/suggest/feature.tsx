import { Button, Group, Loader, Stack, Text, Title } from '@mantine/core';
import { Lightbulb } from 'lucide-react';
import { useEffect } from 'react';
import type { Feature } from '../../app/features.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { SideBarItem } from '../../ui/SideBarItem.tsx';
import { ErrorNote } from '../../ui/states.tsx';
import { hasSql, useHasSql, useMappings } from '../mappings/store.ts';
import { SuggestionCard } from './SuggestionCard.tsx';
import { accept, forgetSuggestions, loadSuggestions, showSuggestions, useSuggestions } from './store.ts';
import classes from './suggest.module.css';
import { t } from './text.ts';

function SuggestionList() {
  const { found, error, searching, adding } = useSuggestions();
  if (error) return <ErrorNote title={t('failed')} error={error} onRetry={() => loadSuggestions('quick')} />;
  if (searching || !found) {
    return (
      <Group gap="xs" role="status">
        <Loader size={14} />
        <Text c="dimmed">{t('searching')}</Text>
      </Group>
    );
  }
  const { suggestions, keysSeen, tables, complete } = found;
  return (
    <Stack gap="xs">
      <Group justify="space-between" wrap="nowrap">
        <Text c="dimmed">{t(suggestions.length > 0 ? 'intro' : keysSeen > 0 ? 'none' : 'noKeys')}</Text>
        {suggestions.length > 1 && (
          <Button variant="filled" flex="none" loading={adding} onClick={() => accept(suggestions)}>
            {t('addAll', { count: suggestions.length })}
          </Button>
        )}
      </Group>
      {suggestions.length > 0 && (
        <ul className={classes.cards}>
          {suggestions.map((suggestion) => (
            <SuggestionCard key={suggestion.name} suggestion={suggestion} />
          ))}
        </ul>
      )}
      <Group justify="space-between">
        <Text c="dimmed">
          {t('scope', { keys: keysSeen, tables })} {!complete && t('partial')}
        </Text>
        <Button onClick={() => loadSuggestions(complete ? 'quick' : 'thorough')}>
          {t(complete ? 'again' : 'thorough')}
        </Button>
      </Group>
    </Stack>
  );
}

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
