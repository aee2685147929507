import type { Exchange, RunEvent, RunMode } from '../../shared/api/console.ts';
import { utf8 } from '../../shared/bytes.ts';
import { showCommand } from '../../shared/console/secrets.ts';
import { nameOf, type Words } from '../../shared/console/words.ts';
import { KeyrowError } from '../../shared/errors.ts';
import type { RedisStore } from '../redis/store.ts';
import { type Answer, ConsoleClient } from './client.ts';
import { exchangeOf } from './format.ts';
import { requireSupported, riskOf } from './risks.ts';

type Done = Extract<RunEvent, { type: 'done' }>;

interface Block {
  commands: readonly Words[];
  mode: RunMode;
  confirmed: boolean;
  node?: string;
}

/** If one of these fails, what follows would run unguarded, in the wrong database or as the wrong user. */
const SETS_THE_SCENE = /^(MULTI|WATCH|SELECT|AUTH)$/;
const SCRIPT = /^(EVAL|EVALSHA|FCALL)(_RO)?$/;

/** The commands of each round trip. `MULTI` goes first and alone, since the server may refuse it. */
function tripsOf({ commands, mode }: Block): (readonly Words[])[] {
  if (mode === 'separate') return commands.map((words) => [words]);
  if (mode === 'pipeline') return [commands];
  const own = commands.map(nameOf).find((name) => /^(MULTI|EXEC|DISCARD|WATCH)$/.test(name));
  if (own) throw new KeyrowError('invalid', `This block has its own ${own}. Run it as separate commands.`);
  return [[[utf8('MULTI')]], [...commands, [utf8('EXEC')]]];
}

/** Runs blocks of commands, one at a time, on connections that no other screen uses. */
export class Runner {
  readonly client: ConsoleClient;
  readonly #redis: RedisStore;
  #running: AbortSignal | undefined;
  #inFlight: readonly Words[] = [];

  constructor(redis: RedisStore) {
    this.#redis = redis;
    this.client = new ConsoleClient(redis);
  }

  /** A block with a command that is refused, or that needs confirming, is not sent at all. */
  async *run(block: Block, signal = new AbortController().signal): AsyncGenerator<RunEvent> {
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
    if (this.#running && !this.#running.aborted) {
      throw new KeyrowError('refused', 'The console is still running a command in another window.');
    }
    this.#running = signal;
    const cancel = () => this.#cancel();
    signal.addEventListener('abort', cancel);
    let done: Done;
    try {
      done = yield* this.#send(trips, block.node, signal);
    } finally {
      signal.removeEventListener('abort', cancel);
      if (this.#running === signal) this.#running = undefined;
    }
    yield done;
  }

  async *#send(
    trips: (readonly Words[])[],
    node: string | undefined,
    signal: AbortSignal,
  ): AsyncGenerator<RunEvent, Done> {
    const done: Done = { type: 'done', roundTrips: 0, ms: 0, unsent: 0 };
    for (const [index, commands] of trips.entries()) {
      const setsTheScene = commands.length === 1 && SETS_THE_SCENE.test(nameOf(commands[0] ?? []));
      const ahead = setsTheScene ? trips.slice(index + 1).flat() : [];
      const { roundTrips, waitedMs } = this.client;
      this.#inFlight = commands;
      const answers = await this.client.send(commands, { node, ahead }, signal);
      this.#inFlight = [];
      const ms = this.client.waitedMs - waitedMs;
      done.ms += ms;
      done.roundTrips += this.client.roundTrips - roundTrips;
      const exchanges = answers.map((answer) => this.#show(answer, commands.length > 1 ? undefined : ms));
      yield { type: 'replies', exchanges };
      if (answers[0]?.reply.type === 'error' && ahead.length > 0) return { ...done, unsent: ahead.length };
    }
    return done;
  }

  #show({ words, reply, node }: Answer, ms: number | undefined): Exchange {
    return { ...exchangeOf(words, reply), ms, node: this.#redis.isCluster ? node.address : undefined };
  }

  /** A script outlives its connection. The server kills it only if it has written nothing, and says no otherwise. */
  #cancel(): void {
    const script = this.#inFlight.map(nameOf).find((name) => SCRIPT.test(name));
    if (script) this.client.lastNode?.call(script.startsWith('F') ? 'FUNCTION' : 'SCRIPT', 'KILL').catch(() => {});
    this.client.close();
  }
}
