import { inBatches } from '../../../shared/batches.ts';
import { groupBy } from '../../../shared/group-by.ts';
import type { LookupStep } from '../../model/mapping/dependencies.ts';
import type { Id } from '../../model/mapping/template.ts';
import type { Cell, Database } from './database.ts';
import { canHold, holdsOneOf, tableExpression } from './expressions.ts';
import { folded, groupKey, IDS_PER_STATEMENT, isWhole } from './related-rows.ts';

/** Beyond this, a pass over the keys that exist is the cheaper way. */
const MOST_FOUND = 50_000;

const distinct = (ids: Id[]): Id[] => [...new Map(ids.map((id) => [groupKey(id), id])).values()];

/** Gives a reader of what the step finds for one of `ids`; undefined if it finds too much. */
async function takeStep(
  sql: Database,
  { table, by, gives }: LookupStep,
  ids: Id[],
  most: number,
  signal?: AbortSignal,
) {
  const possible = distinct(ids).filter((id) => canHold(sql.dialect, by, id));
  let rows: Cell[][] = [];
  for (const batch of inBatches(possible, IDS_PER_STATEMENT)) {
    const found = await sql.rows(
      `SELECT ${[...by, ...gives].map(sql.dialect.cell)} FROM ${tableExpression(sql.dialect, table)}
       WHERE ${holdsOneOf(sql.dialect, by, batch)} LIMIT ${most + 1 - rows.length}`,
      signal,
    );
    rows = rows.concat(found);
    if (rows.length > most) return undefined;
  }
  const asked = new Set(possible.map(folded));
  // A row that the server matched in some way that folding does not know may be anyone's.
  const groups = groupBy(rows.filter(isWhole), (row) => {
    const key = folded(row.slice(0, by.length));
    return asked.has(key) ? key : undefined;
  });
  return (id: Id): Id[] =>
    [folded(id), undefined].flatMap((key) => groups.get(key) ?? []).map((row) => row.slice(by.length));
}

/**
 * For each of some rows, given by their cells in a route's `start`, the ids of the records that may hold it. It costs one
 * statement for each step. Filters and limits are left out, so it may name too many. Undefined if there are over `most`.
 */
export async function lookUpRecords(
  sql: Database,
  steps: LookupStep[],
  starts: Id[],
  signal?: AbortSignal,
  most = MOST_FOUND,
): Promise<Id[][] | undefined> {
  let reached = starts.map((start) => [start]);
  for (const step of steps) {
    const foundFor = await takeStep(sql, step, reached.flat(), most, signal);
    if (!foundFor) return undefined;
    const next: Id[][] = [];
    let count = 0;
    for (const ids of reached) {
      const found = distinct(ids.flatMap(foundFor));
      count += found.length;
      if (count > most) return undefined;
      next.push(found);
    }
    reached = next;
  }
  return reached;
}
