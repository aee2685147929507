import type { Check } from '../../../../shared/engines.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { FollowedMapping } from '../../../pipeline/changes/followed-mapping.ts';
import type { LogPosition } from '../../../pipeline/changes/log.ts';
import { checkWal } from '../../../pipeline/changes/wal/checks.ts';
import { WalSource } from '../../../pipeline/changes/wal/source.ts';
import { lsnText } from '../../../stores/sql/postgres/replication.ts';
import type { Feed, FeedContext } from '../feed.ts';
import { followLog, otherLog } from './follow-log.ts';

function checkSlot({ workspace, bound, settings: { slot } }: FeedContext<'wal'>): Check[] {
  return Object.entries(workspace.settings.mappings)
    .filter(([name, { sync }]) => name !== bound.mapping.name && slot && sync?.feed === 'wal' && sync.slot === slot)
    .map(([mapping]) => ({
      title: msg('wal.slotShared'),
      status: 'failed',
      detail: msg('wal.ownSlot', { mapping, slot }),
    }));
}

export default {
  name: 'wal',
  followsLog: 'visible',
  describe: ({ offset }) => lsnText(offset),

  async check(context) {
    const { mapping, table } = context.bound;
    return (
      otherLog('wal', table.sql) ?? [
        ...(await checkWal(table.sql, mapping, context.settings.slot)),
        ...checkSlot(context),
      ]
    );
  },

  async follow(run) {
    const { sql } = run.bound.table;
    const { slot } = run.settings;
    const lasting = slot === undefined ? undefined : new WalSource(sql, slot);
    const source = lasting ?? run.sources.log();
    const followed = await FollowedMapping.open(sql, run.bound.mapping);
    const from = (lasting && run.checkpoint?.position) || undefined;
    let isReleasing = false;
    const release = async (position: LogPosition) => {
      if (isReleasing) return;
      isReleasing = true;
      if (await run.sink.written()) lasting?.release(position);
      isReleasing = false;
    };
    const end = await source.end();
    try {
      await followLog(run, followed, { source, end, from, resumed: from !== undefined, onReached: lasting && release });
    } finally {
      await source.settled?.();
    }
  },
} satisfies Feed<'wal', LogPosition>;
