import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { RELEASE_LOCK } from '../../../../shared/recipes/scripts.ts';
import type { RedisNode } from '../../../stores/redis/store.ts';

type Line = [name: string, ...args: (string | number)[]];

const LOCK_MS = 10_000;

/** One client of the lab, which counts its round trips. */
export class LabWorker {
  roundTrips = 0;
  readonly #connection: Redis;

  private constructor(connection: Redis) {
    this.#connection = connection;
  }

  /** It plays an application, so it drops the name by which the race finder would pass it over as Keyrow. */
  static async open(node: RedisNode): Promise<LabWorker> {
    const connection = await node.connect();
    await connection.client('SETNAME', 'race-lab');
    return new LabWorker(connection);
  }

  call<Reply>(...[name, ...args]: Line): Promise<Reply> {
    this.roundTrips++;
    return this.#connection.call(name, args) as Promise<Reply>;
  }

  /** `MULTI`, the commands and `EXEC` in one trip. Null if a watched key changed. */
  async transaction<Replies>(...lines: Line[]): Promise<Replies | null> {
    this.roundTrips++;
    const all: Line[] = [['MULTI'], ...lines, ['EXEC']];
    const replies = await Promise.all(all.map(([name, ...args]) => this.#connection.call(name, args)));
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
    this.#connection.disconnect();
  }
}
