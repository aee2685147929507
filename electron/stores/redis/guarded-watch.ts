import type { Bytes } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { firstItems } from '../../../shared/pairs.ts';
import { ReplyError } from './failures.ts';
import { expireField, readFieldExpiries } from './field-expiries.ts';
import { type GuardedChange, holds } from './guarded-change.ts';
import type { GuardedResult } from './guarded-write.ts';
import type { Session } from './session.ts';
import { spelledOut } from './signed-removals.ts';
import type { Command, RedisNode, RedisStore, Reply } from './store.ts';

/** The commands that give the fields of an `HSET` their expiries back. */
async function fieldExpiries(redis: RedisStore, [name, ...args]: Command): Promise<Command[]> {
  const [key, ...pairs] = args as Bytes[];
  if (name !== 'HSET' || key === undefined) return [];
  const [expiries = []] = await readFieldExpiries(redis, [{ key, fields: firstItems(pairs) }]);
  return expiries.map((expiry) => expireField(key, expiry));
}

async function newKeyExpiry(redis: RedisStore, { key, ttlMsIfNew }: GuardedChange): Promise<Command[]> {
  const isNew = ttlMsIfNew !== undefined && (await redis.call<Bytes>('EXISTS', key)) === '0';
  return isNew ? [['PEXPIRE', key, ttlMsIfNew]] : [];
}

/** `asking`: the key's slot is still on its way to this node. */
async function writeOne(
  redis: RedisStore,
  session: Session,
  change: GuardedChange,
  asking: boolean,
): Promise<GuardedResult> {
  const preface: Command[] = asking ? [['ASKING']] : [];
  const watch: Command = ['WATCH', change.key, ...(change.otherKeys ?? [])];
  await Promise.all([...preface, watch].map((command) => session.call(...command)));
  const replies = await redis.batch<Reply>(change.checks.map((check) => check.read));
  if (!change.checks.every((check, index) => holds(check, replies[index] ?? null))) {
    await session.call('UNWATCH');
    return 'changed';
  }
  const expiries = await Promise.all([
    ...change.writes.map((write) => fieldExpiries(redis, write)),
    newKeyExpiry(redis, change),
  ]);
  const writes = await Promise.all(change.writes.map((write) => spelledOut(redis, write)));
  const transaction: Command[] = [...preface, ['MULTI'], ...writes.flat(), ...expiries.flat(), ['EXEC']];
  const outcomes = await Promise.allSettled(transaction.map((command) => session.call(...command)));
  const rejected = outcomes.find((outcome) => outcome.status === 'rejected');
  if (rejected) throw rejected.reason;
  const executed = outcomes.findLast((outcome) => outcome.status === 'fulfilled')?.value;
  if (!Array.isArray(executed)) return 'changed';
  const failure = executed.find((reply) => reply instanceof Error);
  if (failure) throw failure;
  return 'made';
}

const MOST_REDIRECTS = 5;

/** Guarded writes for servers that forbid Lua: `WATCH`, on connections that never reconnect and so never lose it. */
export async function writeWatching(redis: RedisStore, changes: GuardedChange[]): Promise<GuardedResult[]> {
  const sessions = new Map<string, Session>();

  /** A node that redirects has run none of the change, so it can start again on the node that is named. */
  async function writeOn(node: RedisNode, change: GuardedChange, asking = false, hops = 0): Promise<GuardedResult> {
    const session = sessions.get(node.address) ?? (await node.session());
    sessions.set(node.address, session);
    try {
      return await writeOne(redis, session, change, asking);
    } catch (cause) {
      if (!(cause instanceof ReplyError)) throw cause;
      const next = redis.redirectOf(node, cause.message);
      if (next && hops < MOST_REDIRECTS) return writeOn(next.node, change, next.asking, hops + 1);
      return new KeyrowError('server', msg('redis.redisRefused', { message: cause.message }), { cause });
    }
  }

  const results: GuardedResult[] = [];
  try {
    for (const change of changes) results.push(await writeOn(await redis.masterOf(change.key), change));
    return results;
  } finally {
    for (const session of sessions.values()) session.close();
  }
}
