import type { ActivityGap, ChannelMessage, Frame } from '../../../shared/activity.ts';
import type { Channel } from '../../../shared/api/activity.ts';
import { type Bytes, showBytes, startOf, utf8 } from '../../../shared/bytes.ts';
import { wordingOf } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { preciseNow } from '../../pipeline/changes/precise-now.ts';
import { failureOn, ReplyError } from '../../stores/redis/failures.ts';
import type { Session } from '../../stores/redis/session.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import { Tail } from './tail.ts';

const KEPT_MESSAGES = 2000;
const SHOWN_BYTES = 4000;
const RETRY_MS = 1000;
const COMMANDS = { channel: 'SUBSCRIBE', pattern: 'PSUBSCRIBE', shard: 'SSUBSCRIBE' } as const;

const excerpt = (payload: Buffer): string =>
  showBytes(startOf(payload.toString('latin1', 0, SHOWN_BYTES + 1) as Bytes, SHOWN_BYTES));

async function listen(redis: RedisStore, { channel, kind }: Channel, tail: Tail<ChannelMessage>): Promise<Session> {
  const node = await redis.masterOf(utf8(channel));
  const session = await node.session();
  const add = (from: Buffer, payload: Buffer) =>
    tail.add({ at: preciseNow(), channel: excerpt(from), text: excerpt(payload), bytes: payload.length });
  try {
    await session.subscribe(COMMANDS[kind], utf8(channel), add);
    return session;
  } catch (error) {
    session.close();
    throw error instanceof ReplyError ? failureOn(node, COMMANDS[kind], error) : error;
  }
}

/** Follows a channel until `signal` aborts. Redis keeps no message, so a lost connection is shown as a gap. */
export async function* subscribe(
  redis: RedisStore,
  channel: Channel,
  signal?: AbortSignal,
): AsyncGenerator<Frame<ChannelMessage>> {
  const tail = new Tail<ChannelMessage>(KEPT_MESSAGES);
  let session = await listen(redis, channel, tail);
  let heardAt = preciseNow();
  let triedAt = 0;
  try {
    for await (const frame of tail.follow(() => true, signal)) {
      yield frame;
      if (session.isOpen) heardAt = preciseNow();
      else if (Date.now() - triedAt > RETRY_MS) {
        triedAt = Date.now();
        const gap: ActivityGap = { source: 'message', from: heardAt, reason: msg('tools.subscriptionWasCut') };
        try {
          session = await listen(redis, channel, tail);
          heardAt = preciseNow();
          tail.gap({ ...gap, to: heardAt });
        } catch (error) {
          tail.gap({ ...gap, reason: wordingOf(error) });
        }
      }
    }
  } finally {
    session.close();
  }
}

/** Channels that have a subscriber now, on any master. */
export async function activeChannels(redis: RedisStore): Promise<string[]> {
  const lists = await Promise.all((await redis.masters()).map((node) => node.call<Bytes[]>('PUBSUB', 'CHANNELS')));
  return [...new Set(lists.flat())].slice(0, 1000).map(showBytes).sort();
}

export async function publish(redis: RedisStore, channel: string, text: string, shard: boolean): Promise<number> {
  const node = await redis.masterOf(utf8(channel));
  return Number(await node.call(shard ? 'SPUBLISH' : 'PUBLISH', utf8(channel), utf8(text)));
}
