import { type Command, InvalidArgumentError } from 'commander';
import type { Backend } from '../../api/backend.ts';
import type { CommonOptions } from '../cli/command.ts';
import { printJson, printText } from '../cli/output.ts';
import { openBrowser } from './open-browser.ts';
import { serveWeb } from './server.ts';

export interface ServeOptions extends CommonOptions {
  port?: number;
  open: boolean;
}

function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a number up to 65535.');
  return Number(text);
}

export const withServeOptions = (command: Command): Command =>
  command
    .option('--port <number>', 'the port on 127.0.0.1 (default: a free one)', parsePort)
    .option('--no-open', 'print the address without opening a browser');

/** npm passes on the Ctrl-C that the terminal has already sent, so a signal this soon after is the same one. */
const ECHO_MS = 1000;

/** Resolves at the first signal, so that engines can finish their writes, and exits at a later one. */
const askedToStop = () =>
  new Promise<void>((resolve) => {
    let firstAt: number | undefined;
    for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
      process.on(name, () => {
        firstAt ??= Date.now();
        if (Date.now() - firstAt > ECHO_MS) process.exit(130);
        resolve();
      });
    }
  });

/** Runs `prepare`, then serves the interface until the process is interrupted or its terminal closes. */
export async function serveUntilInterrupted(
  backend: Backend,
  options: ServeOptions,
  prepare: () => Promise<void>,
): Promise<void> {
  const shell = await serveWeb(backend, options.port);
  const interrupted = askedToStop();
  try {
    await prepare();
    if (options.json) printJson({ type: 'listening', url: shell.url });
    else printText(`Keyrow is at ${shell.url}\nKeep that address to yourself. Ctrl-C stops Keyrow.`);
    if (options.open && process.stdout.isTTY) openBrowser(shell.url);
    await interrupted;
  } finally {
    shell.close();
    await backend.session.close();
  }
}
