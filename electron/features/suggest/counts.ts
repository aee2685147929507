import { groupBy } from '../../../shared/group-by.ts';
import type { Value } from '../../model/codecs/codec.ts';
import { scalarText } from '../../model/mapping/held.ts';
import { type Condition, satisfies } from '../../stores/sql/conditions.ts';
import { bestFilters, filtersFor, isFlag, isNamedCondition, softDeletes } from './filters.ts';
import { freeColumns, type JoinGuess, rowsOfJoin } from './joins.ts';
import type { Cells, Context } from './row-sample.ts';
import { looksLikeReference } from './schema.ts';
import { countOf } from './tally.ts';

export interface CountFound {
  guess: JoinGuess;
  conditions: Condition[];
  /** Its groups were too large to count here, so it is only a guess until the server has counted. */
  isUntested?: boolean;
}

const NEARLY_ALL = 0.7;
const LEAST_COUNTS = 3;
/** In bits, as in `pairing.ts`. Each assumption is one more way to be lucky. */
const NEEDED = { named: 10, unnamed: 24, perPenalty: 4 };
export const COUNT_WORDS = ['count', 'cnt', 'total', 'num', 'number', 'siz'];

export function countIn(value: Value | undefined): number | undefined {
  const text = value === undefined ? undefined : scalarText(value);
  return text !== undefined && /^\d{1,15}(?:\.0+)?$/.test(text) ? Number(text) : undefined;
}

/** A number that every key holds says nothing. */
function bitsOf(counts: number[], isRight: (count: number, at: number) => boolean): number {
  const shares = groupBy(counts, Number);
  const bits = (count: number) => Math.log2(counts.length / (shares.get(count)?.length ?? 1)) + (count > 20 ? 3 : 0);
  return counts.reduce((sum, count, at) => sum + (isRight(count, at) ? bits(count) : -2), 0);
}

/**
 * One number proves little, so the key must name the table. An exact count is believed if no other choice of rows gives
 * it, and one that is slightly off only if, besides, the key names that choice.
 */
function loneCount(guess: JoinGuess, rows: Cells[], count: number, words: Set<string>): CountFound | undefined {
  const live = softDeletes(freeColumns(guess), rows);
  const filters = filtersFor(freeColumns(guess), rows, words).filter(({ penalty }) => penalty > 0 && penalty < 1);
  const named = filters.filter(({ condition }) => isNamedCondition(condition, words));
  const choices = [undefined, ...filters].map((filter) => {
    const conditions = filter ? [...live, filter.condition] : live;
    const counted = countOf(rows, (row) => conditions.every((each) => satisfies(each, row.get(each.column))));
    return {
      conditions,
      off: Math.abs(counted - count),
      isNamed: filter ? named.includes(filter) : named.length === 0,
    };
  });
  const near = choices.filter(({ off }) => off <= Math.min(count / 4, Math.max(2, count / 50)));
  const exact = near.filter(({ off, isNamed }) => off === 0 && (isNamed || (named.length === 0 && count >= 10)));
  const isSure = near.length === 1 || named.length === 1;
  const choice =
    exact.find(({ isNamed }) => isNamed) ?? (isSure ? (near.find(({ isNamed }) => isNamed) ?? exact[0]) : undefined);
  return choice && { guess, conditions: choice.conditions };
}

/** The join and filter whose numbers of rows are these counts, nearly all of them. */
export async function findCount(
  context: Context,
  guesses: Iterable<JoinGuess>,
  counts: number[],
  words: Set<string>,
): Promise<CountFound | undefined> {
  const saysCount = COUNT_WORDS.some((word) => words.has(word));
  let best: (CountFound & { cost: number }) | undefined;
  let untested: CountFound | undefined;
  for (const guess of guesses) {
    const isNamed = [guess.table, guess.link?.child].some((table) => table && context.schema.isNamed(table, words));
    if (bitsOf(counts, () => true) < NEEDED.named && !(isNamed && saysCount)) continue;
    const { groups, whole } = await rowsOfJoin(context, guess);
    const rows = groups.flat();
    if (!whole) {
      if (isNamed) untested ??= { guess, conditions: softDeletes(freeColumns(guess), rows), isUntested: true };
      continue;
    }
    if (counts.length === 1 && guess.columns.length === 0) return loneCount(guess, rows, counts[0] ?? 0, words);
    // No filter adds rows.
    if (
      countOf(
        counts.map((count, at) => count <= (groups[at]?.length ?? 0)),
        Boolean,
      ) <
      NEARLY_ALL * counts.length
    )
      continue;

    const rightIn = (passes: (row: Cells) => boolean) => (count: number, at: number) =>
      countOf(groups[at] ?? [], passes) === count;
    const filters = filtersFor(freeColumns(guess), rows, words).filter(
      ({ condition, penalty }) => isFlag(condition.column) || penalty < 3,
    );
    // Distances lead to the first of two conditions, which alone makes few counts exact.
    const distance = (passes: (row: Cells) => boolean) =>
      counts.reduce((sum, count, at) => sum + Math.sqrt(Math.abs(countOf(groups[at] ?? [], passes) - count)), 0);
    const { conditions, passes, errors, cost } = bestFilters(filters, distance);
    const needed = NEEDED[isNamed || saysCount ? 'named' : 'unnamed'] + NEEDED.perPenalty * Math.max(0, cost - errors);
    const right = counts.filter(rightIn(passes)).length;
    const total = cost + (guess.link ? 2 : 0);
    // Counts that are all alike tell nothing by themselves, but names can: `product_count:7` by `category_id`.
    const isPlain =
      isNamed && saysCount && cost <= errors && right >= LEAST_COUNTS && guess.columns.every(looksLikeReference);
    if (right < NEARLY_ALL * counts.length || (!isPlain && bitsOf(counts, rightIn(passes)) < needed)) continue;
    if (!best || total < best.cost) best = { guess, conditions, cost: total };
    if (errors === 0) break;
  }
  return best ?? untested;
}
