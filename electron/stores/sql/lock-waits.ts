import { hasCode } from '../../../shared/errors.ts';
import type { TableName } from '../../../shared/tables.ts';
import type { Row } from '../../model/mapping/shapes/shape.ts';
import type { SqlSession } from './database.ts';
import { qualifiedName } from './expressions.ts';
import { isFault } from './failures.ts';
import type { RowWrite } from './row-write.ts';
import type { Table } from './table.ts';

const KEYS_KEPT_MS = 10_000;
const knownKeys = new WeakMap<Table['info'], { at: number; links: Links }>();

/** The rows of some table that a write would lock: those whose columns equal the written row's. */
interface LinkedRows {
  table: string;
  columns: [theirs: string, ours: string][];
}

export interface Links {
  /** Parents, and rows that may hold a unique value. They are locked when one of our columns is set. */
  onSet: LinkedRows[];
  /** Children. They are locked when one of our columns is set, or the row is deleted. */
  onRemove: LinkedRows[];
}

/** What `lockLinkedRows` needs to know of a table. There is nothing to lock where the server never waits. */
export async function linksOf({ sql, info }: Table): Promise<Links> {
  if (!sql.dialect.mayWaitForLocks) return { onSet: [], onRemove: [] };
  const known = knownKeys.get(info);
  if (known && Date.now() - known.at <= KEYS_KEPT_MS) return known.links;
  const keysAs = (as: 'child' | 'parent') => sql.catalog.foreignKeys({ table: info.location, as });
  const [parents, children] = await Promise.all([keysAs('child'), keysAs('parent')]);
  const link = (other: TableName, theirs: string[], ours: string[]): LinkedRows => ({
    table: qualifiedName(sql.dialect, other),
    columns: theirs.map((name, at) => [name, ours[at] ?? '']),
  });
  const links = {
    onSet: [
      ...parents.map((key) => link(key.parentLocation, key.parentColumns, key.columns)),
      ...info.uniqueKeys.map((names) => link(info.location, names, names)),
    ],
    onRemove: children.map((key) => link(key.location, key.columns, key.parentColumns)),
  };
  knownKeys.set(info, { at: Date.now(), links });
  return links;
}

/** The columns of a written row that `lockLinkedRows` looks at. */
export const linkedColumns = ({ onSet, onRemove }: Links): string[] =>
  [...onSet, ...onRemove].flatMap(({ columns }) => columns.map(([, ours]) => ours));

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
  const { dialect } = table.sql;
  async function lock({ table: other, columns }: LinkedRows, when: 'before' | 'after') {
    const conditions = writes.flatMap((write) => {
      const set = new Map(write.set);
      const isTouched = write.set ? columns.some(([, ours]) => set.has(ours)) : when === 'before';
      if (!isTouched) return [];
      const terms = columns.map(([theirs, ours]) => {
        const position = table.positionOf(ours);
        const column = table.columns[position];
        const cell = (when === 'after' && set.has(ours) ? set.get(ours) : before(write)?.[position]) ?? null;
        return column && cell !== null && `${dialect.name(theirs)} = ${table.literal(column, cell)}`;
      });
      return terms.every(Boolean) ? `(${terms.join(' AND ')})` : [];
    });
    if (conditions.length === 0) return;
    await session.rows(
      `SELECT COUNT(*) FROM ${other} WHERE ${[...new Set(conditions)].join(' OR ')} ${dialect.shareLock}`,
    );
  }
  const links = [
    ...onSet.map((link) => [link, 'after'] as const),
    ...onRemove.map((link) => [link, 'before'] as const),
  ];
  for (const [link, when] of links) {
    // The write itself reports a value that is wrong, and needs no right to read the other table.
    await lock(link, when).catch((error) => {
      if (isFault(error, 'lockConflict') || hasCode(error, 'connection')) throw error;
    });
  }
}
