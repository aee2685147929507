import { type Bytes, showBytes } from '../../../shared/bytes.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import { kindOf } from '../../model/mapping/types/kinds.ts';
import { type Condition, satisfies } from '../../stores/sql/conditions.ts';
import { stem, wordsIn } from './likeness.ts';
import { type Cells, type Context, rowsWith } from './row-sample.ts';
import { looksLikeReference } from './schema.ts';
import { countOf, largestFirst } from './tally.ts';

/** A condition that a cache may apply, with how many wrong records it must put right to be believed. */
export interface Filter {
  condition: Condition;
  penalty: number;
}

const DELETED =
  /^(?:is )?(?:soft )?(?:del|delete|deleted|removed|discarded|trashed)(?: (?:at|on|dt|date|time|ts|flag|flg|yn|ind|mark))?$/;
const IN_USE = /^(?:use|used|valid) (?:yn|flag|flg)$/;
const ENABLED = /^(?:is )?(?:active|enabled|published|visible|archived|hidden|disabled)(?: (?:at|yn|flag))?$/;
const STATE = /\b(?:status|state|stat|sts|type|kind|flag|flg|yn|is|has|stage|phase|visibility|role)\b/;
const MOST_VALUES = 10;
/** Of cached records, the share that may have been deleted since. */
const MOST_DEAD = 0.35;

const phraseOf = ({ name }: ColumnInfo) => wordsIn(name).join(' ');
const isTime = (column: ColumnInfo) => ['datetime', 'timestamp', 'date'].includes(kindOf(column));

const hasFewValues = ({ variant, bits, isPadded, length }: ColumnInfo['type']) =>
  variant === 'enum' || variant === 'bit' || (bits ?? 64) <= 8 || (isPadded && length === 1);

export const isFlag = (column: ColumnInfo): boolean =>
  hasFewValues(column.type) || [STATE, DELETED, IN_USE, ENABLED].some((pattern) => pattern.test(phraseOf(column)));

/** What a soft-delete column holds for a live row, going by its name and by most of these cells. */
function liveCondition(column: ColumnInfo, rows: Cells[]): Condition | undefined {
  const isPositive = !DELETED.test(phraseOf(column)) && !/archived|hidden|disabled/.test(phraseOf(column));
  if (isTime(column) && column.nullable) return { column, test: isPositive ? 'notNull' : 'null' };
  const live = isPositive ? /^(?:1|y|yes|t|true)$/i : /^(?:0|n|no|f|false)$/i;
  const [cell] = largestFirst(rows, (row) => row.get(column)).find(([each]) => !each || live.test(each)) ?? [];
  return cell
    ? { column, test: 'in', cells: [cell] }
    : cell === null && !isPositive
      ? { column, test: 'null' }
      : undefined;
}

/** The conditions that a table's soft deletes call for, whether or not any of these rows is deleted. */
export const softDeletes = (columns: ColumnInfo[], rows: Cells[]): Condition[] =>
  columns
    .filter((column) => DELETED.test(phraseOf(column)) || IN_USE.test(phraseOf(column)))
    .flatMap((column) => liveCondition(column, rows) ?? []);

/**
 * The conditions under which a row is cached at all, from the rows that are. A soft delete is believed by its name. A flag
 * such as `active` must be set in the cached rows far more often than in the table.
 */
export async function liveConditions(context: Context, table: TableInfo, uncached: ColumnInfo[], rows: Cells[]) {
  const deadShare = (condition: Condition, among: Cells[]) =>
    countOf(among, (row) => !satisfies(condition, row.get(condition.column))) / among.length;
  const conditions = softDeletes(uncached, rows).filter((condition) => deadShare(condition, rows) <= MOST_DEAD);
  for (const column of uncached.filter((each) => ENABLED.test(phraseOf(each)))) {
    const condition = liveCondition(column, rows);
    if (!condition || deadShare(condition, rows) > 0.1) continue;
    const [all = []] = (await rowsWith(context, table, [], [[]])).groups;
    const expected = deadShare(condition, all) * rows.length;
    if (expected >= 5 && deadShare(condition, rows) * rows.length <= expected / 3) conditions.push(condition);
  }
  return conditions;
}

