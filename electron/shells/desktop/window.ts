import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { app, BrowserWindow, dialog, Menu, type MessageBoxOptions, nativeTheme } from 'electron';
import { LEAVING_EVENT } from '../../../shared/api/desktop.ts';
import type { Host } from '../../workspace/host.ts';
import { say, standard } from './language.ts';
import { isOurPage, PAGE_URL } from './page.ts';

export const currentWindow = (): BrowserWindow | undefined => BrowserWindow.getAllWindows()[0];

function createWindow(log: Host['log']): BrowserWindow {
  const window = new BrowserWindow({
    name: 'main',
    windowStatePersistence: true,
    title: 'Keyrow',
    width: 1360,
    height: 860,
    minWidth: 1024,
    minHeight: 600,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#101216' : '#ffffff',
    webPreferences: {
      preload: join(app.getAppPath(), 'dist/desktop/preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      // The checker downloads its dictionaries.
      spellcheck: false,
    },
  });

  const page = window.webContents;
  page.setWindowOpenHandler(() => ({ action: 'deny' }));
  page.on('will-navigate', (event) => {
    if (!isOurPage(event.url)) event.preventDefault();
  });
  page.on('context-menu', (_event, { isEditable, selectionText }) => {
    if (!isEditable && !selectionText) return;
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    Menu.buildFromTemplate(roles.map((role) => standard(role))).popup({ window });
  });
  page.on('preload-error', (_event, _path, error) => log(`The preload failed: ${error.message}`));
  page.on('render-process-gone', (_event, { reason }) => log(`The page ended (${reason}). View > Reload restores it.`));
  window.loadURL(PAGE_URL).catch((error) => log(`The page did not load: ${error.message}`));
  return window;
}

/** Brings the window forward, or makes it. */
export function showWindow(log: Host['log']): BrowserWindow {
  const window = currentWindow();
  return window ? bringForward(window) : createWindow(log);
}

function bringForward(window: BrowserWindow): BrowserWindow {
  if (window.isMinimized()) window.restore();
  window.show();
  return window;
}

/**
 * Whether the user chose the first of two buttons. It takes a window because on macOS a message box without one stops the
 * main process, and so every engine, until it is answered.
 */
export async function confirm(window: BrowserWindow, question: MessageBoxOptions): Promise<boolean> {
  const options: MessageBoxOptions = { type: 'question', defaultId: 1, cancelId: 1, ...question };
  return (await dialog.showMessageBox(bringForward(window), options)).response === 0;
}

/** A page that has hung or crashed must not stop a reload or a quit. */
const ANSWER_DEADLINE_MS = 1000;

/**
 * Whether the page may go: it holds no unsaved input, or the user gives that up. `beforeunload` cannot do this here, since
 * Electron needs its answer at once, and a dialog that blocks would stop the engines with their row locks held.
 */
export async function mayLeave(window: BrowserWindow | undefined): Promise<boolean> {
  if (!window) return true;
  const answer = window.webContents
    .executeJavaScript(`!dispatchEvent(new Event('${LEAVING_EVENT}', { cancelable: true }))`)
    .catch(() => false);
  if (!(await Promise.race([answer, sleep(ANSWER_DEADLINE_MS, false, { ref: false })]))) return true;
  return confirm(window, {
    message: say('desktop.discardQuestion'),
    buttons: [say('desktop.discard'), say('desktop.keepEditing')],
  });
}
