import type { Message } from './messages/message.ts';
import type { Side } from './settings/mapping.ts';

/** `evict` removes from Redis and `write` changes or creates there; the others act on rows. */
export const ACTIONS = ['evict', 'write', 'insert', 'update', 'delete'] as const;
export type Action = (typeof ACTIONS)[number];

/** What a change does to a key outside any mapping, where that is more than a write into it. */
export const KEY_ACTS = ['remove', 'create', 'rename', 'expire', 'persist'] as const;
export type Act = Action | (typeof KEY_ACTS)[number];

/** One change as people see it, before it is made and in History. Absent values are left out. */
export interface ChangeView {
  action: Action;
  /** Names it to people, in place of `action`. */
  act?: Act;
  mapping?: string;
  key: string;
  member?: string;
  /** Those of a key edit may hold remarks, as messages, among the user's own text. */
  fields: { name: Message; before?: Message | null; after?: Message | null }[];
  /** Milliseconds to live before and after: null is no expiry, absent is no key. Left out for rows. */
  ttl?: { before?: number | null; after?: number | null };
}

/** A record that was not changed. `skipped`: it changed meanwhile, or a rule leaves it alone. */
export interface Problem {
  outcome: 'skipped' | 'failed';
  mapping?: string;
  key: string;
  member?: string;
  reason: Message;
}

export interface PlanSummary {
  /** Such as "Reconcile products"; it names the run in History. */
  title: Message;
  /** The servers that would be written, without secrets. */
  targets: { side: Side; server: string }[];
  counts: Partial<Record<Action, number>>;
  /** The same changes, by the names that people are shown. */
  acts: Partial<Record<Act, number>>;
  /** Drift that this plan leaves as it is. */
  problemCount: number;
  /** What to know before applying, such as triggers that undo cannot take back. */
  warnings: Message[];
  /** Why applying is refused without force. Empty if it is not. */
  needsForce: Message[];
}

export interface Outcome {
  planned: number;
  applied: number;
  skipped: number;
  failed: number;
  /** The id to undo, or null if nothing was written. */
  run: string | null;
}

export interface RunSummary {
  id: string;
  /** Epoch milliseconds. */
  startedAt: number;
  title: Message;
  targets: PlanSummary['targets'];
  /** Changes that were made. */
  counts: Partial<Record<Action, number>>;
  /** Changes that were under way when the run broke off. Undo takes back those that were made. */
  uncertain: number;
  /** `cutShort`: it was stopped, or broke off, before its last change. */
  progress: 'running' | 'cutShort' | 'complete';
  /** The changes that it set out to make, where that was known. */
  planned?: number;
  /** An engine made it, not a person. */
  byEngine?: boolean;
  /** What is wrong with its files. Undo takes back only what can still be read. */
  damage?: Message;
  /** `inEffectAgain`: its undo was undone. */
  status: 'inEffect' | 'partlyUndone' | 'undone' | 'inEffectAgain';
  /** How many of its changes are now taken back. */
  takenBack: number;
  /** The run that this one took back, and the latest that took this one back and was not itself undone. */
  undoes?: string;
  undoneBy?: string;
}

export const totalOf = (counts: PlanSummary['counts']): number => Object.values(counts).reduce((a, b) => a + b, 0);
