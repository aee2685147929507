import { itemAt } from '../../../../shared/batches.ts';
import type { Bytes } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { isKeyType } from '../../../../shared/keys/values.ts';
import { pairsOf } from '../../../../shared/pairs.ts';
import { readFieldExpiries } from '../../../stores/redis/field-expiries.ts';
import type { Command, RedisStore, Reply } from '../../../stores/redis/store.ts';
import { hasFieldExpiry } from '../../../stores/redis/version.ts';
import type { KeyState } from '../key-state.ts';
import type { StreamEntryReply } from '../reading/streams.ts';
import { askEach, orThrow } from '../replies.ts';
import { typeOf } from './commands.ts';
import type { Contents, Image } from './contents.ts';
import { readStream, withEntries } from './stream.ts';

/** Beyond these, keeping a copy of a key and putting it back in one step would hold the server up for too long. */
export const MOST_ELEMENTS = 100_000;
export const MOST_BYTES = 16 * 1024 * 1024;
const BYTES_AT_ONCE = 4 * 1024 * 1024;

/** Redis counts to 2 ** 63 milliseconds, and a double that is rounded up to that could not be set again. */
export const settable = (expiresAt: number | undefined): number | undefined =>
  expiresAt && Math.min(expiresAt, 2 ** 63 - 2 ** 42);

const bytesOf = ({ type, length = 0, memory = 0 }: KeyState): number => (type === 'string' ? length : memory);

export const isOversized = (state: KeyState): boolean =>
  bytesOf(state) > MOST_BYTES || (state.type !== 'string' && (state.length ?? 0) > MOST_ELEMENTS);

/** One command for each key, so that what it gives is of one moment. */
export function readOf({ key, type }: KeyState): Command {
  if (!isKeyType(type)) return ['DUMP', key];
  if (type === 'list') return ['LRANGE', key, 0, -1];
  if (type === 'zset') return ['ZRANGE', key, 0, -1, 'WITHSCORES'];
  if (type === 'stream') return ['XRANGE', key, '-', '+'];
  return [({ string: 'GET', hash: 'HGETALL', set: 'SMEMBERS' } as const)[type], key];
}

/** What the reply to `readOf` says by itself. */
function elementsOf(type: string, reply: Reply): Contents | undefined {
  if (reply === null) return undefined;
  if (!Array.isArray(reply))
    return type === 'string' ? { type, value: reply } : { type: 'module', name: type, dump: reply };
  const items = reply as Bytes[];
  if (items.length === 0) return undefined;
  if (type === 'list' || type === 'set') return { type, items };
  return type === 'zset' ? { type, scored: pairsOf(items) } : { type: 'hash', pairs: pairsOf(items) };
}

async function addFieldExpiries(redis: RedisStore, images: (Image | undefined)[]): Promise<void> {
  const hashes = images.flatMap((image) => {
    const hash = image?.contents;
    return image && hash?.type === 'hash' ? { hash, key: image.key, fields: hash.pairs.map(([field]) => field) } : [];
  });
  for (const [at, expiries] of (await readFieldExpiries(redis, hashes)).entries()) {
    if (expiries.length > 0) itemAt(hashes, at).hash.fieldsExpireAt = expiries;
  }
}

/** Contents with the elements of a later reply to `readOf`. Field expiries and consumer groups stay as they were. */
export function withElements(contents: Contents, reply: Reply): Contents | undefined {
  if (contents.type === 'stream') return withEntries(contents, reply as StreamEntryReply[]);
  const later = elementsOf(typeOf(contents), reply);
  return later && { ...contents, ...later };
}

interface ImageResult {
  state: KeyState;
  /** Absent if the key is not there, or could not be read. */
  image?: Image;
  failure?: KeyrowError;
}

async function readTogether(redis: RedisStore, states: KeyState[]): Promise<ImageResult[]> {
  const answers = await askEach(redis, states, (state) =>
    state.failure || state.type === 'none' ? [] : [readOf(state)],
  );
  const results = await Promise.all(
    answers.map(async ({ item: state, replies: [answer = null] }): Promise<ImageResult> => {
      try {
        const reply = orThrow(state.failure ?? answer);
        const contents =
          state.type === 'stream'
            ? await readStream(redis, state.key, reply as StreamEntryReply[])
            : elementsOf(state.type, reply);
        return { state, image: contents && { key: state.key, expiresAt: settable(state.expiresAt), contents } };
      } catch (failure) {
        if (!(failure instanceof KeyrowError) || failure.code === 'connection') throw failure;
        return { state, failure };
      }
    }),
  );
  if (hasFieldExpiry(redis))
    await addFieldExpiries(
      redis,
      results.map(({ image }) => image),
    );
  return results;
}

/** Reads keys whole and in order, a few megabytes at a time. */
export async function* readImages(redis: RedisStore, states: KeyState[]): AsyncGenerator<ImageResult> {
  let start = 0;
  let bytes = 0;
  for (const [at, state] of states.entries()) {
    bytes += bytesOf(state);
    if (bytes < BYTES_AT_ONCE && at < states.length - 1) continue;
    yield* await readTogether(redis, states.slice(start, at + 1));
    start = at + 1;
    bytes = 0;
  }
}

export async function readImage(redis: RedisStore, state: KeyState): Promise<Image | undefined> {
  const [result] = await readTogether(redis, [state]);
  return orThrow(result?.failure ?? result?.image);
}
