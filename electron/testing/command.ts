import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { endWithProcess } from '../features/demo/servers/scratch.ts';

export const BUILT_CLI = resolve('dist/cli/keyrow.cjs');

/** A running program. `stdout`, `stderr` and `lines` grow as it prints. */
export class RunningCommand {
  stdout = '';
  stderr = '';
  /** The exit status, once it has ended. */
  status: number | null = null;
  readonly child;
  readonly ended: Promise<this>;

  constructor(program: string, args: string[], options: SpawnOptions) {
    this.child = spawn(program, args, options);
    endWithProcess(this.child);
    for (const stream of ['stdout', 'stderr']) {
      this.child[stream].setEncoding('utf8').on('data', (text) => {
        this[stream] += text;
      });
    }
    this.ended = once(this.child, 'close').then(([status]) => Object.assign(this, { status }));
  }

  /** The whole lines printed so far under `--json`, parsed. */
  get lines() {
    return this.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  }

  /** Waits for standard output to match. Rejects if the program ends first. */
  async printed(pattern: RegExp): Promise<RegExpExecArray> {
    while (!pattern.test(this.stdout)) {
      const next = await Promise.race([once(this.child.stdout, 'data'), this.ended]);
      if (next === this && !pattern.test(this.stdout)) {
        throw new Error(`Ended without printing ${pattern}:\n${this.stdout}${this.stderr}`);
      }
    }
    return pattern.exec(this.stdout);
  }

  stop(signal: NodeJS.Signals = 'SIGTERM') {
    this.child.kill(signal);
    return this.ended;
  }
}
