import { itemAt } from '../../../shared/batches.ts';
import { type Bytes, showBytes } from '../../../shared/bytes.ts';
import { hasCode, KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { ScriptCall, type ScriptReply } from './guard-script.ts';
import type { GuardedChange } from './guarded-change.ts';
import { writeWatching } from './guarded-watch.ts';
import { isCrossSlot } from './sharding.ts';
import type { RedisStore } from './store.ts';

export type GuardedResult = 'made' | 'changed' | 'expired' | KeyrowError;

/** Keeps one script call to a millisecond or two of the server's time. */
const CHANGES_PER_CALL = 125;
const BYTES_PER_CALL = 100_000;

const areOnOneKey = (a: GuardedChange, b: GuardedChange) => a.key === b.key && !a.otherKeys && !b.otherKeys;

/** With `isSharded`, a call names the keys of one change only. */
function inCalls(changes: GuardedChange[], isSharded: boolean): ScriptCall[] {
  const calls: ScriptCall[] = [];
  let call: ScriptCall | undefined;
  for (const change of changes) {
    const isApart = isSharded && call && !areOnOneKey(itemAt(call.changes, 0), change);
    if (!call || isApart || call.changes.length >= CHANGES_PER_CALL || call.bytes >= BYTES_PER_CALL) {
      call = new ScriptCall();
      calls.push(call);
    }
    call.add(change);
  }
  return calls;
}

const resultOf = (problem: Bytes): GuardedResult =>
  problem === 'changed'
    ? 'changed'
    : new KeyrowError('server', msg('redis.redisRefused', { message: showBytes(problem) }));

/** Stores that pass for one server, but have refused a script whose keys lie on several shards. */
const sharded = new WeakSet<RedisStore>();

/** Stores whose user may run a script, but not name it by its digest. */
const withoutDigests = new WeakSet<RedisStore>();
const FEWEST_BY_DIGEST = 20;

const isUnknownScript = (reply: unknown) => reply instanceof Error && reply.message.startsWith('NOSCRIPT');

/**
 * The script is far longer than a change, so among many calls it is named by its digest. A call that is turned away for
 * that has run nothing, and is sent again with the script.
 */
async function send(redis: RedisStore, calls: ScriptCall[]): Promise<(ScriptReply | KeyrowError)[]> {
  const inFull = (some: ScriptCall[]) => redis.batch<ScriptReply>(some.map((call) => call.command('EVAL')));
  if (calls.length < FEWEST_BY_DIGEST || withoutDigests.has(redis)) return inFull(calls);
  const replies = await redis.batch<ScriptReply>(calls.map((call) => call.command('EVALSHA')));
  const refused = [...calls.keys()].filter((at) => isUnknownScript(replies[at]) || hasCode(replies[at], 'denied'));
  if (replies.every((reply) => hasCode(reply, 'denied'))) withoutDigests.add(redis);
  const again = refused.length > 0 ? await inFull(refused.map((at) => itemAt(calls, at))) : [];
  for (const [index, at] of refused.entries()) replies[at] = itemAt(again, index);
  return replies;
}

async function writeAll(redis: RedisStore, changes: GuardedChange[]): Promise<GuardedResult[]> {
  const isSharded = redis.isCluster || sharded.has(redis);
  const calls = inCalls(changes, isSharded);
  const replies = await send(redis, calls);
  // A call that was refused for either reason has run none of its changes.
  const isForbidden = (index: number) => hasCode(replies[index], 'denied');
  const spansShards = (index: number) =>
    !isSharded && isCrossSlot(replies[index]) && itemAt(calls, index).changes.length > 1;
  const changesWhere = (holds: (index: number) => boolean) =>
    calls.filter((_, index) => holds(index)).flatMap((call) => call.changes);
  const withoutLua = await writeWatching(redis, changesWhere(isForbidden));
  const spanning = changesWhere(spansShards);
  if (spanning.length > 0) sharded.add(redis);
  const oneByOne = spanning.length > 0 ? await writeAll(redis, spanning) : [];
  const results: GuardedResult[] = [];
  for (const [index, { changes }] of calls.entries()) {
    const reply = itemAt(replies, index);
    const start = results.length;
    if (isForbidden(index)) results.push(...withoutLua.splice(0, changes.length));
    else if (spansShards(index)) results.push(...oneByOne.splice(0, changes.length));
    else for (const _ of changes) results.push(reply instanceof Error ? reply : 'made');
    if (Array.isArray(reply)) for (const [at, problem] of reply) results[start + Number(at)] = resultOf(problem);
  }
  return results;
}

/** Makes each change or says why not, in order. If the connection is lost it rejects, and any of them may be made. */
export async function writeGuarded(redis: RedisStore, changes: GuardedChange[]): Promise<GuardedResult[]> {
  const now = Date.now();
  const isDue = ({ expiresAt }: GuardedChange) => expiresAt === undefined || expiresAt > now;
  const withExpiry = (change: GuardedChange): GuardedChange =>
    change.expiresAt === undefined
      ? change
      : { ...change, writes: [...change.writes, ['PEXPIRE', change.key, Math.ceil(change.expiresAt - now)]] };

  const results = await writeAll(redis, changes.filter(isDue).map(withExpiry));
  let next = 0;
  return changes.map((change) => (isDue(change) ? itemAt(results, next++) : 'expired'));
}
