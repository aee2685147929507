import { type Bytes, showBytes } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { FollowedMapping } from '../../../pipeline/changes/followed-mapping.ts';
import type { Fetched } from '../../../pipeline/changes/kafka/group-reader.ts';
import { UnreadableMessage } from '../../../pipeline/changes/kafka/message-row.ts';
import { readMessage } from '../../../pipeline/changes/kafka/messages.ts';
import { preciseNow } from '../../../pipeline/changes/precise-now.ts';
import { changesIn } from '../../../pipeline/changes/seen-change.ts';
import type { FeedRun } from '../feed.ts';
import type { ChangeReporter } from './change-reporter.ts';

const EXCERPT_LENGTH = 300;

/** Reports what messages say of the mapping's tables. Returns whether one may have changed a definition. */
export function reportMessages(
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
        reason: msg('sync.messageCannotRead', { message: error.wording }),
        excerpt: showBytes((value?.toString('latin1') ?? '') as Bytes).slice(0, EXCERPT_LENGTH),
      });
      reporter.passes.request(msg('sync.messageCouldNotRead'));
    }
  }
  return redefined;
}
