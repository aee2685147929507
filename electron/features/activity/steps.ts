import type { Monitored } from './monitor.ts';

/** What one client did with no other client in between. */
export interface Step {
  client: string;
  kind: 'command' | 'transaction' | 'script';
  /** The command itself, the `MULTI`, or the call of the script. */
  head: Monitored;
  /** What ran, in order. For a plain command, that command. */
  commands: Monitored[];
}

const SCRIPT_CALL = /^(EVAL|EVALSHA|FCALL)(_RO)?$/;
const KEPT_COMMANDS = 1000;
const OPEN_TRANSACTIONS = 10_000;

/**
 * Groups one server's `MONITOR` lines. The server reports `MULTI` when it arrives, and the queued commands only when
 * `EXEC` runs them, so an aborted transaction is an empty one. A script's calls follow its `EVAL` without a client.
 */
export class StepGrouper {
  readonly #onStep: (step: Step) => void;
  readonly #transactions = new Map<string, Step>();
  #script: Step | undefined;
  #caller: Step | undefined;

  constructor(onStep: (step: Step) => void) {
    this.#onStep = onStep;
  }

  add(line: Monitored): void {
    const { client, name } = line;
    if (client === 'lua') {
      keep(this.#caller, line);
      return;
    }
    this.flush();
    const transaction = this.#transactions.get(client);
    if (name === 'MULTI') {
      if (this.#transactions.size >= OPEN_TRANSACTIONS) this.#transactions.clear();
      this.#transactions.set(client, { client, kind: 'transaction', head: line, commands: [] });
    } else if (transaction && (name === 'EXEC' || name === 'DISCARD')) {
      this.#transactions.delete(client);
      this.#onStep(transaction);
    } else if (transaction) {
      keep(transaction, line);
      this.#caller = transaction;
    } else if (SCRIPT_CALL.test(name)) {
      this.#script = { client, kind: 'script', head: line, commands: [] };
      this.#caller = this.#script;
    } else {
      this.#onStep({ client, kind: 'command', head: line, commands: [line] });
    }
  }

  /** Nothing marks the end of a script: call this when the server has gone quiet. */
  flush(): void {
    if (this.#script) this.#onStep(this.#script);
    this.#script = undefined;
    this.#caller = undefined;
  }
}

function keep(step: Step | undefined, line: Monitored): void {
  if (step && step.commands.length < KEPT_COMMANDS) step.commands.push(line);
}
