import { randomUUID } from 'node:crypto';
import type { LabRequest } from '../../../../shared/api/activity.ts';
import { utf8 } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { LAB_STRATEGIES, type LabResult, type LabStrategy } from '../../../../shared/profile.ts';
import { failureOn, ReplyError } from '../../../stores/redis/failures.ts';
import type { RedisStore } from '../../../stores/redis/store.ts';
import { SCENARIOS } from './scenarios.ts';
import { LabWorker } from './worker.ts';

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
