import type { MappingSettings } from './settings/mapping.ts';

/** `thorough` looks at every key and tries every table, however long that takes. */
export const DEPTHS = ['quick', 'thorough'] as const;
export type Depth = (typeof DEPTHS)[number];

export interface FieldEvidence {
  /** The name in Redis. */
  field: string;
  column: string;
  /** In how many of the sampled records that have a row it is equal. */
  equal: number;
  /** Whether that is nearly all of them. */
  agrees: boolean;
}

export interface Evidence {
  /** Keys, or fields or members where a key holds many records. */
  sampled: number;
  withRow: number;
  fields: FieldEvidence[];
  /** One of the records, as people read it. */
  example: string;
}

/** A mapping that the data supports. It never says which side is the truth. */
export interface Suggestion {
  name: string;
  settings: MappingSettings;
  evidence: Evidence;
}

export interface Suggestions {
  suggestions: Suggestion[];
  keysSeen: number;
  tables: number;
  /** False if time ran out before every key was seen and every table tried. */
  complete: boolean;
}
