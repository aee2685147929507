import type { Check } from '../../../shared/engines.ts';
import { msg } from '../../../shared/messages/message.ts';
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
  if (needed) return failed(msg('doctor.accountMayNotWrite'), all);
  return all ? warning(msg('doctor.accountMayNotDelete'), all) : passed();
}

async function checkEviction({ redis }: BoundMapping): Promise<Outcome> {
  const risk = await evictionRisk(redis);
  if (!risk) return passed();
  return warning(msg('doctor.underMemoryPressureDrops', { risk }), 'CONFIG SET maxmemory-policy noeviction');
}

/** What repairing needs, and the server settings that bear on it. */
export async function checkRepairing(workspace: Workspace, bound: BoundMapping): Promise<Check[]> {
  const { mapping, redis, table, onReplica } = bound;
  const { truth, sync } = mapping.settings;
  const title = msg('doctor.driftCanBeRepaired');
  if (!truth) {
    return [
      {
        title,
        ...warning(msg('doctor.namesNoTruth'), 'truth: sql'),
      },
    ];
  }
  const to = truth === 'sql' ? 'redis' : 'sql';
  const checks = [
    await check(title, async () => {
      if ((to === 'redis' ? redis : table.sql).readOnly)
        return warning(msg('doctor.sideRepairedReadOnlyWorkspace'), 'readOnly: false');
      await assertWritable(workspace, bound, to);
      return to === 'redis' ? checkRedisWrites(redis, mapping) : checkRowWrites(bound);
    }),
  ];
  // An engine reports this itself.
  if (onReplica && !sync) {
    const detail = msg('doctor.sqlServerReplica');
    checks.push({ title: msg('doctor.isPrimary'), ...warning(detail) });
  }
  if (truth === 'redis') checks.push(await check(msg('doctor.redisNotKnownEvictKeys'), () => checkEviction(bound)));
  return checks;
}
