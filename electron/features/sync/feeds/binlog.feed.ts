import { type Message, msg } from '../../../../shared/messages/message.ts';
import { checkBinlog } from '../../../pipeline/changes/binlog/checks.ts';
import { FollowedMapping } from '../../../pipeline/changes/followed-mapping.ts';
import type { LogPosition } from '../../../pipeline/changes/log.ts';
import type { Database } from '../../../stores/sql/database.ts';
import { logEnd, logFiles } from '../../../stores/sql/mysql/binlog.ts';
import type { Feed } from '../feed.ts';
import { followLog, otherLog } from './follow-log.ts';

/** Why reading cannot resume from a saved position, or undefined if it can as far as the list of files shows. */
async function whyUnusable(sql: Database, saved: LogPosition, end: LogPosition): Promise<Message | undefined> {
  if (saved.server !== end.server) return msg('changes.anotherSqlServerTookOver');
  const kept = (await logFiles(sql)).find(({ file }) => file === saved.file);
  if (!kept) return msg('changes.wasPurged', { file: saved.file });
  return kept.size < saved.offset ? msg('changes.logShortened', { file: saved.file }) : undefined;
}

export default {
  name: 'binlog',
  followsLog: true,
  check: async ({ bound }) => otherLog('binlog', bound.table.sql) ?? checkBinlog(bound.table.sql, bound.mapping),
  describe: ({ file, offset }) => `${file}:${offset}`,

  async follow(run) {
    const {
      mapping,
      table: { sql },
    } = run.bound;
    const end = await logEnd(sql);
    const table = await FollowedMapping.open(sql, mapping);
    const saved = run.checkpoint?.position;
    const unusable = saved && (await whyUnusable(sql, saved, end));
    if (unusable) run.workspace.host.log(`${mapping.name}: ${unusable}, so everything is compared again.`);
    const from = saved && !unusable ? saved : end;
    await followLog(run, table, { source: run.sources.log(), end, from, resumed: from === saved });
  },
} satisfies Feed<'binlog', LogPosition>;
