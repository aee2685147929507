import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LabRequest } from '../../../shared/api/activity.ts';
import { utf8 } from '../../../shared/bytes.ts';
import { msg } from '../../../shared/messages/message.ts';
import { LAB_STRATEGIES, type LabResult, type LabScenario, type LabStrategy } from '../../../shared/profile.ts';
import { RELEASE_LOCK } from '../../../shared/recipes/scripts.ts';
import { failureOn, ReplyError } from '../../stores/redis/failures.ts';
import type { Session } from '../../stores/redis/session.ts';
import type { RedisNode, RedisStore } from '../../stores/redis/store.ts';

type Line = [name: Uppercase<string>, ...args: (string | number)[]];

const LOCK_MS = 10_000;

/** One client of the lab, which counts its round trips. */
class LabWorker {
  roundTrips = 0;
  readonly #session: Session;

  private constructor(session: Session) {
    this.#session = session;
  }

  /** It plays an application, so it drops the name by which the race finder would pass it over as Keyrow. */
  static async open(node: RedisNode): Promise<LabWorker> {
    const session = await node.session();
    await session.call('CLIENT', 'SETNAME', utf8('race-lab'));
    return new LabWorker(session);
  }

  call<Reply>(...line: Line): Promise<Reply> {
    this.roundTrips++;
    return this.#send(line) as Promise<Reply>;
  }

  /** `MULTI`, the commands and `EXEC` in one trip. Null if a watched key changed. */
  async transaction<Replies>(...lines: Line[]): Promise<Replies | null> {
    this.roundTrips++;
    const all: Line[] = [['MULTI'], ...lines, ['EXEC']];
    const replies = await Promise.all(all.map((line) => this.#send(line)));
    return replies.at(-1) as Replies | null;
  }

  async underLock<Result>(lock: string, work: () => Promise<Result>): Promise<Result> {
    const token = randomUUID();
    while (!(await this.call('SET', lock, token, 'NX', 'PX', LOCK_MS))) await sleep(1);
    const result = await work();
    await this.call('EVAL', RELEASE_LOCK, 1, lock, token);
    return result;
  }

  close(): void {
    this.#session.close();
  }

  #send([name, ...args]: Line): Promise<unknown> {
    return this.#session.call(name, ...args.map((argument) => utf8(`${argument}`)));
  }
}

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

const SCENARIOS: Record<LabScenario, Scenario> = { pop, count };

/** Runs a scenario with each strategy in turn, on real concurrent connections and a key of its own that it removes. */
export async function* runLab(redis: RedisStore, request: LabRequest, signal?: AbortSignal): AsyncGenerator<LabResult> {
  const key = `keyrow:lab:{${randomUUID()}}`;
  const lock = `${key}:lock`;
  const node = await redis.masterOf(utf8(key));
  const scenario = SCENARIOS[request.scenario];
  const { operations } = request;
  const workers: LabWorker[] = [];
  const roundTrips = () => workers.reduce((sum, worker) => sum + worker.roundTrips, 0);
  const clear = () => node.call('DEL', utf8(key), utf8(lock));

  async function measure(strategy: LabStrategy, referee: LabWorker): Promise<LabResult> {
    const { strategies } = scenario;
    const operate = (worker: LabWorker) =>
      strategy === 'lock'
        ? worker.underLock(lock, () => strategies.unguarded(worker, key))
        : strategies[strategy](worker, key);
    await clear();
    await scenario.prepare(referee, key, operations);
    let left = operations;
    let wrong = 0;
    const [tripsBefore, startedAt] = [roundTrips(), performance.now()];
    const work = async (worker: LabWorker) => {
      while (left-- > 0 && !signal?.aborted) if (!(await operate(worker))) wrong++;
    };
    await Promise.all(workers.map(work));
    const cost = { ms: performance.now() - startedAt, roundTrips: roundTrips() - tripsBefore };
    signal?.throwIfAborted();
    return { strategy, operations, wrong: wrong + (await scenario.lost(referee, key, operations)), ...cost };
  }

  try {
    const referee = await LabWorker.open(node);
    workers.push(referee);
    while (workers.length < request.workers) workers.push(await LabWorker.open(node));
    for (const strategy of LAB_STRATEGIES) yield await measure(strategy, referee);
  } catch (error) {
    if (!signal?.aborted) throw error instanceof ReplyError ? failureOn(node, msg('tools.raceLab'), error) : error;
  } finally {
    for (const worker of workers) worker.close();
    await clear();
  }
}
