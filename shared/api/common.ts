import { eventIterator } from '@orpc/contract';
import { z } from 'zod';

/** A reply that is a stream. It ends on the server when the caller aborts or goes away. */
export const streamOf = <Event>() => eventIterator(z.custom<Event>());

export const pageSchema = z.object({ offset: z.int().min(0), limit: z.int().min(1).max(1000) });

/** How long a difference must stand still to count as drift. */
export const settleMsSchema = z.int().min(0).optional();

export interface Page<Row> {
  total: number;
  rows: Row[];
}
