import type { Bytes } from '../../../shared/bytes.ts';
import { groupBy } from '../../../shared/group-by.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import { looseName } from '../../model/mapping/columns.ts';
import type { RedisValue } from '../../model/mapping/held.ts';
import { columnType } from '../../model/mapping/types/index.ts';
import type { Zone } from '../../model/mapping/zone.ts';
import type { Fields } from './contents.ts';
import { wordsIn } from './likeness.ts';
import { countOf, MOSTLY } from './tally.ts';

/** A sampled record beside the row that its name points to. */
export interface Joined {
  fields: Fields;
  id: Bytes[];
  cells: Map<ColumnInfo, Bytes | null>;
}

/** A Redis field and the column that it seems to hold. */
export interface Pair {
  field: string;
  column: ColumnInfo;
  /** Whether the names match, as they must for a mapping without `fields`. */
  byName: boolean;
  /** Rows in which both have a value, and those of them in which it is the same. */
  compared: number;
  equal: number;
  /** Roughly, how unlikely that much agreement is by chance, in bits. */
  surprise: number;
}

const FIRST_LOOK = 8;
const BITS_PER_CHARACTER = 2;
const MAX_BITS_PER_VALUE = 16;
const BITS_PER_MISS = 3;

export const agrees = ({ compared, equal }: Pair): boolean => equal > 0 && equal >= MOSTLY * compared;

/** The surprise that is needed, in bits. Hundreds of tables are tried, so without a hint from the names it is high. */
const NEEDED = { named: 6, unnamed: 24 };

/** Whether enough fields agree, and by more than chance, for records to be these rows. */
export function isConvincing(pairs: Pair[], isNamed: boolean): boolean {
  const compared = pairs.filter((pair) => pair.compared > 0);
  const surprise = compared.filter(agrees).reduce((sum, pair) => sum + pair.surprise, 0);
  return (
    countOf(compared, agrees) * (isNamed ? 4 : 2) > compared.length && surprise >= NEEDED[isNamed ? 'named' : 'unnamed']
  );
}

/** Of rows that have a value, the share whose field may be empty because they got it since. */
const MOST_FILLED_SINCE = 0.2;

/** Whether a field follows its column but for some drift. One that mostly does not is something else of that name. */
export function holdsUp(pair: Pair, joined: Joined[]): boolean {
  const records = joined.filter(({ fields }) => fields.size > 0);
  const isEmpty = ({ fields }: Joined) => (fields.get(pair.field)?.value ?? null) === null;
  const lacking = countOf(records, (record) => isEmpty(record) && record.cells.get(pair.column) !== null);
  if (lacking > Math.max(1, (pair.equal > 0 ? 2 : 1) * MOST_FILLED_SINCE * records.length)) return false;
  // Where the column is NULL, a default that the application puts in would be drift in every such record.
  const filled = records.filter((record) => record.cells.get(pair.column) === null && !isEmpty(record));
  const [first] = filled.map(({ fields }) => fields.get(pair.field)?.value);
  const isDefault =
    filled.length > 2 &&
    !isNullMarker(first) &&
    filled.length === countOf(records, ({ cells }) => cells.get(pair.column) === null);
  return (
    !isDefault &&
    (pair.compared - pair.equal <= 1
      ? pair.equal > 0 || records.length > 4 || pair.compared === 0
      : 2 * pair.equal >= pair.compared)
  );
}

const NULL_WORD = /^(?:[<(_]*(?:null|nil|none|undefined)[>)_]*|\\N)$/i;
export const isNullWord = (value: unknown): value is string => typeof value === 'string' && NULL_WORD.test(value);
const isNullMarker = (value: unknown) => value === '' || isNullWord(value);

export const lastName = (field: string): string => field.slice(field.lastIndexOf('.') + 1);

export function valuesOf(
  joined: Joined[],
  field: string,
  column: ColumnInfo,
): { held: RedisValue; cell: Bytes; id: Bytes[] }[] {
  return joined.flatMap(({ fields, cells, id }) => {
    const [held, cell] = [fields.get(field), cells.get(column)];
    return held && held.value !== null && typeof cell === 'string' ? [{ held, cell, id }] : [];
  });
}

/**
 * A value counts by its length, but only once: a column that is 1 in every row agrees with any flag. Repeats count
 * where they fall on the right rows clearly more often than a shuffle would make them.
 */
function surpriseOf(cells: Bytes[], equalCells: Bytes[]): number {
  const shares = new Map([...groupBy(cells, String)].map(([cell, same]) => [cell, same.length / cells.length]));
  const chance = [...shares.values()].reduce((sum, share) => sum + share * share, 0);
  if (chance < 1 && equalCells.length / cells.length - chance < (1 - chance) / 3) return 0;
  let bits = -BITS_PER_MISS * (cells.length - equalCells.length);
  for (const [cell, same] of groupBy(equalCells, String)) {
    bits += Math.min(MAX_BITS_PER_VALUE, BITS_PER_CHARACTER * cell.length);
    bits -= (same.length - 1) * Math.log2(shares.get(cell) ?? 1);
  }
  return Math.max(0, bits);
}

