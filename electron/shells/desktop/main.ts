import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { app, type BrowserWindow, dialog, shell } from 'electron';
import { wordingOf } from '../../../shared/errors.ts';
import { Backend } from '../../api/backend.ts';
import type { Host } from '../../workspace/host.ts';
import { dataFolder } from '../../workspace/node-host.ts';
import { limitHeapGrowth } from '../heap.ts';
import { followEngines } from './engines.ts';
import { createHost, openLog } from './host.ts';
import { followPageLanguage, say, translated } from './language.ts';
import { installMenu } from './menu.ts';
import { registerScheme, serveIpc, serveScheme } from './page.ts';
import { quitCleanly } from './quit.ts';
import { confirm, showWindow } from './window.ts';

/**
 * Logs what nothing else caught, and tells the user of the first exception. Left to itself, Electron would log nothing and
 * show an error box that stops the main process, and so every engine, until it is closed.
 */
function reportUncaught(log: Host['log'], logFile: string, showWindow: () => BrowserWindow): void {
  const record = (error: unknown) => log((error instanceof Error && error.stack) || inspect(error));
  process.on('unhandledRejection', record).on('uncaughtException', record);
  process.once('uncaughtException', async () => {
    const question = {
      message: say('desktop.unexpected'),
      detail: say('desktop.unexpectedDetail'),
      buttons: [say('desktop.showLog'), say('desktop.close')],
    };
    if (await confirm(showWindow(), { ...question, type: 'error' })) shell.showItemInFolder(logFile);
  });
}

async function start(): Promise<void> {
  const folder = join(dataFolder(), 'desktop');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  app.setPath('userData', folder);
  if (!app.requestSingleInstanceLock()) return app.quit();
  // Windows shows notifications only under the installer's id.
  if (process.platform === 'win32') app.setAppUserModelId('app.keyrow.desktop');
  registerScheme();
  limitHeapGrowth();

  await app.whenReady();
  const logFile = join(folder, 'keyrow.log');
  const log = openLog(logFile);
  const show = () => showWindow(log);
  const backend = new Backend(createHost(log));
  await serveScheme();
  reportUncaught(log, logFile, show);
  serveIpc(backend);
  // Linux has no defaults for these.
  app.setAboutPanelOptions({ applicationName: 'Keyrow', applicationVersion: app.getVersion() });
  installMenu(logFile);
  followPageLanguage(() => installMenu(logFile));
  quitCleanly(backend.session, followEngines(backend, show), show);
  show();
  app.on('second-instance', show);
  app.on('activate', show);
}

start().catch((error) => {
  dialog.showErrorBox(say('desktop.notStarted'), translated(wordingOf(error)));
  app.exit(1);
});
