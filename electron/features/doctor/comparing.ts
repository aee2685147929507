import type { Check } from '../../../shared/engines.ts';
import { wordingOf } from '../../../shared/errors.ts';

import { findMessage, msg } from '../../../shared/messages/message.ts';
import { sourceName } from '../../../shared/settings/mapping.ts';
import { relatedTableNames } from '../../../shared/settings/related.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { previewMapping } from '../../pipeline/compare/preview.ts';
import { splitTableName } from '../../stores/sql/catalog.ts';
import { type BoundMapping, bindMapping, compileMapping, requireSql, settingsOf } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { anyFailed, check, failed, type Outcome, passed, warning } from './check.ts';
import { checkRedisReads } from './redis-rights.ts';

/** A mapping that can be read may still be wrong, and then its first records show it. */
async function lookAtRecords(bound: BoundMapping, signal?: AbortSignal): Promise<Outcome> {
  const { records, skipped } = await previewMapping(bound, signal);
  const held = records.filter((record) => record.hasKey);
  const [first] = held;
  const suggest = 'keyrow suggest';
  if (!first) {
    const near = skipped[0] ? msg('doctor.closeButSpells', { skipped: skipped[0] }) : '';
    return warning(msg('doctor.shortSearchFoundNoKey', { key: bound.mapping.settings.key, near }), suggest);
  }
  if (held.every(({ status }) => status === 'unreadable')) {
    return warning(msg('doctor.firstRecordsUnreadable', { label: first.label, reason: first.reason }), suggest);
  }
  if (held.every(({ hasRow }) => !hasRow))
    return warning(msg('doctor.noneFirstRecords', { label: first.label }), suggest);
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
      if (!findMessage(wordingOf(error), 'sql.noTableAccountMayRead', 'sql.accountLacksRight')) throw error;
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
  if (bound) checks.push(await check(msg('doctor.recordsCanFoundDecoded'), () => lookAtRecords(bound, signal)));
  return { checks, bound };
}
