import { createHash } from 'node:crypto';
import { inBatches } from '../../../shared/batches.ts';
import { type Bytes, showBytes, utf8 } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg, parseWithIds, stringifyWithIds } from '../../../shared/messages/message.ts';
import type { RedisStore } from '../../stores/redis/store.ts';

/** The format of everything that engines store. */
const STATE_FORMAT = 1;

export const digestOf = (...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);

/** Texts of one kind that an engine keeps at its destination, by an id of up to 32 ASCII characters. */
export interface StateStore {
  /** Creates nothing, so it is safe before an engine ever ran. */
  all(): Promise<Bytes[]>;
  put(entries: [id: string, text: Bytes][]): Promise<void>;
  remove(ids: string[]): Promise<void>;
}

export const pack = (value: object): Bytes => utf8(stringifyWithIds({ format: STATE_FORMAT, ...value }));

function assertReadable(format: unknown): void {
  if (Number(format) <= STATE_FORMAT) return;

  throw new KeyrowError(
    'refused',
    msg('sync.engineStateSavedNewerFormat', { format: Number(format), stateFormat: STATE_FORMAT }),
  );
}

export function unpack<Value>(text: Bytes): Value {
  const { format, ...value } = parseWithIds(showBytes(text));
  assertReadable(format);
  return value;
}

const BATCH = 500;

export function redisStateStore(redis: RedisStore, engine: string, kind: string): StateStore {
  const key = utf8(`keyrow:${kind}:${engine}`);
  return {
    all: () => redis.call<Bytes[]>('HVALS', key),
    async put(entries) {
      for (const batch of inBatches(entries, BATCH)) {
        await redis.call('HSET', key, ...batch.flatMap(([id, text]) => [utf8(id), text]));
      }
    },
    async remove(ids) {
      for (const batch of inBatches(ids, BATCH)) await redis.call('HDEL', key, ...batch.map(utf8));
    },
  };
}
