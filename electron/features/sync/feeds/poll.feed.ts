import { durationMs } from '../../../../shared/duration.ts';
import type { Check } from '../../../../shared/engines.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import { DEFAULT_FULL_PASS_EVERY, DEFAULT_OVERLAP, DEFAULT_POLL_EVERY } from '../../../../shared/settings/feed.ts';
import { findColumn } from '../../../model/mapping/columns.ts';
import { columnType } from '../../../model/mapping/types/index.ts';
import { kindOf } from '../../../model/mapping/types/kinds.ts';
import { checkConditions, requirement } from '../../../pipeline/changes/checks.ts';
import { GrowingColumn } from '../../../stores/sql/growing-column.ts';
import type { Feed, FeedContext, FeedRun } from '../feed.ts';
import { pause } from '../waiting.ts';
import { type CursorState, PollCursor } from './poll-cursor.ts';

interface Position extends CursorState {
  /** When the last full pass was asked for, in epoch seconds. */
  passAt: number;
  label: Message;
}

async function check({ bound, settings }: FeedContext<'poll'>): Promise<Check[]> {
  if (!bound.mapping.isSingleRow) {
    const detail = msg('sync.pollSeesOnlyRows');
    return [
      {
        title: msg('sync.pollingCannotFollowRecords'),
        status: 'failed',
        detail,
        fix: msg('sync.useBinlog'),
      },
    ];
  }
  const column = findColumn(bound.mapping.table, settings.column);
  const { name, declared } = column;
  const kind = kindOf(column);
  const usable = requirement(msg('sync.pollableColumn', { name }), /integer|date|timestamp/.test(kind), 'failed', {
    title: msg('sync.cannotBePolled', { name }),
    detail: msg('sync.chooseGrowingColumn', { declared }),
  });
  if (usable.status === 'failed') return [usable];
  const growing = new GrowingColumn(bound.table, column);
  return [
    usable,
    ...checkConditions(bound.mapping),
    requirement(msg('sync.isIndexed', { name }), await growing.isIndexed(), 'warning', {
      title: msg('sync.hasNoIndex', { name }),
      detail: msg('sync.pollNeedsIndex'),
      fix: growing.addIndexStatement,
    }),
    requirement(msg('sync.serverSetsEachChange', { name }), column.stampedOnUpdate, 'warning', {
      title: msg('sync.onlyApplicationSets', { name }),
      detail: msg('sync.pollMissesChanges'),
      fix: kind === 'datetime' || kind === 'timestamp' ? growing.stampOnUpdateStatement : undefined,
    }),
  ];
}

async function reportIds({ bound, sink }: FeedRun<'poll', Position>, pages: ReturnType<GrowingColumn['idsFrom']>) {
  for await (const ids of pages) {
    const refs = ids.flatMap((id) => bound.mapping.identity.refOf(id) ?? []);
    sink.changed(refs.map((ref) => ({ ref })));
    await sink.room();
  }
}

async function follow(run: FeedRun<'poll', Position>): Promise<void> {
  const { bound, settings, sink, signal } = run;
  const column = findColumn(bound.mapping.table, settings.column);
  const growing = new GrowingColumn(bound.table, column);
  const first = await growing.sight(signal);
  const saved = run.checkpoint?.position;
  const state = saved ?? { seen: first, earlier: first.highest };
  let passAt = saved?.passAt ?? first.at;
  const cursor = new PollCursor(column, bound.mapping.zone, durationMs(settings.overlap ?? DEFAULT_OVERLAP), state);
  sink.opened({ resumed: Boolean(saved) });

  let passing = false;
  for (let highWater = first; !signal.aborted; highWater = await growing.sight(signal)) {
    if (!passing && (highWater.at - passAt) * 1000 >= durationMs(settings.fullPassEvery ?? DEFAULT_FULL_PASS_EVERY)) {
      sink.missed(msg('sync.lookingForDeletedRows'));
      [passing, passAt] = [true, highWater.at];
      void sink.written().then(() => {
        passing = false;
      });
    }
    if (!cursor.isSettled(highWater)) {
      await reportIds(run, growing.idsFrom(cursor.from(highWater.at), signal));
      cursor.advance(highWater);
    }
    const { highest } = cursor.state.seen;
    const label =
      highest === null
        ? msg('sync.noRowsYet')
        : msg('sync.upTo', { column: columnType(column, bound.mapping.zone).show(highest) });
    sink.reached({ ...cursor.state, passAt, label });
    sink.caughtUp();
    await pause(durationMs(settings.every ?? DEFAULT_POLL_EVERY), signal);
  }
}

export default {
  name: 'poll',
  check,
  follow,
  describe: ({ label }) => label,
} satisfies Feed<'poll', Position>;
