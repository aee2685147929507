import { messageOf, WordedError } from '../../shared/errors.ts';
import { koreanMessage, koreanTitle } from '../../shared/korean/translate.ts';
import type { Message } from '../../shared/messages/message.ts';
import { language } from './language.ts';

/** Text that the backend or a shared schema worded, in the window's language. Call it only to show that text. */
export function translated(message: Message): string;
export function translated(message: Message | undefined): string | undefined;
export function translated(message: Message | undefined): string | undefined {
  return language === 'ko' && message ? koreanMessage(message) : message?.toString();
}

/** The same for the title of a plan or a run. */
export const translatedTitle = (title: string): string => (language === 'ko' ? koreanTitle(title) : title);

export const errorText = (error: unknown): string =>
  translated(error instanceof WordedError ? error.wording : messageOf(error));
