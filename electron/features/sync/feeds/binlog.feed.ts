import type { RecordRef } from '../../../../shared/findings.ts';
import { capitalized, type Message } from '../../../../shared/messages/message.ts';
import { checkBinlog } from '../../../pipeline/changes/binlog/checks.ts';
import {
  comparePositions,
  type LogPosition,
  PositionLost,
  whyUnusable,
} from '../../../pipeline/changes/binlog/position.ts';
import { FollowedMapping } from '../../../pipeline/changes/followed-mapping.ts';
import { COMMIT_GRACE_MS } from '../../../stores/sql/hidden-commits.ts';
import { logEnd } from '../../../stores/sql/mysql/binlog.ts';
import type { Feed, FeedRun } from '../feed.ts';
import { pause } from '../waiting.ts';
import { ChangeReporter } from './change-reporter.ts';
import { PreparedTransactions, XA_COMMITTED } from './xa.ts';

type BinlogFeedRun = FeedRun<'binlog', LogPosition>;

/** The server cannot be asked whether the commit of an XA transaction shows yet. */
async function reportTwice({ sink, signal }: BinlogFeedRun, refs: RecordRef[]): Promise<void> {
  const changes = refs.map((ref) => ({ ref }));
  sink.changed(changes);
  await pause(COMMIT_GRACE_MS, signal);
  sink.changed(changes);
}

/** Reports the log from `from` on. Resolves when the run ends, or with the reason why it must start afresh. */
function report(run: BinlogFeedRun, table: FollowedMapping, from: LogPosition, end: LogPosition, resumed: boolean) {
  const { sink, signal } = run;
  const reporter = new ChangeReporter(run);
  const prepared = new PreparedTransactions();
  let [opened, announced, truncated] = [false, false, false];

  return new Promise<Message | undefined>((resolve, reject) => {
    const startAfresh = (reason: Message) => {
      stop();
      // The next run would not know of the TRUNCATE, and would wait for a person before removing so many keys.
      if (truncated) reporter.progress(() => void sink.written().then(() => resolve(reason)));
      else resolve(reason);
    };
    const stop = run.sources.binlog().listen(
      {
        tables: table.tables,
        pressure: sink,
        event(event) {
          const consequence = table.effectOfEvent(event);
          reporter.report(consequence);
          if (consequence.truncated) truncated = true;
          const committed = prepared.hear(event, consequence);
          if (committed === 'unknown') reporter.passes.request(XA_COMMITTED);
          else if (committed?.length) void reportTwice(run, committed);
          if (consequence.reshaped) startAfresh(consequence.reshaped);
        },
        reached(position, lagMs) {
          prepared.endTransaction();
          if (!opened) sink.opened({ resumed });
          opened = true;
          sink.behind({ ms: lagMs });
          reporter.progress(() => {
            sink.reached(position);
            if (announced || comparePositions(position, end) < 0) return;
            announced = true;
            sink.caughtUp();
          });
        },
        failed: (error) =>
          error instanceof PositionLost && (opened || resumed) ? resolve(error.wording) : reject(error),
      },
      end,
      from,
    );
    signal.addEventListener('abort', () => {
      stop();
      resolve(undefined);
    });
  });
}

export default {
  name: 'binlog',
  followsLog: true,
  check: ({ bound }) => checkBinlog(bound.table.sql, bound.mapping),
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
    if (run.signal.aborted) return;

    const reason = await report(run, table, from, end, from === saved);
    if (reason) run.sink.reshaped(capitalized(reason));
  },
} satisfies Feed<'binlog', LogPosition>;
