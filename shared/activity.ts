import type { Bytes } from './bytes.ts';
import type { Message } from './messages/message.ts';
import type { RowChange } from './row-change.ts';

/** Times are fractional epoch milliseconds. `own` marks a key of Keyrow's, or a command that Keyrow sent. */
export type ActivityEvent =
  | { source: 'key'; at: number; key: Bytes; label: string; event: string; own: boolean }
  | ({ source: 'row' } & RowChange)
  | { source: 'command'; at: number; client: string; text: string; own: boolean };

export const ACTIVITY_SOURCES = ['key', 'row', 'command'] as const;
export type ActivitySource = (typeof ACTIVITY_SOURCES)[number];

/** A time in which nobody was listening. It has no `to` while it lasts. */
export interface ActivityGap {
  source: 'key' | 'row' | 'message';
  from: number;
  to?: number;
  reason: Message;
}

/** What has come since the last frame. A few frames are sent each second, however many entries come. */
export interface Frame<Entry> {
  /** Oldest first. `id` grows by arrival. */
  entries: (Entry & { id: number })[];
  /** Entries before these that came too fast to be listed. */
  omitted: number;
  /** The latest few, whether or not they were in an earlier frame. */
  gaps: ActivityGap[];
}

/** Events in one second, before any filter. Null where the source was not heard. */
export type Rate = { at: number } & Record<'key' | 'row', number | null>;

export interface ActivityFrame extends Frame<ActivityEvent> {
  rates: Rate[];
  /** Why a source gives nothing, where it does not. */
  silent: Partial<Record<'key' | 'row', Message>>;
}

export interface ChannelMessage {
  at: number;
  channel: string;
  /** Its start, if it is long. */
  text: string;
  bytes: number;
}

export interface SlowCommand {
  id: string;
  at: number;
  ms: number;
  command: string;
  client: string;
  node: string;
}

export interface SlowLog {
  /** Newest first. */
  commands: SlowCommand[];
  /** Negative if the log is off; absent where `CONFIG` is forbidden. */
  thresholdMs?: number;
}
