import type { Row } from '../mapping/shapes/shape.ts';
import type { Id } from '../mapping/template.ts';
import { errnoOf } from './failures.ts';
import type { Table } from './table.ts';

/** Few enough that the locks are held for some milliseconds. */
export const IDS_PER_LOCK = 500;

/** MariaDB's and MySQL's answers to `NOWAIT`. */
const BUSY = new Set([1205, 3572]);

const isBusy = (error: unknown): boolean => error instanceof Error && BUSY.has(errnoOf(error.cause) ?? 0);

/**
 * Reads rows under share locks and calls `hold` while no one can change them. Unlike a plain read, this sees a commit that
 * is logged but not yet visible. It never waits for a lock, so it cannot deadlock the application: ids that another
 * transaction is writing are narrowed down by halves and returned, as positions in `ids`.
 */
export async function withShareLocks(
  table: Table,
  ids: readonly Id[],
  hold: (rows: (Row | null)[], offset: number) => Promise<void> | void,
  offset = 0,
): Promise<number[]> {
  if (ids.length === 0) return [];
  const lock = table.sql.flavor === 'mysql' ? 'FOR SHARE NOWAIT' : 'LOCK IN SHARE MODE NOWAIT';
  try {
    await table.sql.transaction('read', async (session) => {
      await hold(await table.byIds(ids, (statement) => session.rows(statement), lock), offset);
    });
    return [];
  } catch (error) {
    if (!isBusy(error)) throw error;
  }
  if (ids.length === 1) return [offset];
  const half = ids.length >> 1;
  return [
    ...(await withShareLocks(table, ids.slice(0, half), hold, offset)),
    ...(await withShareLocks(table, ids.slice(half), hold, offset + half)),
  ];
}
