import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { z } from 'zod';
import { ACTIONS } from '../../../shared/changes.ts';
import { Localized } from '../../../shared/messages/message.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import type { NameEncodings } from '../../model/mapping/identity.ts';
import type { Host } from '../../workspace/host.ts';
import type { PackedChange } from './packed-change.ts';

/**
 * One reader serves every format. Format 3 is format 4 without each column's `type` and without reversed records.
 * Format 2 is format 3 without checksums and without the header's `planned`, `writer`, `neverMade`, `bytes` and
 * `cutShort`. Format 1 also lacks `mapping` lines and packed records.
 */
export const HISTORY_FORMAT = 4;

const count = z.int().min(0);

export const headerSchema = z.object({
  format: z.int(),
  id: z.string(),
  startedAt: z.int(),
  title: z.union([z.string(), z.instanceof(Localized)]),
  targets: z.array(z.object({ side: z.enum(['redis', 'sql']), server: z.string() })),
  /** The table that row changes belong to. */
  table: z.object({ name: z.string(), idColumns: z.array(z.string()) }).optional(),
  planned: count.optional(),
  /** An engine recorded it as it went, so it may change a row more than once. */
  byEngine: z.boolean().optional(),
  undoes: z.string().optional(),
  /** Of the changes that were under way when the undone run broke off, those that its undo found not made. */
  neverMade: count.optional(),
  /** The process that records the run. */
  writer: z.object({ machine: z.string(), pid: z.int().positive() }).optional(),
  /** Absent while the run is under way, or if its process died. `bytes` is the length of the journal. */
  tally: z
    .object({
      counts: z.partialRecord(z.enum(ACTIONS), count),
      uncertain: count,
      bytes: count.optional(),
      cutShort: z.boolean().optional(),
    })
    .optional(),
});

/** `<id>.json`: written when a run starts and replaced when it ends. */
export type RunHeader = z.infer<typeof headerSchema>;

/** A mapping as it was, so that a run can be shown and undone whatever has become of the mapping or its table. */
export interface RecordedMapping {
  name: string;
  settings: MappingSettings;
  table: TableInfo;
  relatedTables?: TableInfo[];
  serverZone: string;
  encodings: NameEncodings;
}

/**
 * A line of `<id>.jsonl`. `intent` is on disk before its changes are made; `made` then lists the positions that were.
 * `mapping` is that of the packed records after it.
 */
export type JournalLine =
  { mapping: RecordedMapping } | { batch: number; intent: PackedChange[] } | { batch: number; made: number[] };

/** `[checksum,line]`. */
export function encodeLine(line: JournalLine): Buffer[] {
  const json = Buffer.from(JSON.stringify(line));
  return [Buffer.from(`[${crc32(json)},`), json, Buffer.from(']\n')];
}

/** Undefined if the line fails its checksum. Throws if it is not JSON. */
export function decodeLine(text: string, format: number): JournalLine | undefined {
  if (format < 3) return JSON.parse(text);
  const [checksum, line] = JSON.parse(text);
  return checksum === crc32(text.slice(text.indexOf(',') + 1, -1)) ? line : undefined;
}

export const historyFolder = (host: Host): string => join(host.dataFolder, 'history');
export const headerPath = (host: Host, id: string): string => join(historyFolder(host), `${id}.json`);
export const journalPath = (host: Host, id: string): string => join(historyFolder(host), `${id}.jsonl`);
