import type { Row } from '../../model/mapping/shapes/shape.ts';
import type { Id } from '../../model/mapping/template.ts';
import { isFault } from './failures.ts';
import type { Table } from './table.ts';

/** Few enough that the locks are held for some milliseconds. */
export const IDS_PER_LOCK = 500;

/**
 * No lock is waited for, so none can deadlock the application: ids that another transaction is writing are narrowed down
 * by halves, and returned as positions in `ids`.
 */
async function aroundBusy(
  ids: readonly Id[],
  read: (ids: readonly Id[], offset: number) => Promise<void>,
  offset = 0,
): Promise<number[]> {
  if (ids.length === 0) return [];
  try {
    await read(ids, offset);
    return [];
  } catch (error) {
    if (!isFault(error, 'lockConflict')) throw error;
  }
  if (ids.length === 1) return [offset];
  const half = ids.length >> 1;
  return [
    ...(await aroundBusy(ids.slice(0, half), read, offset)),
    ...(await aroundBusy(ids.slice(half), read, offset + half)),
  ];
}

/**
 * Unlike a plain read, this sees a commit that is logged but not yet visible. The locks end at once. Undefined
 * stands for a row that is being written.
 */
export async function readCommitted(table: Table, ids: readonly Id[]): Promise<(Row | null | undefined)[]> {
  const rows = new Array<Row | null | undefined>(ids.length).fill(undefined);
  for (let at = 0; at < ids.length; at += IDS_PER_LOCK) {
    await withShareLocks(table, ids.slice(at, at + IDS_PER_LOCK), (some, offset) => {
      rows.splice(at + offset, some.length, ...some);
    });
  }
  return rows;
}

/**
 * Reads rows in the same way, and calls `hold` while no one can change them, if the table is lockable. Resolves to the
 * positions that were busy.
 */
export async function withShareLocks(
  table: Table,
  ids: readonly Id[],
  hold: (rows: (Row | null)[], offset: number) => Promise<void> | void,
): Promise<number[]> {
  if (table.info.isLockable === false) {
    await hold(await table.byIds(ids, (statement) => table.sql.rows(statement)), 0);
    return [];
  }
  return aroundBusy(ids, (some, offset) =>
    table.sql.transaction('read', async (session) => {
      await hold(await table.byIds(some, (statement) => session.rows(statement), table.sql.dialect.shareLock), offset);
    }),
  );
}