function measure(joined: Joined[], field: string, column: ColumnInfo, zone: Zone): Pair {
  const type = columnType(column, zone);
  const values = valuesOf(joined, field, column);
  const same = values.filter(({ held, cell }) => type.match(held, cell));
  // A value that merely repeats the id agrees with every table that has such an id.
  const telling = (list: typeof values) => list.filter(({ cell, id }) => !id.includes(cell)).map(({ cell }) => cell);
  return {
    field,
    column,
    byName: looseName(field) === looseName(column.name),
    compared: values.length,
    equal: same.length,
    surprise: surpriseOf(telling(values), telling(same)),
  };
}

const endsAlike = (field: string, column: ColumnInfo): boolean =>
  [field.replaceAll('.', ''), lastName(field), `is${lastName(field)}`, `${field}id`].some(
    (name) => looseName(name) === looseName(column.name),
  );

const sharesWord = (field: string, column: ColumnInfo): boolean =>
  wordsIn(lastName(field)).some((word) => word.length > 2 && wordsIn(column.name).includes(word));

const parentOf = (field: string) => field.slice(0, field.lastIndexOf('.') + 1);

/** Enough surprise to pair a field with a column of another name. */
const TO_PAIR = 6;

/**
 * Names pair first, whether or not the values agree: see `holdsUp`. The fields and columns that are left pair where their
 * values do.
 */
export function pairUp(joined: Joined[], columns: ColumnInfo[], zone: Zone): Pair[] {
  const fields = new Set(joined.flatMap((record) => [...record.fields.keys()]));
  const free = new Set(columns);
  const pairs: Pair[] = [];
  const take = (pair: Pair) => {
    if (!fields.has(pair.field) || !free.delete(pair.column)) return;
    fields.delete(pair.field);
    pairs.push(pair);
  };

  const byLooseName = new Map(columns.map((column) => [looseName(column.name), column]));
  for (const field of fields) {
    const column = byLooseName.get(looseName(field));
    if (!column) continue;
    const named = measure(joined, field, column, zone);
    // A framework's own member may share a column's name, as Eloquent's `visible` does beside `attributes.visible`.
    const nested = named.equal > 0 ? [] : [...fields].filter((other) => other !== field && endsAlike(other, column));
    const elsewhere = () =>
      !agrees(named) && named.compared > 0 && columns.some((other) => agrees(measure(joined, field, other, zone)));
    const pair = nested.map((other) => measure(joined, other, column, zone)).find(agrees);
    // A DTO's `id` or `name` may well be another column's.
    if (pair || !elsewhere()) take(pair ?? named);
  }

  const isInsidePair = (field: string) => pairs.some((pair) => field.startsWith(`${pair.field}.`));
  const likely: Pair[] = [];
  for (const field of [...fields].filter((each) => !isInsidePair(each))) {
    const having = joined.filter((record) => (record.fields.get(field)?.value ?? null) !== null);
    for (const column of free) {
      const glance = measure(having.slice(0, FIRST_LOOK), field, column, zone);
      const pair = glance.compared > 0 && glance.equal === 0 ? glance : measure(having, field, column, zone);
      // The id tells nothing of the table, but a field that repeats it throughout is that id.
      const isId =
        pair.equal === having.length && having.every(({ cells, id }) => id.includes(cells.get(column) as Bytes));
      const isHinted =
        endsAlike(field, column) || ((isId || sharesWord(field, column)) && pair.equal >= 0.9 * pair.compared);
      if (agrees(pair) && (pair.surprise >= TO_PAIR || isHinted)) likely.push(pair);
    }
  }
  const rank = (pair: Pair) => pair.equal + (endsAlike(pair.field, pair.column) ? 0.5 : 0);
  for (const pair of likely.sort((a, b) => rank(b) - rank(a))) if (!isInsidePair(pair.field)) take(pair);
  // A field that is NULL throughout goes by its name, if its siblings are this table's.
  for (const field of fields) {
    const column = [...free].find((each) => endsAlike(field, each));
    const hasSibling = pairs.some((pair) => parentOf(pair.field) === parentOf(field));
    const pair = column && hasSibling && !isInsidePair(field) ? measure(joined, field, column, zone) : undefined;
    if (pair?.compared === 0) take(pair);
  }
  return pairs.sort((a, b) => columns.indexOf(a.column) - columns.indexOf(b.column));
}
