import { listed, msg } from '../../../shared/messages/message.ts';
import { cascadesFrom, dependents } from '../../stores/sql/side-effects.ts';
import type { Plan } from './plan.ts';

/** Adds what a plan's row changes would set off, which undo cannot take back: triggers and cascades. */
export async function warnOfSideEffects(plan: Plan, signal?: AbortSignal): Promise<void> {
  const { table } = plan;
  const { counts, targets } = plan.summary;
  if (!table || !targets.some(({ side }) => side === 'sql')) return;

  const fired = (await table.sql.catalog.triggers(table.info.location))
    .filter(({ event }) => event in counts)
    .map(({ name }) => name);
  if (fired.length > 0) plan.warnings.push(msg('repair.triggersRun', { fired: fired.join(', ') }));

  const cascades = counts.delete ? await cascadesFrom(table) : [];
  const reached = new Set<string>();
  for (const changes of cascades.length > 0 ? plan.changes.batches() : []) {
    const ids = changes.flatMap(({ side, forward }) => (side === 'sql' && !forward.set ? [forward.id] : []));
    const found = await dependents(table, cascades, ids, (statement) => table.sql.rows(statement, signal));
    for (const other of found.values()) reached.add(other);
  }
  if (reached.size > 0)
    plan.needsForce.push(msg('repair.deleteWouldCascade', { reached: listed([...reached], 'and') }));
}
