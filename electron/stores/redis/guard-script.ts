import { hash } from 'node:crypto';
import { itemAt } from '../../../shared/batches.ts';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import type { GuardedChange } from './guarded-change.ts';
import { SIGNING_TTL_MS } from './signed-removals.ts';
import type { Argument, Command, Reply } from './store.ts';

// The changes arrive as one flat list, since a table for each command would double the script's time. A change is its
// length, its numbers of checks and of writes, and the key and expiry of `ttlMsIfNew`; then each check's command, reply
// and tolerance; then each write. A command is its length and its words.
//
// Neighbours of one length form a series, in which only the first is spelled out. A series is its number of changes, the
// places that hold each one's own key, the other places in which they differ, the first change, and then what the rest
// have in those other places. Long values come apart from the list, each with its place, since JSON is slow to read.
//
// A failed script is not rolled back, so rights are checked before the first write.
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
for i = 2, #ARGV, 3 do
  local place, item = tonumber(ARGV[i]), tonumber(ARGV[i + 1])
  if item == 0 then list[place] = ARGV[i + 2] else list[place][item] = ARGV[i + 2] end
end
local problems, at, position, keys = {}, 1, 0, KEYS
while list[at] do
  local count, keyPlaces, otherPlaces, change = list[at], list[at + 1], list[at + 2], at + 3
  at = change + list[change]
  for nth = 1, count do
    if nth > 1 then
      local key = keys[position + 1]
      for i = 1, #keyPlaces do list[change + keyPlaces[i]] = key end
      for i = 1, #otherPlaces do list[change + otherPlaces[i]] = list[at + i - 1] end
      at = at + #otherPlaces
    end
    local problem = problemWith(change)
    if problem then problems[#problems + 1] = { position, problem } end
    position = position + 1
  end
end
return problems`);
const DIGEST = utf8(hash('sha1', SCRIPT));

/** The changes that were not made, each with `changed` or the server's error. */
export type ScriptReply = [position: Bytes, problem: Bytes][];

type Word = string | number | false | Word[] | null;

const LONG_VALUE = 4096;
/** A field or value takes the server about as long as this many bytes more, however short it is. */
const WORD_BYTES = 16;

/** Neighbouring changes of one length, one after another in `words`. */
interface Series {
  keys: Bytes[];
  length: number;
  words: Word[];
}

function addSeries(list: Word[], { keys, length, words }: Series): void {
  const [keyPlaces, otherPlaces]: [number[], number[]] = [[], []];
  for (let place = 0; place < length && keys.length > 1; place++) {
    if (keys.every((_, nth) => words[nth * length + place] === words[place])) continue;
    (keys.every((key, nth) => words[nth * length + place] === key) ? keyPlaces : otherPlaces).push(place);
  }
  list.push(keys.length, keyPlaces, otherPlaces);
  for (let place = 0; place < length; place++) list.push(words[place] as Word);
  for (let start = length; start < words.length; start += length) {
    for (const place of otherPlaces) list.push(words[start + place] as Word);
  }
}

/** Takes long values out of the list, and gives each after its place there and in its reply, counted from 1. */
function takeLongValues(list: Word[]): Argument[] {
  const taken: Argument[] = [];
  const take = (word: Word, place: number, item: number): Word => {
    if (typeof word !== 'string' || word.length < LONG_VALUE) return word;
    taken.push(place + 1, item, word as Bytes);
    return '';
  };
  for (const [place, word] of list.entries()) {
    list[place] = Array.isArray(word) ? word.map((part, at) => take(part, place, at + 1)) : take(word, place, 0);
  }
  return taken;
}

/** One call of the script, filled a change at a time. */
export class ScriptCall {
  readonly changes: GuardedChange[] = [];
  /** About how many its changes carry, with `WORD_BYTES` for each word. */
  bytes = 0;
  readonly #series: Series[] = [];
  #mayHaveLongValue = false;

  add(change: GuardedChange): void {
    const { key, checks, writes, ttlMsIfNew } = change;
    let length = 4;
    for (const { read } of checks) length += read.length + 3;
    for (const command of writes) length += command.length + 1;
    if (this.#series.at(-1)?.length !== length) this.#series.push({ keys: [], length, words: [] });
    const { keys, words } = itemAt(this.#series, this.#series.length - 1);

    let bytes = 0;
    words.push(length, checks.length, writes.length, ttlMsIfNew !== undefined && [key, String(ttlMsIfNew)]);
    for (const { read, reply, numeric, within = 0 } of checks) {
      bytes += addCommand(words, read) + sizeOf(reply);
      words.push(reply, numeric ? within : false);
    }
    for (const command of writes) bytes += addCommand(words, command);
    keys.push(key);
    this.changes.push(change);
    this.bytes += bytes + length * WORD_BYTES;
    this.#mayHaveLongValue ||= bytes >= LONG_VALUE;
  }

  /** JSON escapes only ASCII here, and cjson passes other bytes through, so every byte arrives as it is. */
  command(name: 'EVAL' | 'EVALSHA'): Command {
    const list: Word[] = [];
    for (const series of this.#series) addSeries(list, series);
    const longValues = this.#mayHaveLongValue ? takeLongValues(list) : [];
    const keys = this.changes.map(({ key }) => key);
    for (const { otherKeys } of this.changes) if (otherKeys) keys.push(...otherKeys);
    return [
      name,
      name === 'EVAL' ? SCRIPT : DIGEST,
      keys.length,
      ...keys,
      JSON.stringify(list) as Bytes,
      ...longValues,
    ];
  }
}

/** Gives its bytes. */
function addCommand(words: Word[], command: Command): number {
  let bytes = 0;
  words.push(command.length);
  for (const word of command) {
    const text = typeof word === 'string' ? word : String(word);
    words.push(text);
    bytes += text.length;
  }
  return bytes;
}

const sizeOf = (reply: Reply): number =>
  Array.isArray(reply) ? reply.reduce((size, part) => size + sizeOf(part), 0) : (reply?.length ?? 0);
