import { create } from 'zustand';
import { durationMs } from '../../../shared/duration.ts';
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
