import type { Check } from '../../../shared/engines.ts';
import { wordingOf } from '../../../shared/errors.ts';
import { findMessage, msg } from '../../../shared/messages/message.ts';
import { sourceName } from '../../../shared/settings/mapping.ts';
import { relatedTableNames } from '../../../shared/settings/related.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { previewMapping } from '../../pipeline/compare/preview.ts';
import { assertWritable } from '../../pipeline/repair/rules.ts';
import { splitTableName } from '../../stores/sql/catalog.ts';
import { type BoundMapping, bindMapping, compileMapping, requireSql, settingsOf } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { evictionRisk } from '../sync/redis-mark.ts';
import { anyFailed, check, failed, type Outcome, passed, warning } from './check.ts';
import { checkRedisReads, checkRedisWrites } from './redis-rights.ts';

/** A mapping that can be read may still be wrong, and then its first records show it. */
async function lookAtRecords(bound: BoundMapping, signal?: AbortSignal): Promise<Outcome> {
  const { records, skipped } = await previewMapping(bound, signal);
  const held = records.filter((record) => record.hasKey);
  const [first] = held;
  const suggest = 'keyrow suggest';
  if (!first) {
    const near = skipped[0] ? msg('doctor.nearMiss', { skipped: skipped[0] }) : '';
    return warning(msg('doctor.noKeyFound', { key: bound.mapping.settings.key, near }), suggest);
  }
  if (held.every(({ status }) => status === 'unreadable')) {
    return warning(msg('doctor.firstRecordsUnreadable', { label: first.label, reason: first.reason }), suggest);
  }
  if (held.every(({ hasRow }) => !hasRow))
    return warning(msg('doctor.firstRecordsHaveNoRows', { label: first.label }), suggest);
  return passed();
}

/** What comparing needs. `bound` is there if nothing failed. */
export async function checkComparing(
  workspace: Workspace,
  name: string,
  signal?: AbortSignal,
): Promise<{ checks: Check[]; bound?: BoundMapping }> {
  const settings = settingsOf(workspace, name);
  const sql = requireSql(workspace);
  const found: { mapping?: Mapping; bound?: BoundMapping } = {};
  const tables = [...new Set([settings.table ?? [], relatedTableNames(settings)].flat())];
  const grantFor = (table: string) => sql.server.grantStatement(['SELECT'], splitTableName(table));
  /** A table that an account may not read is hidden, so a missing table may be a missing right. */
  const reading = async (read: () => Promise<unknown>): Promise<Outcome> => {
    try {
      await read();
      return passed();
    } catch (error) {
      if (!findMessage(wordingOf(error), 'sql.noReadableTable', 'sql.accountLacksRight')) throw error;
      return failed(wordingOf(error), (await Promise.all(tables.map(grantFor))).join('\n') || undefined);
    }
  };

  const fits = msg('doctor.mappingFits', { tables: tables.join(', ') || sourceName(settings) });
  const compiled = await check(fits, () =>
    reading(async () => (found.mapping = await compileMapping(sql, name, settings))),
  );
  const { mapping } = found;
  if (!mapping) return { checks: [compiled] };
  const redisReads = await check(msg('doctor.redisAllowsReadingKeys'), () => checkRedisReads(workspace.redis, mapping));
  if (anyFailed([redisReads])) return { checks: [redisReads] };
  const checks = [
    await check(fits, () => reading(async () => (found.bound = await bindMapping(workspace, name)))),
    redisReads,
  ];
  const { bound } = found;
  if (bound) checks.push(await check(msg('doctor.recordsReadable'), () => lookAtRecords(bound, signal)));
  return { checks, bound };
}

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
  return warning(msg('doctor.evictionRisk', { risk }), 'CONFIG SET maxmemory-policy noeviction');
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
        return warning(msg('doctor.targetReadOnly'), 'readOnly: false');
      await assertWritable(workspace, bound, to);
      return to === 'redis' ? checkRedisWrites(redis, mapping) : checkRowWrites(bound);
    }),
  ];
  // An engine reports this itself.
  if (onReplica && !sync) {
    const detail = msg('doctor.sqlServerReplica');
    checks.push({ title: msg('doctor.isPrimary'), ...warning(detail) });
  }
  if (truth === 'redis') checks.push(await check(msg('doctor.noEviction'), () => checkEviction(bound)));
  return checks;
}
