import type { Check } from '../../../shared/engines.ts';
import { assertWritable } from '../../pipeline/repair/rules.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { evictionRisk } from '../sync/redis-mark.ts';
import { check, failed, type Outcome, passed, warning } from './check.ts';
import { checkRedisWrites } from './redis-rights.ts';

async function checkRowWrites({ table }: BoundMapping): Promise<Outcome> {
  const missing = async (deletes: boolean) =>
    (await table.sql.server.missingGrants(table.info, { deletes, state: false })).join('\n');
  const [needed, all] = [await missing(false), await missing(true)];
  if (needed) return failed('The MySQL account may not write these rows.', all);
  return all
    ? warning('The MySQL account may not delete rows, which removing one or undoing an insert needs.', all)
    : passed();
}

async function checkEviction({ redis }: BoundMapping): Promise<Outcome> {
  const risk = await evictionRisk(redis);
  if (!risk) return passed();
  return warning(
    `${risk} Under memory pressure it drops records that are not saved yet.`,
    'CONFIG SET maxmemory-policy noeviction',
  );
}

/** What repairing needs, and the server settings that bear on it. */
export async function checkRepairing(workspace: Workspace, bound: BoundMapping): Promise<Check[]> {
  const { mapping, redis, table, onReplica } = bound;
  const { truth, sync } = mapping.settings;
  const title = 'Drift can be repaired';
  if (!truth) {
    return [
      {
        title,
        ...warning(
          'It names no truth, so it is only compared. If Redis is written first, the truth is redis.',
          'truth: sql',
        ),
      },
    ];
  }
  const to = truth === 'sql' ? 'redis' : 'sql';
  const checks = [
    await check(title, async () => {
      if ((to === 'redis' ? redis : table.sql).readOnly)
        return warning('The side to be repaired is read-only in this workspace.', 'readOnly: false');
      await assertWritable(workspace, bound, to);
      return to === 'redis' ? checkRedisWrites(redis, mapping) : checkRowWrites(bound);
    }),
  ];
  // An engine reports this itself.
  if (onReplica && !sync) {
    const detail = 'The SQL server is a replica, which may lag, so nothing is rewritten. Connect to its primary.';
    checks.push({ title: 'MySQL is a primary', ...warning(detail) });
  }
  if (truth === 'redis') checks.push(await check('Redis is not known to evict these keys', () => checkEviction(bound)));
  return checks;
}
