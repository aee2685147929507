import type { Check } from '../../../shared/engines.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import type { Message } from '../../../shared/messages/message.ts';

export type Outcome = Omit<Check, 'title'>;

export const passed = (detail?: Message): Outcome => ({ status: 'passed', detail });
export const warning = (detail: Message, fix?: Message): Outcome => ({ status: 'warning', detail, fix });
export const failed = (detail: Message, fix?: Message): Outcome => ({ status: 'failed', detail, fix });

/** A failure on the way to an answer is the answer. */
export async function check(title: Message, look: () => Promise<Outcome>): Promise<Check> {
  try {
    return { title, ...(await look()) };
  } catch (error) {
    if (!(error instanceof KeyrowError)) throw error;
    return { title, ...failed(error.wording) };
  }
}

export const anyFailed = (checks: Check[]): boolean => checks.some(({ status }) => status === 'failed');
