import type { Bytes } from '../../../shared/bytes.ts';
import type { KeyrowError } from '../../../shared/errors.ts';
import { pairsOf } from '../../../shared/pairs.ts';
import type { Command, RedisStore, Reply } from '../../stores/redis/store.ts';

export type Pair = [Bytes, Bytes];

/** The named values of a reply such as `XINFO`'s, leaving out nested ones. */
export function propertiesOf(reply: Reply[]): Partial<Record<string, Bytes>> {
  return Object.fromEntries(pairsOf(reply).filter(([, value]) => typeof value === 'string'));
}

export function orThrow<R>(reply: R | KeyrowError | undefined): R {
  if (reply instanceof Error) throw reply;
  return reply as R;
}

/** A figure that may be unknown: the key has none (a negative reply), or the account may not ask. */
export const figureOf = (reply: Reply | KeyrowError | undefined): number | undefined =>
  typeof reply === 'string' && Number(reply) >= 0 ? Number(reply) : undefined;

/** Sends the commands of all items in one batch, and gives each item its own replies. */
export async function askEach<Item>(redis: RedisStore, items: readonly Item[], commandsOf: (item: Item) => Command[]) {
  const commands = items.map(commandsOf);
  const replies = await redis.batch(commands.flat());
  let end = 0;
  return items.map((item, at) => {
    const start = end;
    end += commands[at]?.length ?? 0;
    return { item, replies: replies.slice(start, end) };
  });
}
