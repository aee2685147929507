import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { utf8 } from '../../../../shared/bytes.ts';
import { RELEASE_LOCK } from '../../../../shared/recipes/scripts.ts';
import type { Session } from '../../../stores/redis/session.ts';
import type { RedisNode } from '../../../stores/redis/store.ts';

type Line = [name: Uppercase<string>, ...args: (string | number)[]];

const LOCK_MS = 10_000;

/** One client of the lab, which counts its round trips. */
export class LabWorker {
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
