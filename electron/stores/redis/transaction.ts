import type { Bytes } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { ReplyError } from './failures.ts';
import type { Command, RedisStore, Reply } from './store.ts';

/** Runs commands on one key between `MULTI` and `EXEC`. One that fails as it runs gives null, and does not stop the rest. */
export async function transact(redis: RedisStore, key: Bytes, commands: Command[]): Promise<Reply[]> {
  const session = await (await redis.masterOf(key)).session();
  try {
    // On its own, since without it the commands would run one by one.
    await session.call('MULTI');
    await Promise.all(commands.map((command) => session.call(...command)));
    return (await session.call<Reply[]>('EXEC')).map((reply) => (reply instanceof ReplyError ? null : reply));
  } catch (cause) {
    throw cause instanceof ReplyError
      ? new KeyrowError('server', msg('redis.redisRefused', { message: cause.message }), { cause })
      : cause;
  } finally {
    session.close();
  }
}
