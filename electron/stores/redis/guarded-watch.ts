import type { Redis } from 'ioredis';
import type { Bytes } from '../../../shared/bytes.ts';
import { KeyrowError, messageOf } from '../../../shared/errors.ts';
import { firstItems } from '../../../shared/pairs.ts';
import { expireField, readFieldExpiries } from './field-expiries.ts';
import { type GuardedChange, holds } from './guarded-change.ts';
import type { GuardedResult } from './guarded-write.ts';
import { spelledOut } from './signed-removals.ts';
import type { Command, RedisNode, RedisStore, Reply } from './store.ts';

export const send = (connection: Redis, [name, ...args]: Command) =>
  connection.callBuffer(name, ...args.map((argument) => Buffer.from(String(argument), 'latin1')));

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
  connection: Redis,
  change: GuardedChange,
  asking: boolean,
): Promise<GuardedResult> {
  const preface: Command[] = asking ? [['ASKING']] : [];
  const watch: Command = ['WATCH', change.key, ...(change.otherKeys ?? [])];
  await Promise.all([...preface, watch].map((command) => send(connection, command)));
  const replies = await redis.batch<Reply>(change.checks.map((check) => check.read));
  if (!change.checks.every((check, index) => holds(check, replies[index] ?? null))) {
    await send(connection, ['UNWATCH']);
    return 'changed';
  }
  const expiries = await Promise.all([
    ...change.writes.map((write) => fieldExpiries(redis, write)),
    newKeyExpiry(redis, change),
  ]);
  const writes = await Promise.all(change.writes.map((write) => spelledOut(redis, write)));
  const transaction: Command[] = [...preface, ['MULTI'], ...writes.flat(), ...expiries.flat(), ['EXEC']];
  const outcomes = await Promise.allSettled(transaction.map((command) => send(connection, command)));
  const rejected = outcomes.find((outcome) => outcome.status === 'rejected');
  if (rejected) throw rejected.reason;
  const executed = outcomes.findLast((outcome) => outcome.status === 'fulfilled')?.value;
  if (!Array.isArray(executed)) return 'changed';
  const failure = executed.find((reply) => reply instanceof Error);
  if (failure) throw failure;
  return 'made';
}

const REDIRECTION = /^(MOVED|ASK) \d+ (.*)/;
const MOST_REDIRECTIONS = 5;

/** Guarded writes for servers that forbid Lua: `WATCH`, on connections that never reconnect and so never lose it. */
export async function writeWatching(redis: RedisStore, changes: GuardedChange[]): Promise<GuardedResult[]> {
  const connections = new Map<string, Redis>();

  /** A node that redirects has run none of the change, so it can start again on the node that is named. */
  async function writeOn(node: RedisNode, change: GuardedChange, asking = false, hops = 0): Promise<GuardedResult> {
    const connection = connections.get(node.address) ?? (await node.connect());
    connections.set(node.address, connection);
    try {
      return await writeOne(redis, connection, change, asking);
    } catch (cause) {
      if (cause instanceof KeyrowError) throw cause;
      if (connection.status !== 'ready') {
        throw new KeyrowError('connection', `Lost the connection to Redis at ${node.address}.`, { cause });
      }
      const [, kind, named] = REDIRECTION.exec(messageOf(cause)) ?? [];
      const next = named && (await redis.masters()).find(({ address }) => address === named);
      if (next && hops < MOST_REDIRECTIONS) return writeOn(next, change, kind === 'ASK', hops + 1);
      return new KeyrowError('server', `Redis refused: ${messageOf(cause)}`, { cause });
    }
  }

  const results: GuardedResult[] = [];
  try {
    for (const change of changes) results.push(await writeOn(await redis.masterOf(change.key), change));
    return results;
  } finally {
    for (const connection of connections.values()) connection.disconnect();
  }
}
