import { join } from 'node:path';
import type { RunSummary } from '../../shared/changes.ts';
import type { MappingSettings } from '../../shared/settings/mapping.ts';
import type { TableInfo } from '../../shared/tables.ts';
import type { NameEncodings } from '../mapping/identity.ts';
import type { Host } from '../workspace/host.ts';
import type { PackedChange } from './packed-change.ts';

/** Format 1 is format 2 without `mapping` lines and packed records, so one reader serves both. */
export const HISTORY_FORMAT = 2;

/** `<id>.json`: written when a run starts and replaced when it ends. */
export interface RunHeader extends Pick<RunSummary, 'id' | 'startedAt' | 'title' | 'targets' | 'undoes'> {
  format: number;
  /** The table that row changes belong to. */
  table?: { name: string; idColumns: string[] };
  /** Absent while the run is under way, or if it broke off. */
  tally?: Pick<RunSummary, 'counts' | 'uncertain'>;
}

/** A mapping as it was, so that a run can be shown and undone whatever has become of the mapping or its table. */
export interface RecordedMapping {
  name: string;
  settings: MappingSettings;
  table: TableInfo;
  serverZone: string;
  encodings: NameEncodings;
}

/**
 * A line of `<id>.jsonl`. `intent` is on disk before its changes are made; `made` then lists the positions that were.
 * `mapping` is that of the packed records after it.
 */
export type JournalLine =
  { mapping: RecordedMapping } | { batch: number; intent: PackedChange[] } | { batch: number; made: number[] };

export const historyFolder = (host: Host): string => join(host.dataFolder, 'history');
export const headerPath = (host: Host, id: string): string => join(historyFolder(host), `${id}.json`);
export const journalPath = (host: Host, id: string): string => join(historyFolder(host), `${id}.jsonl`);
