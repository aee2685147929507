import { randomBytes } from 'node:crypto';
import { itemAt } from '../../../../shared/batches.ts';
import { type Bytes, showBytes, utf8 } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { RecordRef } from '../../../../shared/findings.ts';
import type { LayoutName } from '../../../../shared/settings/mapping.ts';
import { pairsOf } from '../../../model/mapping/shapes/hash.ts';
import type { Id } from '../../../model/mapping/template.ts';
import { pack, unpack } from '../../../pipeline/repair/state-format.ts';
import { tagFor } from '../../../stores/redis/slots.ts';
import type { Command, RedisStore, Reply } from '../../../stores/redis/store.ts';

/**
 * Moves a record's amounts into a new hash, atomically, and leaves its other fields alone. A failed script is not rolled
 * back, so the right to remove is tried first, on the staging key while that is still absent.
 */
const STAGE = utf8(`
local read, remove = ARGV[1], ARGV[2]
local function on(command, key, field)
  if read == 'GET' then return redis.call(command, key) end
  return redis.call(command, key, field)
end
on(remove, KEYS[2], 'record')
local amounts = {}
for i = 4, #ARGV, 2 do
  local amount = on(read, KEYS[1], ARGV[i])
  if amount then
    amounts[#amounts + 1] = '+' .. ARGV[i + 1]
    amounts[#amounts + 1] = amount
  end
end
if #amounts == 0 then return 0 end
redis.call('HSET', KEYS[2], 'record', ARGV[3], unpack(amounts))
for i = 4, #ARGV, 2 do on(remove, KEYS[1], ARGV[i]) end
return 1`);

const COMMANDS = {
  hash: ['HGET', 'HDEL'],
  'hash-field': ['HGET', 'HDEL'],
  'zset-member': ['ZSCORE', 'ZREM'],
  string: ['GET', 'DEL'],
  json: ['GET', 'DEL'],
  // A list is a cache, and has no counters.
  list: [],
  set: [],
} as const;

const RECORD = utf8('record');
const ID_LENGTH = 32;
const TIME_DIGITS = 12;

/** Amounts that have left their record and are on their way to its row. They never change, and never expire. */
export interface Staged {
  key: Bytes;
  ref: RecordRef;
  id: Id;
  /** `field` is where the amount was. Amounts that 0.2 staged have none. */
  amounts: [column: string, amount: Bytes, field?: Bytes][];
}

export interface Move {
  ref: RecordRef;
  id: Id;
  fields: [field: Bytes, column: string][];
}

/** A staging key's name in the ledger. Ids sort by age. */
export const ledgerId = (key: Bytes): string => key.slice(-ID_LENGTH);

export const idAt = (time: number): string => time.toString(16).padStart(TIME_DIGITS, '0');

/** One engine's staging keys. */
export class Staging {
  readonly #redis: RedisStore;
  readonly #layout: LayoutName;
  readonly #prefix: string;

  constructor(redis: RedisStore, layout: LayoutName, engine: string) {
    this.#redis = redis;
    this.#layout = layout;
    this.#prefix = `keyrow:staged:${engine}:`;
  }

  /** Matches all of them. */
  get pattern(): string {
    return `${this.#prefix}*`;
  }

  /** A name that was never used, beside `key`. */
  nameFor(key: Bytes): Bytes {
    const id = idAt(Date.now()) + randomBytes((ID_LENGTH - TIME_DIGITS) / 2).toString('hex');
    return utf8(`${this.#prefix}{${tagFor(key)}}${id}`);
  }

  /** Moves each record's amounts to its staging key. A refusal takes the place of its reply. */
  stage(moves: [staging: Bytes, Move][]): Promise<(Reply | KeyrowError)[]> {
    const commands = moves.map(([staging, { ref, id, fields }]): Command => {
      const names = fields.flatMap(([field, column]) => [field, utf8(column)]);
      return ['EVAL', STAGE, 2, ref.key, staging, ...COMMANDS[this.#layout], pack({ ref, id, fields }), ...names];
    });
    return this.#redis.batch(commands);
  }

  /** Those of `keys` that exist. */
  async read(keys: Bytes[]): Promise<Staged[]> {
    const replies = await this.#all<Bytes[]>(keys.map((key) => ['HGETALL', key]));
    return keys.flatMap((key, index) => {
      const fields = pairsOf(itemAt(replies, index));
      const record = fields.get(RECORD);
      if (record === undefined) return [];
      const amounts = [...fields].filter(([name]) => name !== RECORD);
      const { ref, id, fields: sources } = unpack<Omit<Move, 'fields'> & Partial<Move>>(record);
      const named = amounts.map(([name, amount]): Staged['amounts'][number] => {
        const column = showBytes(name).slice(1);
        return [column, amount, sources?.find(([, other]) => other === column)?.[0]];
      });
      return [{ key, ref, id, amounts: named }];
    });
  }

  /** What earlier flushes left behind. */
  async *leftovers(signal?: AbortSignal): AsyncGenerator<Staged[]> {
    for await (const keys of this.#redis.scan({ match: utf8(this.pattern), count: 1000, signal })) {
      yield await this.read(keys);
    }
  }

  async exist(keys: Bytes[]): Promise<boolean[]> {
    return (await this.#all(keys.map((key) => ['EXISTS', key]))).map((reply) => reply === '1');
  }

  async remove(keys: Bytes[]): Promise<void> {
    await this.#all(keys.map((key) => ['DEL', key]));
  }

  async #all<R extends Reply>(commands: Command[]): Promise<R[]> {
    return (commands.length > 0 ? await this.#redis.batch<R>(commands) : []).map((reply) => {
      if (reply instanceof KeyrowError) throw reply;
      return reply;
    });
  }
}
