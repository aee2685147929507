import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import type { GuardedChange } from './guarded-change.ts';
import { SIGNING_TTL_MS } from './signed-removals.ts';
import type { Command, Reply } from './store.ts';

// The changes arrive as one flat list, since a table for each command would double the script's time. A change is its
// length, its numbers of checks and of writes, and the key and expiry of `ttlMsIfNew`; then each check's command, reply
// and tolerance; then each write. A command is its length and its words. A failed script is not rolled back, so rights are
// checked before the first write.
const SCRIPT = utf8(`
local list, call, null, type, unpack = cjson.decode(ARGV[1]), redis.pcall, cjson.null, type, unpack
local function same(actual, expected, within)
  if actual == expected then return true end
  if actual == false then return expected == null end
  local a, b = within and tonumber(actual), within and tonumber(expected)
  if a and b then return a == b or math.abs(a - b) <= within end
  if type(actual) == 'number' then return actual == tonumber(expected) end
  if type(actual) ~= 'table' then return false end
  if actual.ok or actual.err then return actual.ok == expected end
  if type(expected) ~= 'table' or #actual ~= #expected then return false end
  for i = 1, #actual do
    if actual[i] ~= expected[i] and not same(actual[i], expected[i], within) then return false end
  end
  return true
end
local function failure(reply) return type(reply) == 'table' and reply.err end
local fieldsExpire = true
local function keepingExpiries(first, last)
  local key, fields = list[first + 1], {}
  for i = first + 2, last, 2 do fields[#fields + 1] = list[i] end
  local times = call('HPEXPIRETIME', key, 'FIELDS', #fields, unpack(fields))
  local reply = call(unpack(list, first, last))
  if failure(times) then fieldsExpire = false return reply end
  for i, time in ipairs(times) do
    if time > 0 then call('HPEXPIREAT', key, string.format('%.0f', time), 'FIELDS', 1, fields[i]) end
  end
  return reply
end
local function sign(key)
  local ttl = call('PTTL', key)
  if type(ttl) ~= 'number' then return end
  for _ = 1, 2 do call('PEXPIRE', key, '${SIGNING_TTL_MS}') call('PERSIST', key) end
  if ttl >= 0 then call('PEXPIRE', key, string.format('%.0f', math.max(ttl, 1))) end
end
local function problemWith(at)
  local checks, writes, ifNew, absentKey = list[at + 1], list[at + 2], list[at + 3], nil
  at = at + 4
  for _ = 1, checks do
    local last = at + list[at]
    local actual = call(unpack(list, at + 1, last))
    if not same(actual, list[last + 1], list[last + 2]) then
      return failure(actual) and not string.find(actual.err, 'WRONGTYPE') and actual.err or 'changed'
    end
    if actual == 0 and list[at + 1] == 'HLEN' then absentKey = list[at + 2] end
    at = last + 3
  end
  if writes > 1 and redis.acl_check_cmd then
    local ahead = at
    for _ = 1, writes do
      local known, allowed = pcall(redis.acl_check_cmd, unpack(list, ahead + 1, ahead + list[ahead]))
      if not (known and allowed or list[ahead + 1] == 'SIGN') then return 'NOPERM this user may not run ' .. list[ahead + 1] end
      ahead = ahead + list[ahead] + 1
    end
  end
  local isNew = ifNew and call('EXISTS', ifNew[1]) == 0
  for _ = 1, writes do
    local last, reply = at + list[at], nil
    if list[at + 1] == 'SIGN' then
      sign(list[at + 2])
    elseif fieldsExpire and list[at + 1] == 'HSET' and list[at + 2] ~= absentKey then
      reply = keepingExpiries(at + 1, last)
    else
      reply = call(unpack(list, at + 1, last))
    end
    if type(reply) == 'table' and reply.err then return reply.err end
    at = last + 1
  end
  return isNew and failure(call('PEXPIRE', unpack(ifNew)))
end
local problems, at, position = {}, 1, 0
while list[at] do
  local problem = problemWith(at)
  if problem then problems[#problems + 1] = { position, problem } end
  at, position = at + list[at], position + 1
end
return problems`);

/** The changes that were not made, each with `changed` or the server's error. */
export type ScriptReply = [position: Bytes, problem: Bytes][];

/** One call of the script, filled a change at a time. */
export class ScriptCall {
  readonly changes: GuardedChange[] = [];
  /** About how many its changes carry. */
  bytes = 0;
  readonly #keys: Bytes[] = [];
  readonly #list: (string | number | false | string[] | Reply)[] = [];

  add(change: GuardedChange): void {
    const { key, otherKeys, checks, writes, ttlMsIfNew } = change;
    const list = this.#list;
    const start = list.length;
    this.changes.push(change);
    this.#keys.push(key);
    if (otherKeys) this.#keys.push(...otherKeys);
    list.push(0, checks.length, writes.length, ttlMsIfNew !== undefined && [key, String(ttlMsIfNew)]);
    for (const { read, reply, numeric, within = 0 } of checks) {
      this.#addCommand(read);
      list.push(reply, numeric ? within : false);
      this.bytes += sizeOf(reply);
    }
    for (const command of writes) this.#addCommand(command);
    list[start] = list.length - start;
  }

  /** JSON escapes only ASCII here, and cjson passes other bytes through, so every byte arrives as it is. */
  get command(): Command {
    return ['EVAL', SCRIPT, this.#keys.length, ...this.#keys, JSON.stringify(this.#list) as Bytes];
  }

  #addCommand(command: Command): void {
    this.#list.push(command.length);
    for (const word of command) {
      const text = typeof word === 'string' ? word : String(word);
      this.#list.push(text);
      this.bytes += text.length;
    }
  }
}

const sizeOf = (reply: Reply): number =>
  Array.isArray(reply) ? reply.reduce((size, part) => size + sizeOf(part), 0) : (reply?.length ?? 0);
