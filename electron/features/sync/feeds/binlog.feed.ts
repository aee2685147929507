import { checkBinlog } from '../../../pipeline/changes/binlog/checks.ts';
import { whyUnusable } from '../../../pipeline/changes/binlog/position.ts';
import { FollowedMapping } from '../../../pipeline/changes/followed-mapping.ts';
import type { LogPosition } from '../../../pipeline/changes/log.ts';
import { logEnd } from '../../../stores/sql/mysql/binlog.ts';
import type { Feed } from '../feed.ts';
import { followLog, otherLog } from './follow-log.ts';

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
