import { Button, Group, Loader, Stack, Text } from '@mantine/core';
import { ErrorNote } from '../../ui/states.tsx';
import { SuggestionCard } from './SuggestionCard.tsx';
import { accept, loadSuggestions, useSuggestions } from './store.ts';
import classes from './suggest.module.css';
import { t } from './text.ts';

export function SuggestionList() {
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
