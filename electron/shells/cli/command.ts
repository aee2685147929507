import type { Command } from 'commander';

export const EXIT = { done: 0, remaining: 1, error: 2 } as const;

export interface CommonOptions {
  config: string;
  json?: boolean;
  trust?: boolean;
}

/** Adds a command with the options that all of them take. Its action sets `process.exitCode`, or throws. */
export const addCommand = (program: Command, usage: string, description: string): Command =>
  program
    .command(usage)
    .description(description)
    .option('--config <file>', 'the workspace file', './keyrow.yaml')
    .option('--json', 'print one JSON object a line')
    .option('--trust', 'send secrets to the hosts that the workspace file names, without asking');

/** Aborts at the first SIGINT or SIGTERM, so that work can end cleanly. A second one ends the process. */
export function untilInterrupted(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort(new Error('Interrupted.')));
  return controller.signal;
}
