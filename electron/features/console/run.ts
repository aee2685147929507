import type { Exchange, RunEvent, RunMode } from '../../../shared/api/console.ts';
import { utf8 } from '../../../shared/bytes.ts';
import { showCommand } from '../../../shared/console/secrets.ts';
import { nameOf, type Words } from '../../../shared/console/words.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { RedisStore } from '../../stores/redis/store.ts';
import { accountOf, type CancelOutcome, interrupt, settlesWithin } from './cancel.ts';
import { type Answer, ConsoleClient } from './client.ts';
import { exchangeOf } from './replies.ts';
import { requireSupported, riskOf } from './risks.ts';

type Done = Extract<RunEvent, { type: 'done' }>;

interface Block {
  commands: readonly Words[];
  mode: RunMode;
  confirmed: boolean;
  node?: string;
}

/** If one of these fails, what follows would run unguarded, in the wrong database or as the wrong user. */
const PRECONDITION = /^(MULTI|WATCH|SELECT|AUTH)$/;
const FRAME_MS = 150;

/** The commands of each round trip. `MULTI` goes first and alone, since the server may refuse it. */
function tripsOf({ commands, mode }: Block): (readonly Words[])[] {
  if (mode === 'separate') return commands.map((words) => [words]);
  if (mode === 'pipeline') return [commands];
  const own = commands.map(nameOf).find((name) => /^(MULTI|EXEC|DISCARD|WATCH)$/.test(name));
  if (own) throw new KeyrowError('invalid', msg('tools.nestedTransaction', { own }));
  return [[[utf8('MULTI')]], [...commands, [utf8('EXEC')]]];
}

/** Runs blocks of commands, one at a time, on connections that no other screen uses. */
export class ConsoleRunner {
  readonly client: ConsoleClient;
  readonly #redis: RedisStore;
  #running: { controller: AbortController; ended: Promise<unknown> } | undefined;

  constructor(redis: RedisStore) {
    this.#redis = redis;
    this.client = new ConsoleClient(redis);
  }

  /**
   * A block with a command that is refused, or that needs confirming, is not sent at all. Replies come in a few frames a
   * second, and the block does not wait for whoever reads them.
   */
  async *run(block: Block, signal?: AbortSignal): AsyncGenerator<RunEvent> {
    const trips = tripsOf(block);
    for (const words of block.commands) {
      const refusal = this.#redis.refusalOf([nameOf(words), words[1]]);
      if (refusal) throw refusal;
      requireSupported(words);
    }
    const risks = block.commands.flatMap((words) => {
      const risk = riskOf(words);
      return risk ? [{ command: showCommand(words, 120), risk }] : [];
    });
    if (risks.length > 0 && !block.confirmed) return yield { type: 'ask', risks };
    while (this.#running?.controller.signal.aborted) await this.#running.ended;
    if (this.#running) throw new KeyrowError('refused', msg('tools.consoleBusy'));
    signal?.throwIfAborted();

    const controller = new AbortController();
    signal?.addEventListener('abort', () => controller.abort());
    const exchanges: Exchange[] = [];
    const done = this.#send(block, trips, controller.signal, exchanges).finally(() => {
      this.#running = undefined;
    });
    this.#running = { controller, ended: done.catch(() => {}) };
    for (let isOver = false; !isOver; ) {
      isOver = await settlesWithin(FRAME_MS, done);
      if (exchanges.length > 0) yield { type: 'replies', exchanges: exchanges.splice(0) };
    }
    yield await done;
  }

  /** The run then ends with an account of what ran. */
  cancel(): void {
    this.#running?.controller.abort();
  }

  async #send(block: Block, trips: (readonly Words[])[], signal: AbortSignal, exchanges: Exchange[]): Promise<Done> {
    const { client } = this;
    const done: Done = { type: 'done', roundTrips: 0, ms: 0, unsent: 0 };
    const answered: Answer[] = [];
    let trip: Promise<Answer[]> = Promise.resolve([]);
    let interruption: Promise<CancelOutcome> | undefined;
    const onAbort = () => {
      interruption = interrupt(client, trip);
    };
    signal.addEventListener('abort', onAbort);
    try {
      for (const [index, commands] of trips.entries()) {
        const isPrecondition = commands.length === 1 && PRECONDITION.test(nameOf(commands[0] ?? []));
        const ahead = isPrecondition ? trips.slice(index + 1).flat() : [];
        const { roundTrips, waitedMs } = client;
        trip = client.send(commands, { node: block.node, ahead }, signal);
        const answers = await trip;
        const ms = client.waitedMs - waitedMs;
        done.ms += ms;
        done.roundTrips += client.roundTrips - roundTrips;
        for (const answer of answers) {
          answered.push(answer);
          exchanges.push(this.#show(answer, commands.length > 1 ? undefined : ms));
        }
        if (interruption) return { ...done, cancelled: accountOf(block.commands, answered, await interruption) };
        if (answers[0]?.reply.type === 'error' && ahead.length > 0) return { ...done, unsent: ahead.length };
      }
      return done;
    } finally {
      signal.removeEventListener('abort', onAbort);
      await interruption;
    }
  }

  #show({ words, reply, node }: Answer, ms: number | undefined): Exchange {
    return { ...exchangeOf(words, reply), ms, node: this.#redis.isCluster ? node.address : undefined };
  }
}
