import { oc, type } from '@orpc/contract';
import { z } from 'zod';
import type { RecordView } from '../findings.ts';
import { mappingSchema } from '../settings/mapping.ts';
import type { ForeignKey, TableInfo } from '../tables.ts';

export interface MappingPreview {
  /** A few real records: found from keys, or from rows where no key matches. */
  records: RecordView[];
  /** Keys that fit the template's fixed text but are not records. */
  skipped: string[];
}

const name = z.string().trim().min(1);

export const mappingsContract = {
  tables: oc.output(type<TableInfo[]>()),
  foreignKeys: oc.output(type<ForeignKey[]>()),
  queryColumns: oc.input(z.object({ query: z.string() })).output(type<string[]>()),
  /** Fails, naming the cause, if the settings do not fit the table. */
  preview: oc.input(mappingSchema).output(type<MappingPreview>()),
  /** Checks the settings against the table, then writes them to the workspace file. `replaces` is the old name. */
  save: oc.input(z.object({ name, replaces: name.optional(), settings: mappingSchema })),
  remove: oc.input(z.object({ name })),
};
