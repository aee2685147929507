import { wordingOf } from '../../shared/errors.ts';

import { type Message, render } from '../../shared/messages/message.ts';
import { language } from './language.ts';

/** Text that the backend or a shared schema worded, in the window's language. Call it only to show that text. */
export function translated(message: Message): string;
export function translated(message: Message | undefined): string | undefined;
export function translated(message: Message | undefined): string | undefined {
  return message && render(message, language);
}

export const errorText = (error: unknown): string => translated(wordingOf(error));
