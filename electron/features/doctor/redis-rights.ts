import { type Bytes, escapeBytes, utf8 } from '../../../shared/bytes.ts';
import { hasCode, wordingOf } from '../../../shared/errors.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { encodeName } from '../../model/mapping/name-encoding.ts';
import { packItems } from '../../model/mapping/shapes/collection.ts';
import { layoutNamed } from '../../stores/redis/layouts/index.ts';
import { emptyScript, shareSlot } from '../../stores/redis/sharding.ts';
import type { Command, RedisStore } from '../../stores/redis/store.ts';
import { failed, type Outcome, passed, warning } from './check.ts';

const SOME = utf8('1');

/** A name that the mapping's rights must cover. It need not exist. */
function exampleOf({ identity, settings }: Mapping, id = SOME): Required<RecordRef> {
  const name = identity.key.texts.join(id) as Bytes;
  return {
    key: encodeName(name, { chain: settings.encoding?.key ?? identity.encodings.key.chain }) ?? name,
    member: SOME,
  };
}

type Refusal = { command: string; message: Message };

const isAboutKeys = ({ message }: Refusal) => /NOPERM.*\bkeys?\b(?!.*command)/.test(String(message));

/** Explains refusals, with the `ACL` rule that lifts them. */
async function refused(redis: RedisStore, mapping: Mapping, refusals: Refusal[]): Promise<Outcome> {
  const other = refusals.find(({ message }) => !String(message).includes('NOPERM'));
  if (other) return failed(other.message);
  const commands = [...new Set(refusals.filter((each) => !isAboutKeys(each)).map(({ command }) => command))];
  const glob = mapping.settings.encoding?.key ? utf8('*') : mapping.identity.glob;
  const pattern = /^[\w:*{}./-]+$/.test(glob) ? `~${glob}` : `"~${escapeBytes(glob)}"`;
  const rules = [...commands.map((name) => `+${name.toLowerCase()}`), ...(refusals.some(isAboutKeys) ? [pattern] : [])];
  const [user] = await redis.batch<Bytes>([['ACL', 'WHOAMI']]);
  const detail =
    commands.length > 0
      ? msg('doctor.redisUserMayNotRun', { commands: commands.join(', ') })
      : msg('doctor.keysForbidden');
  return failed(detail, `ACL SETUSER ${typeof user === 'string' ? user : '<user>'} ${rules.join(' ')}`);
}

export async function checkRedisReads(redis: RedisStore, mapping: Mapping): Promise<Outcome> {
  const layout = layoutNamed(mapping.settings.layout);
  const { key, member } = exampleOf(mapping);
  const reads: Command[] = [
    mapping.identity.onlyKey === undefined ? ['SCAN', 0, 'COUNT', 1] : ['EXISTS', key],
    ['TYPE', key],
    ['PTTL', key],
    ...(layout.memberScan ? [[layout.memberScan, key, 0, 'COUNT', 1] as const] : []),
    ...(layout.keyType === 'hash' && !layout.memberScan
      ? [['HGETALL', key] as const]
      : layout.checks({ key, member }, null).map(({ read }) => read)),
  ];
  const replies = await redis.batch(reads);
  const refusals = reads.flatMap(([command], at) => {
    const reply = replies[at];
    return hasCode(reply, 'denied') ? [{ command, message: reply.wording }] : [];
  });
  return refusals.length > 0 ? refused(redis, mapping, refusals) : passed();
}

/**
 * Redis judges a command's rights when it is queued in a transaction, and the connection is dropped before any `EXEC`.
 * Undefined if transactions are forbidden.
 */
async function refusalsOnQueueing(redis: RedisStore, key: Bytes, commands: Command[]): Promise<Refusal[] | undefined> {
  const session = await (await redis.masterOf(key)).session();
  const refusalOf = ([command, ...rest]: Command): Promise<Refusal[]> =>
    session.call(command, ...rest).then(
      () => [],
      (error) => [{ command, message: wordingOf(error) }],
    );
  try {
    if ((await refusalOf(['MULTI'])).length > 0) return undefined;
    // Nothing that writes is sent until the server has shown that it queues.
    const queued = await session.call('PTTL', key).catch(() => undefined);
    return queued === 'QUEUED' ? (await Promise.all(commands.map(refusalOf))).flat() : undefined;
  } finally {
    session.close();
  }
}

/** Whether a transaction can be guarded, shown by an empty one. */
async function mayWatch(redis: RedisStore, key: Bytes): Promise<boolean> {
  const session = await (await redis.masterOf(key)).session();
  const steps = [session.call('WATCH', key), session.call('MULTI'), session.call('EXEC')];
  const outcomes = await Promise.allSettled(steps);
  session.close();
  return outcomes.every(({ status }) => status === 'fulfilled');
}

const NO_LUA: Refusal = { command: 'EVAL', message: 'NOPERM' };
const ASK_ACL = utf8('return redis.acl_check_cmd(unpack(ARGV)) and 1 or 0');

/** Redis 7 tells a script what its user may run. Undefined if it does not. */
async function refusalsByScript(redis: RedisStore, key: Bytes, commands: Command[]): Promise<Refusal[] | undefined> {
  const replies = await redis.batch<Bytes>(commands.map((command) => ['EVAL', ASK_ACL, 1, key, ...command]));
  if (replies.some((reply) => reply instanceof Error)) return undefined;
  return commands.filter((_, at) => replies[at] === '0').map(([command]) => ({ command, message: 'NOPERM' }));
}

/** Whether a guarded write could be made, without making one. */
export async function checkRedisWrites(redis: RedisStore, mapping: Mapping): Promise<Outcome> {
  const layout = layoutNamed(mapping.settings.layout);
  const ref = exampleOf(mapping);
  const isHash = layout.keyType === 'hash' && !layout.memberScan;
  const value = layout.keyType === 'list' || layout.keyType === 'set' ? packItems([SOME]) : SOME;
  const [before, after] = isHash
    ? [
        [SOME, SOME],
        [utf8('2'), SOME],
      ]
    : [value, value];
  const commands: Command[] = [
    ...layout.checks(ref, before).map(({ read }) => read),
    ...layout.writes(ref, before, after),
    ...layout.writes(ref, before, null),
    ['PEXPIRE', ref.key, 1],
  ];
  const [script] = await redis.batch([emptyScript([ref.key])]);
  if (script instanceof Error && script.code !== 'denied') throw script;
  const hasLua = !(script instanceof Error) || isAboutKeys({ command: 'EVAL', message: script.message });
  const refusals = hasLua
    ? ((await refusalsOnQueueing(redis, ref.key, commands)) ?? (await refusalsByScript(redis, ref.key, commands)))
    : ((await mayWatch(redis, ref.key)) && (await refusalsOnQueueing(redis, ref.key, commands))) || [NO_LUA];
  if (!refusals) return warning(msg('doctor.writeRightsUnknown'));
  if (refusals.length > 0) return refused(redis, mapping, refusals);
  const keys = Array.from({ length: 16 }, (_, id) => exampleOf(mapping, utf8(`${id}`)).key);
  if (hasLua && !redis.isCluster && !(await shareSlot(redis, keys))) return passed(msg('doctor.redisSharded'));
  return passed(hasLua ? undefined : msg('doctor.luaForbidden'));
}
