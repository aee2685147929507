import { join } from 'node:path';
import type { RunSummary } from '../../shared/changes.ts';
import type { Host } from '../workspace/host.ts';
import type { Change } from './change.ts';

export const HISTORY_FORMAT = 1;

/** `<id>.json`: written when a run starts and replaced when it ends. */
export interface RunHeader extends Pick<RunSummary, 'id' | 'startedAt' | 'title' | 'targets' | 'undoes'> {
  format: number;
  /** The table that row changes belong to. */
  table?: { name: string; idColumns: string[] };
  /** Absent while the run is under way, or if it broke off. */
  tally?: Pick<RunSummary, 'counts' | 'uncertain'>;
}

/** A line of `<id>.jsonl`. `intent` is on disk before its changes are made; `made` then lists the positions that were. */
export type JournalLine = { batch: number; intent: Change[] } | { batch: number; made: number[] };

export const historyFolder = (host: Host): string => join(host.dataFolder, 'history');
export const headerPath = (host: Host, id: string): string => join(historyFolder(host), `${id}.json`);
export const journalPath = (host: Host, id: string): string => join(historyFolder(host), `${id}.jsonl`);
