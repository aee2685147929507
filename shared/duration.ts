import { z } from 'zod';
import { KeyrowError } from './errors.ts';
import { msg, zodMsg } from './messages/message.ts';

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, min: 60_000, h: 3_600_000, d: 86_400_000 };
const PART = /(\d+(?:\.\d+)?)\s*(ms|min|s|m|h|d)\s*/gi;
const WRONG = zodMsg('common.mustBeDuration');

const isDuration = (text: string): boolean => text.trim() !== '' && text.trim().replace(PART, '') === '';

export function durationMs(text: string): number {
  if (!isDuration(text)) throw new KeyrowError('invalid', msg('common.notDuration', { text }));
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(PART)) total += Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0);
  return Math.round(total);
}

/** Kept as typed, so that the workspace file is written back as it was. */
export const durationSchema = z.string(WRONG).refine(isDuration, { error: WRONG, abort: true });

export const positiveDurationSchema = durationSchema.refine(
  (text) => durationMs(text) > 0,
  zodMsg('common.mustBePositive'),
);
