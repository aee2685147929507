import { type Message, render } from '../messages/message.ts';
import { connections } from './connections.ts';
import { consoleAndActivity } from './console-and-activity.ts';
import { encodings } from './encodings.ts';
import { engines } from './engines.ts';
import { feeds } from './feeds.ts';
import { keys } from './keys.ts';
import { mappings } from './mappings.ts';
import { phrasebook, splitSentences } from './phrasebook.ts';
import { records } from './records.ts';
import { repairs } from './repairs.ts';
import { settings } from './settings.ts';
import { titles } from './titles.ts';

export const sentences = {
  ...connections,
  ...consoleAndActivity,
  ...encodings,
  ...engines,
  ...feeds,
  ...keys,
  ...mappings,
  ...records,
  ...repairs,
  ...settings,
};

const translateSentence = phrasebook(sentences);

/**
 * The backend speaks only English, so its logs, its files and its logic are the same in every language. A message is
 * translated as it is shown, sentence by sentence. What no template fits, such as a server's own words, is kept.
 */
const koreanText = (message: string): string =>
  splitSentences(message)
    .map((part, at) => (at % 2 === 0 ? translateSentence(part) : part))
    .join('');

export const koreanMessage = (message: Message): string => koreanText(render(message, 'ko'));

/** The title of a plan or a run. These have a book of their own: `Set {}` would fit too many sentences. */
export const koreanTitle = phrasebook(titles);
