import { type Bytes, showBytes } from '../../../../shared/bytes.ts';
import type { Check } from '../../../../shared/engines.ts';
import { joined, msg } from '../../../../shared/messages/message.ts';
import { checkCascades, checkRelated } from '../../../pipeline/changes/checks.ts';
import { FollowedMapping } from '../../../pipeline/changes/followed-mapping.ts';
import { kafkaClients, kafkaFailure } from '../../../pipeline/changes/kafka/clients.ts';
import type { Fetched } from '../../../pipeline/changes/kafka/group-reader.ts';
import { GroupReader } from '../../../pipeline/changes/kafka/group-reader.ts';
import { UnreadableMessage } from '../../../pipeline/changes/kafka/message-row.ts';
import { readMessage } from '../../../pipeline/changes/kafka/messages.ts';
import { preciseNow } from '../../../pipeline/changes/precise-now.ts';
import { changesIn } from '../../../pipeline/changes/seen-change.ts';
import type { Feed, FeedContext, FeedRun } from '../feed.ts';
import { ChangeReporter } from './change-reporter.ts';
import { Committer } from './kafka-commits.ts';
import { XA_COMMITTED, XaCommitCounter } from './xa.ts';

const EXCERPT_LENGTH = 300;

/** Reports what messages say of the mapping's tables. Returns whether one may have changed a definition. */
function reportMessages(
  { sources, settings, sink }: Pick<FeedRun<'kafka', never>, 'sources' | 'settings' | 'sink'>,
  table: FollowedMapping,
  reporter: ChangeReporter,
  messages: Fetched[],
): boolean {
  const at = preciseNow();
  let redefined = false;
  for (const { partition, offset, value } of messages) {
    try {
      const event = readMessage(value, at);
      if (!event) continue;
      const consequence = table.effectOfEvent(event);
      reporter.report({ ...consequence, missed: consequence.missed ?? consequence.reshaped });
      if (consequence.reshaped) redefined = true;
      for (const listener of sources.kafkaListeners) for (const change of changesIn(event, table)) listener(change);
    } catch (error) {
      if (!(error instanceof UnreadableMessage)) throw error;
      sink.park({
        label: msg('sync.partitionOffset', { topic: settings.topic, partition, offset: String(offset) }),
        reason: msg('sync.unreadableMessage', { message: error.wording }),
        excerpt: showBytes((value?.toString('latin1') ?? '') as Bytes).slice(0, EXCERPT_LENGTH),
      });
      reporter.passes.request(msg('sync.messageWasUnreadable'));
    }
  }
  return redefined;
}

/** For people only: the place to resume from is the group's committed offsets. */
type Position = [partition: number, offset: string][];

/** Members of one group split the messages between them, so mappings that name the same group each get their own. */
function groupOf({ workspace, bound, settings: { group }, engineId }: FeedRun<'kafka', Position>): string {
  if (group === undefined) return `keyrow-${engineId}`;
  const { name } = bound.mapping;
  const shared = Object.entries(workspace.settings.mappings).some(
    ([other, { sync }]) => other !== name && sync?.feed === 'kafka' && sync.group === group,
  );
  return shared ? `${group}-${name}` : group;
}

async function checkTopic({ workspace, settings }: FeedContext<'kafka'>): Promise<Check> {
  const { topic, group = 'keyrow' } = settings;
  const clients = await kafkaClients(workspace, settings, { group, purpose: 'check' });
  try {
    const count = (await clients.fetcher.listOffsets({ topics: [topic] })).get(topic)?.length;
    const detail = count === 1 ? msg('sync.onePartition') : msg('sync.severalPartitions', { count });
    return { title: msg('sync.topicReadable', { topic }), status: 'passed', detail };
  } catch (cause) {
    const error = kafkaFailure(cause, settings, group);
    if (error.code === 'connection') throw error;
    return { title: msg('sync.topicUnreadable', { topic }), status: 'failed', detail: error.wording };
  } finally {
    await clients.close();
  }
}

/** A topic does not say which tables it carries, but one that is named after a table is likely to carry only that. */
function checkRelatedTopics({ bound: { mapping, table }, settings: { topic } }: FeedContext<'kafka'>): Check[] {
  const others = mapping.relatedTables.map(({ name }) => name).filter((name) => name !== mapping.table.name);
  if (others.length === 0) return [];
  const isOfOneTable = ['.', '_'].some((mark) =>
    topic.endsWith(`${table.info.location.database}${mark}${table.info.location.table}`),
  );
  const detail = isOfOneTable
    ? msg('sync.topicNamedAfterTable', { topic, others: others.join(', ') })
    : msg('sync.cannotTellWhetherTopicCarries', { topic, others: others.join(', ') });
  return [
    {
      title: msg('sync.topicMustCarryRelated'),
      status: 'warning',
      detail: joined([detail, msg('sync.omittedChangeEvictsNothing')]),
      fix: msg('sync.sendAllTables'),
    },
  ];
}

async function consume(run: FeedRun<'kafka', Position>, reader: GroupReader, committer: Committer): Promise<void> {
  const { bound, sink, signal } = run;
  const followTable = () => FollowedMapping.open(bound.table.sql, bound.mapping);
  let table = await followTable();
  const reporter = new ChangeReporter(run);
  const { passes } = reporter;
  const xaCommits = new XaCommitCounter(bound.table.sql);
  await reader.join();

  for (let first = true; !signal.aborted; first = false) {
    const round = await reader.read();
    if (first) sink.opened({ resumed: Boolean(run.checkpoint) && !round.gap });
    else if (round.gap) passes.request(msg('sync.partitionStartedAtEnd'));
    if (await xaCommits.hasMoved()) passes.request(XA_COMMITTED);

    const redefined = reportMessages(run, table, reporter, round.messages);
    // The runner notices new columns by itself, but not new foreign keys.
    if (redefined) table = await followTable();

    const oldest = round.messages[0]?.sentAt;
    sink.behind({ count: round.lag, ms: round.lag > 0 && oldest ? Math.max(0, Date.now() - oldest) : 0 });
    reporter.progress(() => {
      if (committer.commitWhenWritten(round.offsets)) {
        sink.reached(Array.from(round.offsets, ([partition, offset]) => [partition, String(offset)]));
      }
      if (round.caughtUp) sink.caughtUp();
    });
    committer.throwIfFailed();
    await sink.room();
  }
}

export default {
  name: 'kafka',
  sharesWork: true,
  followsLog: true,

  check: async (context) => [
    await checkTopic(context),
    ...checkRelatedTopics(context),
    ...(await checkRelated(context.bound.table.sql, context.bound.mapping)),
    ...(await checkCascades(context.bound.table.sql, context.bound.mapping, msg('sync.topicMustCarryChangesToo'))),
  ],

  async follow(run) {
    const { settings } = run;
    const group = groupOf(run);
    const clients = await kafkaClients(run.workspace, settings, { group, purpose: `keyrow-${run.engineId}` });
    const reader = new GroupReader(clients, settings.topic);
    const committer = new Committer(run.sink, reader);
    try {
      await consume(run, reader, committer);
      await committer.idle;
    } catch (error) {
      if (!run.signal.aborted) throw kafkaFailure(error, settings, group);
    } finally {
      await clients.close();
    }
  },

  describe(offsets) {
    const places = offsets
      .toSorted(([a], [b]) => a - b)
      .map(([partition, offset]) => msg('sync.partitionAt', { partition, offset }));
    return places.length > 0 ? joined(places, ', ') : msg('sync.noPartition');
  },
} satisfies Feed<'kafka', Position>;
