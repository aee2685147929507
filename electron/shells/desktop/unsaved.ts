import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserWindow } from 'electron';
import { LEAVING_EVENT } from '../../../shared/api/desktop.ts';
import { say } from './language.ts';
import { confirm } from './window.ts';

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
