import { create } from 'zustand';
import type { Suggestion, Suggestions } from '../../../shared/suggestions.ts';
import { api } from '../../api/client.ts';
import { navigate } from '../../app/navigation.ts';
import { notifyError } from '../../ui/notify.ts';

interface State {
  found?: Suggestions;
  error?: unknown;
  searching?: boolean;
  adding?: boolean;
  dialogOpen?: boolean;
}

export const useSuggestions = create<State>(() => ({}));

let request: AbortController | undefined;

export async function loadSuggestions(again?: 'quick' | 'thorough'): Promise<void> {
  request?.abort();
  request = new AbortController();
  const { signal } = request;
  useSuggestions.setState(({ found }) => ({ searching: again !== undefined || !found, error: undefined }));
  const outcome = await api.suggest.list({ again }, { signal }).then(
    (found) => ({ found }),
    (error) => ({ error, found: undefined }),
  );
  if (!signal.aborted) useSuggestions.setState({ ...outcome, searching: false });
}

export function forgetSuggestions(): void {
  request?.abort();
  useSuggestions.setState({}, true);
}

export const showSuggestions = (dialogOpen: boolean): void => useSuggestions.setState({ dialogOpen });

/** Saves them, and goes to the comparison of the first. */
export async function accept(suggestions: Suggestion[]): Promise<void> {
  useSuggestions.setState({ adding: true });
  try {
    for (const { name, settings } of suggestions) await api.mappings.save({ name, settings });
    showSuggestions(false);
    navigate('compare', { mapping: suggestions[0]?.name });
  } catch (error) {
    notifyError(error);
  }
  useSuggestions.setState({ adding: false });
}
