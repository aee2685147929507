import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import type { Backend } from '../../api/backend.ts';
import { scratchFolder } from '../../features/demo/servers/scratch.ts';
import type { CommonOptions } from '../cli/command.ts';
import { printJson, printText } from '../cli/output.ts';
import { serveWeb } from './server.ts';

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'open', win32: 'explorer.exe' };

/**
 * Opens the default browser, if there is one. Any user can read a process's arguments, so the browser is given a
 * private file that leads to the address, not the address and its token.
 */
function openBrowser(url: string): void {
  const file = join(scratchFolder(), 'keyrow.html');
  writeFileSync(file, `<!doctype html><meta http-equiv="refresh" content="0;url=${url}">`, { mode: 0o600 });
  spawn(OPENERS[process.platform] ?? 'xdg-open', [file], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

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
