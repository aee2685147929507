import type { LabScenario, LabStrategy } from '../../../../shared/profile.ts';
import type { LabWorker } from './worker.ts';

/** Resolves to false if the worker can see that its result is wrong. */
type Operation = (worker: LabWorker, key: string) => Promise<boolean>;

interface Scenario {
  prepare(worker: LabWorker, key: string, operations: number): Promise<unknown>;
  strategies: Record<Exclude<LabStrategy, 'lock'>, Operation>;
  /** Wrong results that show only in what Redis holds at the end. */
  lost(worker: LabWorker, key: string, operations: number): Promise<number>;
}

type Entry = [member: string, score: string];

/** Job `n` has score `n`, so a score that belongs to another job shows. */
const matches = (member: string, score: string): boolean => member === `job-${score}`;

const POP_SCRIPT = `local first = redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES')
redis.call('ZREM', KEYS[1], first[1])
return first`;

const pop: Scenario = {
  prepare: (worker, key, operations) =>
    worker.call('ZADD', key, ...Array.from({ length: operations }, (_, job) => [job, `job-${job}`]).flat()),
  strategies: {
    async unguarded(worker, key) {
      const [, score] = await worker.call<Entry>('ZRANGE', key, 0, 0, 'WITHSCORES');
      const [member] = await worker.call<Entry>('ZPOPMIN', key);
      return matches(member, score);
    },
    async transaction(worker, key) {
      const replies = await worker.transaction<[Entry, Entry]>(['ZRANGE', key, 0, 0, 'WITHSCORES'], ['ZPOPMIN', key]);
      return replies !== null && matches(replies[1][0], replies[0][1]);
    },
    lua: async (worker, key) => matches(...(await worker.call<Entry>('EVAL', POP_SCRIPT, 1, key))),
    atomic: async (worker, key) => matches(...(await worker.call<Entry>('ZPOPMIN', key))),
  },
  lost: async (worker, key) => Number(await worker.call('ZCARD', key)),
};

const COUNT_SCRIPT = `return redis.call('HSET', KEYS[1], 'total', redis.call('HGET', KEYS[1], 'total') + 1)`;

const total = async (worker: LabWorker, key: string) => Number(await worker.call('HGET', key, 'total'));
const unchecked =
  (work: (worker: LabWorker, key: string) => Promise<unknown>): Operation =>
  (worker, key) =>
    work(worker, key).then(() => true);

const count: Scenario = {
  prepare: (worker, key) => worker.call('HSET', key, 'total', 0),
  strategies: {
    unguarded: unchecked(async (worker, key) => worker.call('HSET', key, 'total', (await total(worker, key)) + 1)),
    transaction: unchecked(async (worker, key) => {
      do await worker.call('WATCH', key);
      while (!(await worker.transaction(['HSET', key, 'total', (await total(worker, key)) + 1])));
    }),
    lua: unchecked((worker, key) => worker.call('EVAL', COUNT_SCRIPT, 1, key)),
    atomic: unchecked((worker, key) => worker.call('HINCRBY', key, 'total', 1)),
  },
  lost: async (worker, key, operations) => operations - (await total(worker, key)),
};

export const SCENARIOS: Record<LabScenario, Scenario> = { pop, count };
