import { type Coverage, keysIn } from '../../../shared/api/overview.ts';
import type { FieldDifference } from '../../../shared/findings.ts';
import type { Language } from '../../../shared/language.ts';
import { type Message, render, speaker } from '../../../shared/messages/message.ts';
import { partsOf } from '../../../shared/not-compared.ts';

export const wordingFor = (language: Language, locale: string = language) => ({
  say: speaker(language),
  message: (message: Message) => render(message, language),
  count: new Intl.NumberFormat(locale).format,
});

export type Wording = ReturnType<typeof wordingFor>;

export function notComparedSentences(paths: string[], words: Wording): string[] {
  const { fields, lists, isList } = partsOf(paths);
  return [
    fields.length > 0 && words.say('report.notCompared', { fields: fields.join(', ') }),
    lists.length > 0 && words.say('report.listsNotCompared', { lists: lists.join(', ') }),
    isList && words.say('report.listNotCompared'),
  ].filter((sentence) => sentence !== false);
}

const NAMED_FAMILIES = 8;

/** Names the largest families of keys that no mapping checks, if there are any. */
export function uncoveredSentence({ families, complete }: Coverage, words: Wording): string | undefined {
  const names = families
    .filter(({ mapping }) => mapping === undefined)
    .map(({ pattern, keys }) => `${pattern} (${words.count(keys)})`);
  if (names.length === 0) return undefined;
  const list = (names.length > NAMED_FAMILIES ? [...names.slice(0, NAMED_FAMILIES), '…'] : names).join(', ');
  return complete
    ? words.say('report.uncovered', { families: list })
    : words.say('report.uncoveredAmong', { families: list, seen: words.count(keysIn(families)) });
}

/** What to say in place of a side's value, where an item is extra, missing or out of order. */
export function problemText(
  { problem, redis, sql }: FieldDifference,
  words: Wording,
): { redis?: string; sql?: string } {
  if (problem === 'order') return { redis: words.say('report.outOfOrder', { place: String(redis) }), sql: String(sql) };
  return problem === 'extra'
    ? { sql: words.say('report.noRow') }
    : problem === 'missing'
      ? { redis: words.say('report.noItem') }
      : {};
}
