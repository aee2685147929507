import { create } from 'zustand';
import type { Side } from '../../../shared/settings/mapping.ts';
import { settingsOf } from './store.ts';

export const useTruthQuestion = create<{ question?: { mapping: string; answer(truth?: Side): void } }>(() => ({}));

/** The side that is the truth. If the mapping names none the user is asked, and undefined means that they declined. */
export async function ensureTruth(mapping: string): Promise<Side | undefined> {
  const known = settingsOf(mapping)?.truth;
  if (known) return known;
  const truth = await new Promise<Side | undefined>((answer) =>
    useTruthQuestion.setState({ question: { mapping, answer } }),
  );
  useTruthQuestion.setState({ question: undefined });
  return truth;
}
