import { itemAt } from '../../shared/batches.ts';
import { type Bytes, showBytes, utf8 } from '../../shared/bytes.ts';
import { KeyrowError } from '../../shared/errors.ts';
import { type GuardedChange, sizeOf } from './guarded-change.ts';
import { writeWatching } from './guarded-watch.ts';
import type { Command, RedisStore } from './store.ts';

export type GuardedResult = 'made' | 'changed' | 'expired' | KeyrowError;

// A failed script is not rolled back, so rights are checked before a change's first write.
const SCRIPT = utf8(`
local function same(actual, expected, check)
  if actual == false then return expected == cjson.null end
  local a, b = check.numeric and tonumber(actual), check.numeric and tonumber(expected)
  if a and b then return a == b or math.abs(a - b) <= (check.within or 0) end
  if type(actual) == 'number' then return string.format('%.0f', actual) == expected end
  if type(actual) ~= 'table' then return actual == expected end
  if actual.ok or actual.err then return actual.ok == expected end
  if type(expected) ~= 'table' or #actual ~= #expected then return false end
  for i = 1, #actual do
    if not same(actual[i], expected[i], check) then return false end
  end
  return true
end
local function failure(reply) return type(reply) == 'table' and reply.err end
local fieldsExpire = true
local function write(command)
  if command[1] ~= 'HSET' or not fieldsExpire then return redis.pcall(unpack(command)) end
  local fields = {}
  for i = 3, #command, 2 do fields[#fields + 1] = command[i] end
  local times = redis.pcall('HPEXPIRETIME', command[2], 'FIELDS', #fields, unpack(fields))
  local reply = redis.pcall(unpack(command))
  if failure(times) then fieldsExpire = false return reply end
  for i, time in ipairs(times) do
    if time > 0 then redis.pcall('HPEXPIREAT', command[2], string.format('%.0f', time), 'FIELDS', 1, fields[i]) end
  end
  return reply
end
local function make(checks, writes)
  for _, check in ipairs(checks) do
    local actual = redis.pcall(unpack(check.read))
    if failure(actual) and not string.find(actual.err, 'WRONGTYPE') then return actual.err end
    if not same(actual, check.reply, check) then return 'changed' end
  end
  if redis.acl_check_cmd and #writes > 1 then
    for _, command in ipairs(writes) do
      local known, allowed = pcall(redis.acl_check_cmd, unpack(command))
      if not (known and allowed) then return 'NOPERM this user may not run ' .. command[1] end
    end
  end
  for _, command in ipairs(writes) do
    local problem = failure(write(command))
    if problem then return problem end
  end
  return 'made'
end
local results = {}
for i, change in ipairs(cjson.decode(ARGV[1])) do results[i] = make(change.checks, change.writes) end
return results`);

/** Keeps one script call to a millisecond or two of the server's time. */
const CHANGES_PER_CALL = 50;
const BYTES_PER_CALL = 200_000;

function inCalls(changes: GuardedChange[], most: number): GuardedChange[][] {
  const calls: GuardedChange[][] = [];
  let bytes = 0;
  for (const change of changes) {
    const last = calls.at(-1);
    const size = sizeOf(change);
    const fits = last && last.length < most && bytes + size <= BYTES_PER_CALL;
    if (fits) last.push(change);
    else calls.push([change]);
    bytes = fits ? bytes + size : size;
  }
  return calls;
}

function scriptCall(changes: GuardedChange[]): Command {
  const keys = changes.flatMap((change) => [change.key, ...(change.otherKeys ?? [])]);
  const steps = changes.map(({ checks, writes }) => ({
    checks,
    writes: writes.map((command) => command.map(String)),
  }));
  // JSON escapes only ASCII here, and cjson passes other bytes through, so every byte arrives as it is.
  return ['EVAL', SCRIPT, keys.length, ...keys, JSON.stringify(steps) as Bytes];
}

async function writeAll(redis: RedisStore, changes: GuardedChange[]): Promise<GuardedResult[]> {
  const groups = inCalls(changes, redis.isCluster ? 1 : CHANGES_PER_CALL);
  const replies = await redis.batch<Bytes[]>(groups.map(scriptCall));
  const results = groups.flatMap((group, index) => {
    const reply = itemAt(replies, index);
    return reply instanceof Error
      ? group.map(() => (reply.code === 'denied' ? undefined : reply))
      : reply.map(resultOf);
  });
  const forbidden = changes.filter((_, index) => results[index] === undefined);
  const withoutLua = (await writeWatching(redis, forbidden)).values();
  return results.map((result) => result ?? (withoutLua.next().value as GuardedResult));
}

function resultOf(reply: Bytes): GuardedResult {
  const text = showBytes(reply);
  return text === 'made' || text === 'changed' ? text : new KeyrowError('server', `Redis refused: ${text}`);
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