function* conditionsOn(
  column: ColumnInfo,
  rows: Cells[],
  members: Cells[] | undefined,
): Generator<[Condition, number]> {
  const values = largestFirst(rows, (row) => row.get(column) ?? null);
  if (values.length < 2) return;
  const flagPenalty = isFlag(column) ? 0.5 : looksLikeReference(column) ? 5 : 3.5;
  if (values.some(([cell]) => cell === null)) {
    const penalty = isTime(column) ? 0.9 : Math.min(flagPenalty, 2.5);
    yield [{ column, test: 'null' }, penalty];
    yield [{ column, test: 'notNull' }, penalty + 0.5];
  }
  const kind = kindOf(column);
  if (kind === 'integer' || kind === 'decimal') yield [{ column, test: 'positive' }, 1.8];
  const cells = values.flatMap(([cell]) => cell ?? []);
  if ((kind !== 'integer' && kind !== 'text') || cells.length > MOST_VALUES) return;
  for (const [at, cell] of cells.entries()) {
    yield [{ column, test: 'in', cells: [cell] }, flagPenalty];
    if (cells.length > 2) yield [{ column, test: 'notIn', cells: [cell] }, flagPenalty + 0.1];
    for (const other of cells.length > 3 ? cells.slice(0, at) : []) {
      yield [{ column, test: 'in', cells: [other, cell] }, flagPenalty + 0.7];
    }
  }
  const usual = (cell: Bytes) => countOf(members ?? [], (row) => row.get(column) === cell) > 1;
  if (countOf(cells, usual) > 2) yield [{ column, test: 'in', cells: cells.filter(usual) }, flagPenalty + 1.2];
}

/** Whether the key or the member names the condition, as `orders:open` does `status = 'open'`. */
export function isNamedCondition(condition: Condition, words: Set<string>): boolean {
  const names = 'cells' in condition && kindOf(condition.column) === 'text' ? condition.cells.map(showBytes) : [];
  if (condition.test === 'in' && names.length > 0 && names.every((name) => words.has(stem(name)))) return true;
  const isSet = condition.test === 'notNull' || (condition.test === 'in' && /^[1yt]$/i.test(String(condition.cells)));
  return isSet && wordsIn(condition.column.name).some((word) => word.length > 3 && words.has(stem(word)));
}

/** The conditions that tell some of these rows from the others. */
export function filtersFor(columns: ColumnInfo[], rows: Cells[], words: Set<string>, members?: Cells[]): Filter[] {
  const isSoftDelete = new Set(softDeletes(columns, rows).map(({ column }) => column));
  return [
    // Below zero: it holds unless the data speaks against it.
    ...softDeletes(columns, rows).map((condition) => ({ condition, penalty: -1.5 })),
    ...columns
      .filter((column) => !isSoftDelete.has(column))
      .flatMap((column) => [...conditionsOn(column, rows, members)])
      .map(([condition, penalty]) => ({ condition, penalty: isNamedCondition(condition, words) ? 0.2 : penalty })),
  ];
}

const MOST_CONDITIONS = 3;

/** Adds the filter that helps most, for as long as one does. `errorsOf` counts what a choice leaves unexplained. */
export function bestFilters(filters: Filter[], errorsOf: (passes: (row: Cells) => boolean) => number) {
  const measure = (chosen: Filter[]) => {
    const passes = (row: Cells) => chosen.every(({ condition }) => satisfies(condition, row.get(condition.column)));
    const errors = errorsOf(passes);
    const cost = chosen.reduce((sum, { penalty }) => sum + penalty, errors);
    return { chosen, conditions: chosen.map(({ condition }) => condition), passes, errors, cost };
  };
  let best = measure([]);
  for (let round = 0; round < MOST_CONDITIONS; round++) {
    const { chosen, conditions, errors } = best;
    for (const filter of filters) {
      if (filter.penalty >= errors && filter.penalty > 0) continue;
      if (conditions.some(({ column }) => column === filter.condition.column)) continue;
      const next = measure([...chosen, filter]);
      if (next.cost < best.cost) best = next;
    }
    if (best.chosen === chosen) break;
  }
  return best;
}
