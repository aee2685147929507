import { groupBy } from '../../../shared/group-by.ts';
import type { RelationSettings } from '../../../shared/settings/related.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import { type Condition, satisfies, whereText } from '../../stores/sql/conditions.ts';
import type { Fields } from './contents.ts';
import { pairInBestZone } from './conventions.ts';
import { softDeletes } from './filters.ts';
import { stemsIn, stemsOf } from './likeness.ts';
import { agrees, isConvincing, type Joined, type Pair, pairUp } from './pairing.ts';
import { type Cells, type Context, idIn, joinSettings, rowsWith } from './row-sample.ts';
import type { Reference } from './schema.ts';
import { countOf, MOSTLY } from './tally.ts';

/** A way from a row to one row of another table: to its parent, or to its only child. */
export interface Step {
  table: TableInfo;
  from: Reference['columns'];
  to: Reference['columns'];
  support: number;
}

const REFERENCES_TRIED = 6;

export const stepSettings = ({ table, from, to }: Step): RelationSettings => ({
  table: table.name,
  join: joinSettings(from, to),
});

/** The steps from a table to the likeliest others: those that names and declared keys suggest come first. */
function stepsFrom({ schema, breadth }: Context, table: TableInfo, words: Set<string>, fields: string[]): Step[] {
  const likely = new Set(schema.likelyParents(table).map(({ parent }) => parent));
  const ranked = schema.ranked(words, stemsOf(fields), (other) => Number(likely.has(other))).slice(0, breadth);
  return [...new Set([...ranked, ...likely])]
    .flatMap((other): Step[] => [
      ...schema
        .references(table, other)
        .slice(0, REFERENCES_TRIED)
        .map(({ columns, key, support }) => ({ table: other, from: columns, to: key, support })),
      ...schema
        .references(other, table)
        .filter(({ support }) => support > 0 && other !== table)
        .map(({ columns, key }) => ({ table: other, from: key, to: columns, support: 0.5 })),
    ])
    .sort((a, b) => Math.ceil(b.support / 2) - Math.ceil(a.support / 2));
}

/** Each record beside the row that a step leads to. Undefined unless most lead to one, and hardly any to several. */
async function follow(
  context: Context,
  step: Step,
  records: { fields: Fields; cells: Cells }[],
): Promise<Joined[] | undefined> {
  const ids = records.map(({ cells }) => idIn(cells, step.from));
  const { groups } = await rowsWith(context, step.table, step.to, ids);
  const joined = records.flatMap(({ fields }, at) => {
    const [cells, other] = groups[at] ?? [];
    return cells && !other ? { fields, cells, id: ids[at] ?? [] } : [];
  });
  const isOne = countOf(groups, (rows) => rows.length > 1) <= 0.05 * groups.length;
  const enough = step.support > 0 ? 1 : MOSTLY * countOf(ids, Boolean);
  return isOne && joined.length > 0 && joined.length >= enough ? joined : undefined;
}

/** Thins out the records that share a parent, or one changed parent would outweigh the rest. */
const distinct = (joined: Joined[]): Joined[] =>
  [...groupBy(joined, ({ id }) => String(id)).values()].flatMap((same) =>
    same.slice(0, Math.ceil(Math.sqrt(same.length))),
  );

/** The one row that an object in each record stands for. */
export async function findParent(
  context: Context,
  table: TableInfo,
  member: { words: Set<string>; objects: { fields: Fields; cells: Cells }[] },
): Promise<{ step: Step; joined: Joined[] } | undefined> {
  const { words, objects } = member;
  const fields = [...new Set(objects.flatMap((object) => [...object.fields.keys()]))];
  const scoreOf = (pairs: Pair[]) => pairs.filter(agrees).reduce((sum, pair) => sum + pair.equal / pair.compared, 0);
  // An envelope such as `data` holds the record's own columns, beside any that it takes from a parent.
  const own = pairUp(
    objects.map((object) => ({ ...object, id: [] })),
    table.columns,
    context.zone,
  );
  let best: { step: Step; joined: Joined[]; score: number } | undefined;
  for (const step of stepsFrom(context, table, words, fields)) {
    const all = await follow(context, step, objects);
    const unlinked = countOf(objects, ({ cells }) => !idIn(cells, step.from));
    if (!all || all.length < MOSTLY * objects.length || unlinked > Math.max(2, 0.1 * objects.length)) continue;
    const joined = distinct(all);
    const { pairs } = pairInBestZone(joined, step.table.columns, context.zone);
    const values = pairs.filter((pair) => !step.to.includes(pair.column));
    const isNamed = step.support > 0 || context.schema.isNamed(step.table, words);
    if (!isConvincing(values, isNamed)) continue;
    const score = scoreOf(pairs);
    if (scoreOf(own.filter(({ column, surprise }) => surprise > 0 && !step.from.includes(column))) >= score) continue;
    if (!best || score > best.score) best = { step, joined, score };
    if (score >= 0.75 * countOf(fields, (field) => !field.includes('.'))) break;
  }
  return best;
}

/** The soft delete of a parent's table, if the records that hold no parent are those whose parent is deleted. */
export async function parentFilter(
  context: Context,
  step: Step,
  holding: Joined[],
  lacking: Cells[],
): Promise<string | undefined> {
  const ids = lacking.map((cells) => idIn(cells, step.from));
  const leftOut = (await rowsWith(context, step.table, step.to, ids)).groups.flat();
  const held = holding.map(({ cells }) => cells);
  const explains = (condition: Condition) => leftOut.some((row) => !satisfies(condition, row.get(condition.column)));
  return whereText(context.sql, softDeletes(step.table.columns, held).filter(explains));
}

export interface Flattened {
  field: string;
  steps: Step[];
  pair: Pair;
}

/** The fields that hold a column of a row one or two steps away, as `customerName` does. */
export async function findFlattened(
  context: Context,
  table: TableInfo,
  joined: Joined[],
  leftover: string[],
): Promise<Flattened[]> {
  const found: Flattened[] = [];
  const open = new Set(leftover);
  const words = new Set(leftover.flatMap((field) => [...stemsIn(field)]));
  let level = [{ table, joined, steps: [] as Step[] }];
  for (let depth = 0; depth < 2 && open.size > 0; depth++) {
    const next: typeof level = [];
    for (const start of level) {
      for (const step of stepsFrom(context, start.table, words, leftover)) {
        const goesBack = step.table === table && depth > 0;
        if (open.size === 0 || goesBack) continue;
        const reached = await follow(context, step, start.joined);
        if (!reached) continue;
        const steps = [...start.steps, step];
        const sample = distinct(reached).map((record) => ({
          ...record,
          fields: new Map([...record.fields].filter(([field]) => open.has(field))),
        }));
        const columns = step.table.columns.filter((column) => !step.to.includes(column));
        const isWhole = (field: string) =>
          countOf(reached, ({ fields }) => fields.get(field)?.value) >=
          MOSTLY * countOf(joined, ({ fields }) => fields.get(field)?.value);
        const pairs = pairUp(sample, columns, context.zone).filter(
          (pair) => isConvincing([pair], step.support > 0) && isWhole(pair.field),
        );
        for (const pair of pairs) if (open.delete(pair.field)) found.push({ field: pair.field, steps, pair });
        if (pairs.length > 0 || step.support >= 1) next.push({ table: step.table, joined: reached, steps });
      }
    }
    level = next.slice(0, REFERENCES_TRIED);
  }
  return found;
}
