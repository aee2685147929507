import type { Bytes } from '../../../shared/bytes.ts';
import { KeyrowError, messageOf } from '../../../shared/errors.ts';
import { send } from './guarded-watch.ts';
import type { Command, RedisStore, Reply } from './store.ts';

function replyOf(raw: unknown): Reply {
  if (Array.isArray(raw)) return raw.map(replyOf);
  if (raw === null || raw instanceof Error) return null;
  return (Buffer.isBuffer(raw) ? raw.toString('latin1') : String(raw)) as Bytes;
}

/** Runs commands on one key between `MULTI` and `EXEC`. One that fails as it runs gives null, and does not stop the rest. */
export async function transact(redis: RedisStore, key: Bytes, commands: Command[]): Promise<Reply[]> {
  const node = await redis.masterOf(key);
  const connection = await node.connect();
  try {
    // On its own, since without it the commands would run one by one.
    await send(connection, ['MULTI']);
    await Promise.all(commands.map((command) => send(connection, command)));
    return replyOf(await send(connection, ['EXEC'])) as Reply[];
  } catch (cause) {
    if (connection.status === 'ready') throw new KeyrowError('server', `Redis refused: ${messageOf(cause)}`, { cause });
    throw new KeyrowError('connection', `Lost the connection to Redis at ${node.address}.`, { cause });
  } finally {
    connection.disconnect();
  }
}
