import { inBatches, itemAt } from '../../../shared/batches.ts';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import type { Command, RedisStore } from '../store.ts';

const KEYS_PER_CALL = 100;

// It stops after 200 KB, so large hashes never hold the server for long. cjson leaves bytes above ASCII as they are.
const SCRIPT = utf8(`
local parts, size = {}, 0
for i, key in ipairs(KEYS) do
  local hash = redis.pcall('HGETALL', key)
  parts[i] = hash.err and 'false' or hash[1] and cjson.encode(hash) or 'null'
  size = size + #parts[i]
  if size > 200000 then break end
end
return '[' .. table.concat(parts, ',') .. ']'`);

const refusedBy = new WeakSet<RedisStore>();

/**
 * Many hashes in few replies, since a client spends most of its time on making an object per reply and per field. It uses
 * read-only Lua; a key that it could not read, for whatever reason, is undefined and left to plain commands.
 */
export async function readPackedHashes(redis: RedisStore, keys: Bytes[]): Promise<(Bytes[] | null | undefined)[]> {
  const groups = inBatches(keys, KEYS_PER_CALL);
  const calls = groups.map((group): Command => ['EVAL_RO', SCRIPT, group.length, ...group]);
  if (redis.isCluster || keys.length < 10 || refusedBy.has(redis) || redis.refusalOf(itemAt(calls, 0))) return [];
  const replies = await redis.batch<Bytes>(calls);
  return groups.flatMap((group, index) => {
    const reply = itemAt(replies, index);
    if (reply instanceof Error) refusedBy.add(redis);
    const hashes: (Bytes[] | null | false)[] = reply instanceof Error ? [] : JSON.parse(reply);
    return group.map((_, at) => (hashes[at] === false ? undefined : hashes[at]));
  });
}
