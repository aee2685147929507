import type { Message } from './messages/message.ts';

/** What must be known before a workspace can connect. The answer goes back under the question's `id`. */
export type Question = {
  id: string;
  message: Message;
} /** `cause` is why the `.env` that may hold it could not be read. */ & (
  | { kind: 'variable'; cause?: Message }
  | { kind: 'password' }
  /** Any answer means yes, here and below. */
  | { kind: 'trust'; destinations: Message[]; secrets: Message[] }
  | { kind: 'hostKey'; host: string; fingerprint: string }
  /** Whether to stay on the one node of a cluster that can be reached. */
  | { kind: 'singleNode' }
);

export type Answers = Record<string, string>;
