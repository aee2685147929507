import type { Check } from '../../../shared/engines.ts';
import { KeyrowError } from '../../../shared/errors.ts';

export type Outcome = Omit<Check, 'title'>;

export const passed = (detail?: string): Outcome => ({ status: 'passed', detail });
export const warning = (detail: string, fix?: string): Outcome => ({ status: 'warning', detail, fix });
export const failed = (detail: string, fix?: string): Outcome => ({ status: 'failed', detail, fix });

/** A failure on the way to an answer is the answer. */
export async function check(title: string, look: () => Promise<Outcome>): Promise<Check> {
  try {
    return { title, ...(await look()) };
  } catch (error) {
    if (!(error instanceof KeyrowError)) throw error;
    return { title, ...failed(error.message) };
  }
}

export const anyFailed = (checks: Check[]): boolean => checks.some(({ status }) => status === 'failed');
