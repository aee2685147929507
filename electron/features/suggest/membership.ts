import type { Bytes } from '../../../shared/bytes.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import { kindOf } from '../../model/mapping/types/kinds.ts';
import type { Condition } from '../../stores/sql/conditions.ts';
import { bestFilters, filtersFor } from './filters.ts';
import type { Cells } from './row-sample.ts';
import { countOf } from './tally.ts';

/** A cached list beside all the rows that its join gives. */
export interface Group {
  rows: Cells[];
  /** The rows that it holds, in its order. */
  members: Cells[];
  /** Its items, including those that have no row. */
  size: number;
}

interface Order {
  column: ColumnInfo;
  descending: boolean;
}

/** Which of a group's rows a list holds. */
export interface Membership {
  conditions: Condition[];
  order?: Order;
  limit?: number;
  /** Items and places that it does not explain, and that plus a penalty for each assumption. */
  errors: number;
  cost: number;
}

interface Options {
  columns: ColumnInfo[];
  /** Those whose order, if a list has it, cannot change without some other difference showing. */
  settled: ColumnInfo[];
  words: Set<string>;
  isOrdered: boolean;
}

const LIMIT_PENALTY = 1.6;
/** So many steps in one direction are no chance. */
const LEAST_ORDERED_STEPS = 10;
const ORDERS_TRIED = 4;
const collator = new Intl.Collator('en', { sensitivity: 'base' });

function comparer({ column, descending }: Order): (a: Cells, b: Cells) => number {
  const kind = kindOf(column);
  const { labels } = column.type;
  const compare = (a: Bytes, b: Bytes) => {
    if (labels) return labels.indexOf(a) - labels.indexOf(b);
    if (kind === 'text') return collator.compare(a, b);
    const apart = ['integer', 'decimal', 'float', 'timestamp'].includes(kind) ? Number(a) - Number(b) : 0;
    return apart || (a < b ? -1 : Number(a > b));
  };
  return (rowA, rowB) => {
    const [a, b] = [rowA.get(column) ?? null, rowB.get(column) ?? null];
    return (descending ? -1 : 1) * (a === null || b === null ? Number(b === null) - Number(a === null) : compare(a, b));
  };
}

/** How many neighbours in the lists follow an order, and how many go against it. */
function stepsOf(groups: Group[], order: Order) {
  const compare = comparer(order);
  const signs = groups.flatMap(({ members }) => members.slice(1).map((row, at) => compare(members[at] as Cells, row)));
  return { order, along: countOf(signs, (sign) => sign < 0), against: countOf(signs, (sign) => sign > 0) };
}

/** For each group, how many of its items are wrong if it should hold the first `limit` of `rows` that pass. */
function errorsIn(groups: (Group & { isMember: boolean[] })[], passes: (row: Cells) => boolean, limit = Infinity) {
  return groups.map(({ rows, isMember, size }) => {
    let [expected, held] = [0, 0];
    for (let at = 0; at < rows.length && expected < limit; at++) {
      if (!passes(rows[at] as Cells)) continue;
      expected++;
      if (isMember[at]) held++;
    }
    return Math.max(expected, size) - held;
  });
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

/** The simplest filter, order and limit that explain nearly all the lists, allowing for some drift; if any do. */
export function findMembership(
  groups: Group[],
  { columns, settled, words, isOrdered }: Options,
): Membership | undefined {
  const members = groups.flatMap((group) => group.members);
  const filters = filtersFor(columns, [...new Set(groups.flatMap(({ rows }) => rows))], words, members);
  const longest = Math.max(...groups.map(({ size }) => size));
  const steps = columns
    .filter((column) => !['json', 'binary', 'set'].includes(kindOf(column)))
    .flatMap((column) => [true, false].map((descending) => stepsOf(groups, { column, descending })))
    .filter(
      ({ along, against }) =>
        !isOrdered || longest < 2 || (along > 0 && against <= Math.max(2, along / 6) && against < along),
    )
    .sort((a, b) => (isOrdered ? a.against - b.against || b.along - a.along : 0));

  const tryOut = (step?: (typeof steps)[number]) => {
    const compare = step ? comparer(step.order) : () => 0;
    const limit = step && longest;
    const sorted = groups.map((group) => {
      const own = new Set(group.members);
      // Of rows that tie, those that the list holds count as the first.
      const rows = group.rows.toSorted((a, b) => compare(a, b) || Number(own.has(b)) - Number(own.has(a)));
      return { ...group, rows, isMember: rows.map((row) => own.has(row)) };
    });
    const { conditions, passes, errors, cost } = bestFilters(filters, (test) => sum(errorsIn(sorted, test, limit)));
    const against = isOrdered ? (step?.against ?? 0) : 0;
    const wrong = countOf(errorsIn(sorted, passes, limit), (count) => count > 0);
    return { conditions, order: step?.order, limit, errors, wrong, cost: cost + against + (step ? LIMIT_PENALTY : 0) };
  };

  let best = tryOut();
  const mayBeCut = best.errors > 0 || best.cost > LIMIT_PENALTY;
  for (const step of mayBeCut ? steps.slice(0, isOrdered && longest > 1 ? ORDERS_TRIED : Infinity) : []) {
    const limited = tryOut(step);
    if (limited.cost < best.cost) best = limited;
  }

  const items = sum(groups.map(({ size }) => size));
  const isDrift =
    groups.length < 5
      ? best.errors <= Math.min(0.4 * items, Math.max(4, 0.1 * items))
      : best.wrong <= Math.max(2, 0.35 * groups.length) &&
        best.errors <= Math.max(Math.min(10, 0.3 * items), 0.1 * items);
  if (!isDrift) return undefined;
  if (best.order || !isOrdered) return best;
  const [likeliest] = steps.filter(({ along }) => along >= LEAST_ORDERED_STEPS);
  const isSettled = steps.some(
    ({ order, against }) => settled.includes(order.column) && against <= (likeliest?.against ?? 0),
  );
  return likeliest && !isSettled && likeliest.against <= likeliest.along / 12
    ? { ...best, order: likeliest.order }
    : best;
}
