import { hasCode } from '../../../shared/errors.ts';
import type { Row } from '../../model/mapping/shapes/shape.ts';
import { errnoOf } from './failures.ts';
import { quoteName } from './literals.ts';
import type { RowWrite } from './row-write.ts';
import { type ForeignKey, foreignKeysFrom, foreignKeysTo } from './side-effects.ts';
import type { SqlSession } from './store.ts';
import type { Table } from './table.ts';

/** A lock time-out, a deadlock, and MySQL's answer to `NOWAIT`. */
const LOCK_CONFLICTS = new Set([1205, 1213, 3572]);

export const isLockConflict = (error: unknown): boolean =>
  error instanceof Error && LOCK_CONFLICTS.has(errnoOf(error.cause) ?? 0);

/** MariaDB's writes are told never to wait for a row lock. MySQL waits for a second at least. */
export const mayWaitForLocks = ({ sql }: Table): boolean => sql.flavor === 'mysql';

const KEYS_KEPT_MS = 10_000;
const knownKeys = new WeakMap<Table['info'], { at: number; parents: ForeignKey[]; children: ForeignKey[] }>();

/** The rows of some table that a write would lock: those whose columns equal the written row's. */
interface Link {
  table: string;
  columns: [theirs: string, ours: string][];
}

export interface Links {
  /** Parents, and rows that may hold a unique value. They are locked when one of our columns is set. */
  onSet: Link[];
  /** Children. They are locked when one of our columns is set, or the row is deleted. */
  onRemove: Link[];
}

/** What `lockLinkedRows` needs to know of a table. There is nothing to lock where the server never waits. */
export async function linksOf(table: Table): Promise<Links> {
  if (!mayWaitForLocks(table)) return { onSet: [], onRemove: [] };
  let keys = knownKeys.get(table.info);
  if (!keys || Date.now() - keys.at > KEYS_KEPT_MS) {
    const [parents, children] = await Promise.all([foreignKeysFrom(table), foreignKeysTo(table)]);
    keys = { at: Date.now(), parents, children };
    knownKeys.set(table.info, keys);
  }
  const linkTo = ({ database, table, columns }: ForeignKey): Link => ({
    table: `${quoteName(database)}.${quoteName(table)}`,
    columns,
  });
  const twins = table.info.uniqueKeys.map(
    (names): Link => ({ table: table.quotedName, columns: names.map((name) => [name, name]) }),
  );
  return { onSet: [...keys.parents.map(linkTo), ...twins], onRemove: keys.children.map(linkTo) };
}

/**
 * Takes the locks on other rows that these writes would wait for, or fails with a lock conflict at once. `before` gives
 * each row as it is. Locks that a trigger takes, and a gap that the application holds, cannot be foreseen.
 */
export async function lockLinkedRows(
  table: Table,
  session: SqlSession,
  { onSet, onRemove }: Links,
  writes: RowWrite[],
  before: (write: RowWrite) => Row | null,
): Promise<void> {
  if (mayWaitForLocks(table)) await session.run('SET innodb_lock_wait_timeout = 1');
  async function lock({ table: other, columns }: Link, when: 'before' | 'after') {
    const conditions = writes.flatMap((write) => {
      const set = new Map(write.set);
      const isTouched = write.set ? columns.some(([, ours]) => set.has(ours)) : when === 'before';
      if (!isTouched) return [];
      const terms = columns.map(([theirs, ours]) => {
        const position = table.positionOf(ours);
        const column = table.columns[position];
        const cell = (when === 'after' && set.has(ours) ? set.get(ours) : before(write)?.[position]) ?? null;
        return column && cell !== null && `${quoteName(theirs)} = ${table.literal(column, cell)}`;
      });
      return terms.every(Boolean) ? `(${terms.join(' AND ')})` : [];
    });
    if (conditions.length === 0) return;
    await session.rows(`SELECT COUNT(*) FROM ${other} WHERE ${[...new Set(conditions)].join(' OR ')} FOR SHARE NOWAIT`);
  }
  const links = [
    ...onSet.map((link) => [link, 'after'] as const),
    ...onRemove.map((link) => [link, 'before'] as const),
  ];
  for (const [link, when] of links) {
    // The write itself reports a value that is wrong, and needs no right to read the other table.
    await lock(link, when).catch((error) => {
      if (isLockConflict(error) || hasCode(error, 'connection')) throw error;
    });
  }
}
