import type { Check } from '../../../../shared/engines.ts';
import type { RecordRef } from '../../../../shared/findings.ts';
import { capitalized, type Message, msg } from '../../../../shared/messages/message.ts';
import { type FeedName, LOG_FEEDS } from '../../../../shared/settings/feed.ts';
import type { FollowedMapping } from '../../../pipeline/changes/followed-mapping.ts';
import type { LogSource } from '../../../pipeline/changes/log.ts';
import { comparePositions, type LogPosition, PositionLost } from '../../../pipeline/changes/log.ts';
import type { Database } from '../../../stores/sql/database.ts';
import { COMMIT_GRACE_MS } from '../../../stores/sql/hidden-commits.ts';
import type { FeedRun } from '../feed.ts';
import { pause } from '../waiting.ts';
import { ChangeReporter } from './change-reporter.ts';
import { PreparedTransactions, XA_COMMITTED } from './xa.ts';

type LogFeedRun = Omit<FeedRun<FeedName, LogPosition>, 'settings'>;

interface Start {
  source: LogSource;
  end: LogPosition;
  from: LogPosition | undefined;
  resumed: boolean;
  /** Everything before `position` has been reported. */
  onReached?(position: LogPosition): void;
}

/** The failed check, if the feed is the other database's. */
export function otherLog(name: FeedName, sql: Database): Check[] | undefined {
  const [feed, { product }] = [LOG_FEEDS[sql.target().dialect], sql];
  if (feed === name) return undefined;
  return [
    { title: msg('wal.wrongFeed', { product }), status: 'failed', detail: msg('wal.useFeed', { feed, product }) },
  ];
}

/** The server cannot be asked whether the commit of an XA transaction shows yet. */
async function reportTwice({ sink, signal }: LogFeedRun, refs: RecordRef[]): Promise<void> {
  const changes = refs.map((ref) => ({ ref }));
  sink.changed(changes);
  await pause(COMMIT_GRACE_MS, signal);
  sink.changed(changes);
}

/** Reports the log from `from` on. Resolves when the run ends, or with the reason why it must start afresh. */
function report(run: LogFeedRun, table: FollowedMapping, { source, end, from, resumed, onReached }: Start) {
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
    const stop = source.listen(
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
            onReached?.(position);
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

export async function followLog(run: LogFeedRun, table: FollowedMapping, start: Start): Promise<void> {
  if (run.signal.aborted) return;
  const reason = await report(run, table, start);
  if (reason) run.sink.reshaped(capitalized(reason));
}
