import { KeyrowError } from '../../../shared/errors.ts';
import { groupBy } from '../../../shared/group-by.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import { looseName } from '../../model/mapping/columns.ts';
import type { RedisValue } from '../../model/mapping/held.ts';
import { columnType } from '../../model/mapping/types/index.ts';
import { kindOf } from '../../model/mapping/types/kinds.ts';
import type { Zone } from '../../model/mapping/zone.ts';
import type { Fields } from './contents.ts';
import type { Cells } from './row-sample.ts';
import { countOf, inTurns, MOSTLY } from './tally.ts';

/** A field whose values are found in a column of the rows that its list might hold. */
export interface Clue {
  field: string;
  column: ColumnInfo;
  /** The share of values that are found, and the share that is found among another list's rows. */
  share: number;
  byChance: number;
}

const ITEMS_LOOKED_AT = 40;
const FIRST_LOOK = 6;
/** Times and fractions have many spellings, so they are tried one by one, and only in a small group. */
const MOST_TRIED = 30;

export function cellFor(column: ColumnInfo, zone: Zone, held: RedisValue | undefined) {
  try {
    return held && isScalar(held) ? columnType(column, zone).toCell(held) : undefined;
  } catch (error) {
    if (error instanceof KeyrowError) return undefined;
    throw error;
  }
}

export const isScalar = ({ value }: RedisValue): boolean =>
  value !== null && !(value instanceof Map || Array.isArray(value));

/** Finds the rows of a group that hold a value in one column. */
function finder(column: ColumnInfo, zone: Zone): (rows: Cells[], held: RedisValue) => Cells[] {
  const type = columnType(column, zone);
  const indexes = new Map<Cells[], Map<unknown, Cells[]>>();
  const isExact = ['integer', 'text', 'binary'].includes(kindOf(column));
  return (rows, held) => {
    if (rows.length <= MOST_TRIED) {
      return rows.filter((row) => {
        const cell = row.get(column);
        return typeof cell === 'string' && type.match(held, cell);
      });
    }
    const index = indexes.get(rows) ?? groupBy(rows, (row) => row.get(column));
    indexes.set(rows, index);
    return (isExact && index.get(cellFor(column, zone, held))) || [];
  };
}

/** For each field of some lists' items, the column that holds its values, if one does. */
export function cluesOf(lists: Fields[][], groups: Cells[][], columns: ColumnInfo[], zone: Zone): Clue[] {
  const items = inTurns(
    lists.map((list, at) => list.map((fields) => ({ fields, at }))),
    ITEMS_LOOKED_AT,
  );
  const finders = columns.map((column) => ({ column, find: finder(column, zone) }));
  const clues: Clue[] = [];
  for (const field of new Set(items.flatMap(({ fields }) => [...fields.keys()]))) {
    const values = items.flatMap(({ fields, at }) => {
      const held = fields.get(field);
      return held && isScalar(held) ? { held, at } : [];
    });
    const found = finders.flatMap(({ column, find }) => {
      const shareIn = (some: typeof values, shift: number) =>
        countOf(some, ({ held, at }) => find(groups[(at + shift) % groups.length] ?? [], held).length > 0) /
        some.length;
      const share = shareIn(values.slice(0, FIRST_LOOK), 0) > 0 ? shareIn(values, 0) : 0;
      return share >= MOSTLY ? { field, column, share, byChance: groups.length > 1 ? shareIn(values, 1) : 0 } : [];
    });
    const rank = ({ column, share, byChance }: Clue) =>
      share - byChance / 4 + Number(looseName(field) === looseName(column.name)) / 2;
    clues.push(...found.sort((a, b) => rank(b) - rank(a)).slice(0, 1));
  }
  return clues;
}

/** For each item of a list, the row of its group that it is most like. No row is given twice. */
export function aligner(
  clues: Clue[],
  ids: ColumnInfo[],
  zone: Zone,
): (items: Fields[], rows: Cells[]) => (Cells | undefined)[] {
  const byId = clues.filter(({ column, field }) => ids.includes(column) && !field.includes('.'));
  const used = ids.length === 1 && byId.length === 1 && (byId[0]?.share ?? 0) > 0.75 ? byId : clues;
  const finders = used.map(({ field, column }) => ({ field, find: finder(column, zone) }));
  return (items, rows) => {
    const votes = items.flatMap((fields, at) => {
      const hits = finders.flatMap(({ field, find }) => {
        const held = fields.get(field);
        return held && isScalar(held) ? find(rows, held) : [];
      });
      return Array.from(
        groupBy(hits, (row) => row),
        ([row, { length }]) => ({ at, row, length }),
      );
    });
    const aligned = items.map((): Cells | undefined => undefined);
    const taken = new Set<Cells>();
    for (const { at, row, length } of votes.sort((a, b) => b.length - a.length)) {
      if (aligned[at] || taken.has(row) || 2 * length < finders.length) continue;
      aligned[at] = row;
      taken.add(row);
    }
    return aligned;
  };
}
