import { type ErrorCode, KeyrowError } from '../../shared/errors.ts';
import { joined, type Message } from '../../shared/messages/message.ts';
import type { Answers, Question } from '../../shared/questions.ts';
import type { Host } from './host.ts';

export interface OpenOptions {
  host: Host;
  /** Answers to the questions that earlier attempts ended with. */
  answers?: Answers;
  /** Variables whose values the user has just typed beside the host, so that there is nothing to ask about them. */
  vouched?: string[];
  /** Whether typed passwords go to the keyring, if there is one. */
  remember?: boolean;
  /** Says yes, for this once, to sending secrets and to an SSH host key not seen before. */
  trust?: boolean;
}

/** Opening stopped at a question. Whoever can ask a person tries again with the answer; to others it is an error. */
export class Unanswered extends KeyrowError {
  readonly question: Question;

  constructor(code: ErrorCode, question: Question, ...advice: Message[]) {
    super(code, joined([question.message, ...advice]));
    this.question = question;
  }
}
