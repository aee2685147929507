import type { Choice } from '../../../shared/engines.ts';

const WORDS: Record<Choice, string> = {
  add: 'add',
  save: 'save',
  keepSql: 'keep-sql',
  deleteRow: 'delete-row',
  dismiss: 'dismiss',
};

export const CHOICE_BY_WORD = new Map(Object.entries(WORDS).map(([choice, word]) => [word, choice as Choice]));

export const wordFor = (choice: Choice): string => WORDS[choice];

export const waysOut = (mapping: string, choices: Choice[]): string =>
  `To decide: keyrow parked ${mapping} [KEY] --choose ${choices.map(wordFor).join('|')}`;
