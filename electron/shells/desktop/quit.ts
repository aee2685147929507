import { setTimeout as sleep } from 'node:timers/promises';
import { app, type BrowserWindow } from 'electron';
import type { Session } from '../../workspace/session.ts';
import { say } from './language.ts';
import { confirm, currentWindow, mayLeave } from './window.ts';

/** Engines save their checkpoints as they go, so one that is cut off loses nothing. */
const STOP_DEADLINE_MS = 10_000;

async function mayStop(running: string[], showWindow: () => BrowserWindow): Promise<boolean> {
  if (running.length === 0) return true;
  return confirm(showWindow(), {
    message: say('desktop.quitQuestion'),
    detail: say('desktop.quitDetail', { mappings: running.join(', ') }),
    buttons: [say('desktop.quit'), say('desktop.stay')],
  });
}

/** Holds every way of quitting back until the user has agreed, if input is unsaved or engines run, and the workspace has closed. */
export function quitCleanly(session: Session, runningEngines: () => string[], showWindow: () => BrowserWindow): void {
  let phase: 'running' | 'closing' | 'closed' = 'running';

  async function holdBack(event: { preventDefault(): void }): Promise<void> {
    if (phase === 'closed') return;
    event.preventDefault();
    if (phase === 'closing') return;
    phase = 'closing';
    if (!(await mayLeave(currentWindow())) || !(await mayStop(runningEngines(), showWindow))) {
      phase = 'running';
      return;
    }
    await Promise.race([Promise.allSettled([session.close()]), sleep(STOP_DEADLINE_MS, null, { ref: false })]);
    phase = 'closed';
    // A quit asked for while Electron is still cancelling the last one is dropped.
    setImmediate(() => app.quit());
  }

  function askBeforeClosing(window: BrowserWindow): void {
    let isAgreed = false;
    window.on('close', async (event) => {
      if (isAgreed || phase === 'closed') return;
      event.preventDefault();
      isAgreed = await mayLeave(window);
      if (isAgreed && !window.isDestroyed()) window.close();
    });
  }

  app.on('before-quit', holdBack);
  // On macOS an app, and so its engines, outlives its window. Elsewhere closing the window is quitting.
  const isMac = process.platform === 'darwin';
  if (isMac) app.on('window-all-closed', () => {});
  app.on('browser-window-created', (_event, window) =>
    isMac ? askBeforeClosing(window) : window.on('close', holdBack),
  );
}
