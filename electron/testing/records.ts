import { findingOf } from '../pipeline/compare/finding.ts';
import { NotCompared } from '../pipeline/compare/results.ts';
import { findDrift } from '../pipeline/compare/settle.ts';
import { applyPlan } from '../pipeline/repair/apply.ts';
import { planCopy, planReconcile } from '../pipeline/repair/plan-repair.ts';
import { planUndo } from '../pipeline/repair/plan-undo.ts';
import { bindMapping } from '../workspace/mappings.ts';

export const PRODUCTS = { table: 'products', key: 'product:{id}', truth: 'sql' };

/** Table `products` with ids from 1, each with a matching hash unless `cached` is false. */
export async function addProducts(world, count: number, { cached = true } = {}) {
  await world.query('CREATE TABLE products (id BIGINT PRIMARY KEY, name VARCHAR(40), price DECIMAL(10,2), stock INT)');
  const rows = Array.from({ length: count }, (_, index) => [index + 1, `lamp ${index + 1}`, '9.90', 5]);
  await world.query('INSERT INTO products VALUES ?', [rows]);
  const hashes = rows.map(([id, name, price, stock]) => ['hset', `product:${id}`, { name, price, stock }]);
  if (cached) await world.redis.pipeline(hashes).exec();
}

/** A query's rows, each as its values joined by `|`. */
export const rowsOf = async (world, statement: string) =>
  (await world.query(statement)).map((row) => Object.values(row).map(String).join('|'));

const onlyName = (workspace) => Object.keys(workspace.settings.mappings)[0];

/** Compares a mapping: `drift` is `{ "key member": "status columns" }`, for all that is not equal. */
export async function compare(workspace, { name = onlyName(workspace), settleMs = 0 } = {}) {
  const bound = await bindMapping(workspace, name);
  const result = { drift: {}, findings: [], equal: 0, skipped: 0, notCompared: [] };
  const notCompared = new NotCompared();
  for await (const { comparisons } of findDrift(bound, { settleMs })) {
    for (const comparison of comparisons) {
      const { status } = comparison;
      notCompared.add(comparison);
      if (status === 'equal' || status === 'skipped') result[status]++;
      else if (status !== 'absent') result.findings.push(findingOf(bound, comparison, status));
    }
  }
  result.notCompared = notCompared.paths;
  for (const { label, memberLabel, status, fields } of result.findings) {
    const columns = fields.map((field) => field.column).sort();
    result.drift[[label, memberLabel].join(' ').trimEnd()] = `${status} ${columns}`.trim();
  }
  return result;
}

async function finished(planning) {
  for (;;) {
    const step = await planning.next();
    if (step.done) return step.value;
  }
}

export const reconciling = async (workspace, { name = onlyName(workspace), ...options } = {}) =>
  finished(planReconcile(workspace, await bindMapping(workspace, name), { settleMs: 0, ...options }));

export const copying = async (workspace, to, name = onlyName(workspace)) =>
  finished(planCopy(workspace, await bindMapping(workspace, name), to));

export const undoing = (workspace, run) => finished(planUndo(workspace, run));

/** Applies a plan; `reasons` says why each record that was left was left. */
export async function applied(planning, options?) {
  const plan = await planning;
  const outcome = await applyPlan(plan, options);
  const problems = [...plan.problems.batches()].flat();
  return { ...outcome, reasons: Object.fromEntries(problems.map(({ key, reason }) => [key, reason])) };
}
