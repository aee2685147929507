import { LosslessNumber } from 'lossless-json';
import { showBytes } from '../../../shared/bytes.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import { looseName } from '../../model/mapping/columns.ts';
import { scalarText } from '../../model/mapping/held.ts';
import type { CodeSettings } from '../../model/mapping/types/codes.ts';
import { kindOf } from '../../model/mapping/types/kinds.ts';
import { isFlag } from './filters.ts';
import { wordsIn } from './likeness.ts';
import { type Joined, lastName, valuesOf } from './pairing.ts';
import { looksLikeReference } from './schema.ts';
import { largestFirst } from './tally.ts';

const MOST_CODES = 24;
const NEARLY_ALL = { named: 0.75, unnamed: 0.9 };

/** A one-to-one table between a column's values and a field's, if one explains nearly all the rows. */
function codesOf(joined: Joined[], field: string, column: ColumnInfo, isNamed: boolean): CodeSettings | undefined {
  const values = valuesOf(joined, field, column);
  const names = new Map<string, string | number | boolean>();
  const counts: number[] = [];
  for (const [, [first, ...same]] of largestFirst(values, ({ held, cell }) => `${cell}\0${scalarText(held.value)}`)) {
    const { value } = first?.held ?? {};
    const name = value instanceof LosslessNumber ? Number(value.value) : value;
    if (!first || (typeof name !== 'string' && typeof name !== 'number' && typeof name !== 'boolean')) return undefined;
    if (names.has(showBytes(first.cell)) || [...names.values()].includes(name)) continue;
    names.set(showBytes(first.cell), name);
    counts.push(same.length + 1);
  }
  const explained = counts.reduce((sum, count) => sum + count, 0);
  // Values that do not recur are one-to-one with anything.
  const recur =
    isNamed && isFlag(column) ? values.length > names.size : values.length >= (isNamed ? 2 : 5) * names.size;
  const isEven = isNamed || explained - (counts[0] ?? 0) >= 8;
  if (!recur || !isEven || names.size > MOST_CODES) return undefined;
  if (explained < NEARLY_ALL[isNamed ? 'named' : 'unnamed'] * values.length) return undefined;
  const ordinals = Array.from(names.keys(), (_, at) => names.get(String(at)));
  return ordinals.every((name) => name !== undefined) ? ordinals : Object.fromEntries(names);
}

/** The column whose codes a field spells out, as `GOLD` for an enum's ordinal. A column of a like name is tried first. */
export function findCodes(
  joined: Joined[],
  field: string,
  columns: ColumnInfo[],
): { column: ColumnInfo; codes: CodeSettings } | undefined {
  const own = wordsIn(lastName(field)).filter(
    (word) => word.length > 2 && !/^(?:name|label|code|text|display)$/.test(word),
  );
  const isNamed = (column: ColumnInfo) =>
    looseName(column.name) === looseName(lastName(field)) || wordsIn(column.name).some((word) => own.includes(word));
  // A reference is one-to-one with its parent's name too, which can change by itself.
  const mayHoldCodes = (column: ColumnInfo) =>
    ['integer', 'text'].includes(kindOf(column)) &&
    (!looksLikeReference(column) || (isNamed(column) && !/id$/i.test(column.name)));
  for (const column of columns.filter(mayHoldCodes).sort((a, b) => Number(isNamed(b)) - Number(isNamed(a)))) {
    const codes = (isNamed(column) || isFlag(column)) && codesOf(joined, field, column, isNamed(column));
    if (codes) return { column, codes };
  }
  return undefined;
}
