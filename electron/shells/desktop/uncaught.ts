import { inspect } from 'node:util';
import { type BrowserWindow, shell } from 'electron';
import type { Host } from '../../workspace/host.ts';
import { text } from './language.ts';
import { confirm } from './window.ts';

/**
 * Logs what nothing else caught, and tells the user of the first exception. Left to itself, Electron would log nothing and
 * show an error box that stops the main process, and so every engine, until it is closed.
 */
export function reportUncaught(log: Host['log'], logFile: string, showWindow: () => BrowserWindow): void {
  const record = (error: unknown) => log((error instanceof Error && error.stack) || inspect(error));
  process.on('unhandledRejection', record).on('uncaughtException', record);
  process.once('uncaughtException', async () => {
    const { unexpected, unexpectedDetail, showLog, close } = text();
    const question = { message: unexpected, detail: unexpectedDetail, buttons: [showLog, close] };
    if (await confirm(showWindow(), { ...question, type: 'error' })) shell.showItemInFolder(logFile);
  });
}
