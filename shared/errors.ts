import type { Message } from './messages/message.ts';

export type ErrorCode =
  /** The workspace file, a form or an argument is wrong. */
  | 'invalid'
  /** A server cannot be reached, or went away. Trying again may work; the outcome of a write in flight is unknown. */
  | 'connection'
  /** A login failed, or the account lacks a right. */
  | 'denied'
  /** A safety rule stopped the work before anything changed. */
  | 'refused'
  /** The data changed since it was read. */
  | 'conflict'
  /** A server rejected a command for a reason of its own. */
  | 'server';

/** An error whose `message` is the English of `wording`. */
export class WordedError extends Error {
  wording: Message;

  constructor(wording: Message, options?: ErrorOptions) {
    super(String(wording), options);
    this.wording = wording;
  }

  /** Says more, while the error keeps its class. */
  reword(wording: Message): void {
    this.wording = wording;
    this.message = String(wording);
  }
}

/** A failure whose message is written for the user: what failed and, where known, how to fix it. Never a secret. */
export class KeyrowError extends WordedError {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: Message, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** What to show for a failure. Unlike `messageOf`, it can still be put into any language. */
export const wordingOf = (error: unknown): Message => (error instanceof WordedError ? error.wording : messageOf(error));

/** The same to stand inside a sentence: without a library's full stop. */
export const clauseOf = (error: unknown): Message =>
  error instanceof WordedError && !error.message.endsWith('.') ? error.wording : messageOf(error).replace(/\.$/, '');

export const hasCode = (error: unknown, code: ErrorCode): error is KeyrowError =>
  error instanceof KeyrowError && error.code === code;
