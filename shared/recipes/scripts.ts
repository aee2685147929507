/**
 * Writes a hash and stamps it in a sorted set, as one step. Scores only ever grow, even if the clock steps back, so a
 * reader's cursor misses nothing. Redis does not roll a failed script back: whatever can fail comes before the stamp,
 * and the set is read before the record is written.
 */
export const STAMPED_WRITE = `-- KEYS: the record, the sorted set
-- ARGV: insert | update | upsert | delete, the member, then field, value, ...
-- Returns the score, or nil if insert found the record or update did not.
local action, member = ARGV[1], ARGV[2]
local newest = redis.call('ZREVRANGE', KEYS[2], 0, 0, 'WITHSCORES')[2]
if action == 'delete' then
  redis.call('DEL', KEYS[1])
elseif action == 'insert' or action == 'update' or action == 'upsert' then
  local exists = redis.call('EXISTS', KEYS[1]) == 1
  if (action == 'insert' and exists) or (action == 'update' and not exists) then return false end
  redis.call('HSET', KEYS[1], unpack(ARGV, 3))
else
  return redis.error_reply('ERR the action must be insert, update, upsert or delete')
end
local now = redis.call('TIME')
local micros = math.max(now[1] * 1000000 + now[2], (tonumber(newest) or 0) + 1)
local score = string.format('%.0f', micros)
redis.call('ZADD', KEYS[2], score, member)
return score`;

/**
 * Counts a visitor once a day. The hash outlives its day, so it cannot expire while it is being flushed, and the marker
 * is set last, so a visit that failed to count can be tried again.
 */
export const COUNT_VISIT = `-- KEYS: the day's hash, this visitor's marker for the day
-- ARGV: the visitor's type, the end of the day in epoch seconds, seconds to keep the hash after that
-- Returns 1 for the first visit of the day, 0 for any other.
local kind, midnight, keep = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
if kind == 'total' or not midnight or not keep or midnight % 1 ~= 0 or keep % 1 ~= 0 or keep <= 0 then
  return redis.error_reply('ERR expected a type other than total, and two whole numbers of seconds')
end
if redis.call('EXISTS', KEYS[2]) == 1 then return 0 end
redis.call('HINCRBY', KEYS[1], kind, 1)
redis.call('HINCRBY', KEYS[1], 'total', 1)
if redis.call('TTL', KEYS[1]) == -1 then redis.call('EXPIREAT', KEYS[1], midnight + keep) end
redis.call('SET', KEYS[2], 1)
redis.call('EXPIREAT', KEYS[2], midnight)
return 1`;

/** A holder whose lock has expired cannot free the next holder's. */
export const RELEASE_LOCK = `-- KEYS: the lock. ARGV: the holder's token
if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end
return 0`;

/** The braces put the marker in the cluster slot of a counter that has no hash tag of its own. */
export const visitMarker = (counterKey: string, visitor: string): string => `seen:{${counterKey}}:${visitor}`;
