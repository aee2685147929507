import { create } from 'zustand';
import type { CompareState } from '../../../shared/api/compare.ts';
import { durationMs } from '../../../shared/duration.ts';
import { driftCount } from '../../../shared/findings.ts';
import { api } from '../../api/client.ts';
import { notifyError } from '../../ui/notify.ts';
import { recall, remember } from '../../ui/remembered.ts';

const NAME = 'keyrow-settle';

/** `text` is as the user typed it, and empty for the backend's default. */
export const useSettleTime = create<{ text: string }>(() => ({
  text: decodeURIComponent(recall(NAME) ?? ''),
}));

export const settleMsOf = (text = useSettleTime.getState().text): number | undefined =>
  text === '' ? undefined : durationMs(text);

/** Throws if `text` is no duration. */
export function setSettleTime(text: string): void {
  settleMsOf(text);
  remember(NAME, encodeURIComponent(text));
  useSettleTime.setState({ text });
}

/** The latest comparison of each mapping that has one. Undefined until the backend has said. */
export const useComparisons = create<{ states?: Map<string, CompareState> }>(() => ({}));

export const useComparison = (mapping: string | undefined): CompareState | undefined =>
  useComparisons(({ states }) => (mapping === undefined ? undefined : states?.get(mapping)));

export const startComparison = (mapping: string): Promise<unknown> =>
  api.compare.start({ mapping, settleMs: settleMsOf() }).catch(notifyError);

export const startAllComparisons = (): Promise<unknown> =>
  api.compare.startAll({ settleMs: settleMsOf() }).catch(notifyError);

export const repairableCount = ({ counts }: CompareState): number => driftCount(counts) - counts.unreadable;
