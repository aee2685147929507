import { create } from 'zustand';
import type { Attempt } from '../../../shared/api/workspace.ts';
import type { Answers, Question } from '../../../shared/questions.ts';

interface Asking {
  asked?: { question: Question; settle(answer: string | undefined): void };
  /** Whether typed passwords go to the keyring. */
  remember: boolean;
}

export const useAsking = create<Asking>(() => ({ remember: true }));

function ask(question: Question): Promise<string | undefined> {
  useAsking.getState().asked?.settle(undefined);
  return new Promise((resolve) => {
    const settle = (answer: string | undefined) => {
      useAsking.setState({ asked: undefined });
      resolve(answer);
    };
    useAsking.setState({ asked: { question, settle } });
  });
}

/** Puts each question to the user and tries again. Resolves to undefined if they give up. `answers` grows. */
export async function withQuestions<Result>(
  attempt: (given: { answers: Answers; remember: boolean }) => Promise<Attempt<Result>>,
  answers: Answers = {},
): Promise<{ result: Result } | undefined> {
  for (;;) {
    const outcome = await attempt({ answers, remember: useAsking.getState().remember });
    if ('result' in outcome) return outcome;
    const answer = await ask(outcome.question);
    if (answer === undefined) return undefined;
    answers[outcome.question.id] = answer;
  }
}
