import { app, Notification } from 'electron';
import type { EngineStatus } from '../../../shared/engines.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { Backend } from '../../api/backend.ts';
import { say, translated } from './language.ts';
import { currentWindow } from './window.ts';

type Engines = Record<string, EngineStatus>;

const heldIn = (engines: Engines): EngineStatus[] => Object.values(engines).filter(({ state }) => state === 'held');

/** For where a notification cannot be shown, as in an unsigned app on macOS. */
function drawAttention(): void {
  if (app.dock) app.dock.bounce('critical');
  else currentWindow()?.flashFrame(true);
}

/**
 * Notifies when an engine becomes held, and counts the held ones on the app's icon. Returns a function that names the
 * mappings whose engines are not stopped.
 */
export function followEngines(backend: Backend, showWindow: () => void): () => string[] {
  const { session } = backend;
  let engines: Engines = {};
  // A notification that is collected no longer answers a click.
  const shown = new Map<string, Notification>();

  function notifyHeld({ mapping, reason }: EngineStatus): void {
    if (!Notification.isSupported()) {
      drawAttention();
      return;
    }
    const notification = new Notification({
      title: say('desktop.held', { mapping }),
      body: reason && translated(reason),
    });
    shown.set(mapping, notification);
    notification.on('click', showWindow).on('failed', drawAttention).show();
  }

  function update(now: Engines): void {
    const held = heldIn(now);
    for (const engine of held) if (engines[engine.mapping]?.state !== 'held') notifyHeld(engine);
    if (held.length !== heldIn(engines).length) app.setBadgeCount(held.length);
    engines = now;
  }

  async function followWorkspace(signal: AbortSignal): Promise<void> {
    const running = backend.services.engines();
    for await (const now of running.changed.follow(() => running.states, signal)) if (!signal.aborted) update(now);
  }

  void (async () => {
    let followed: { id?: string; controller: AbortController } | undefined;
    for await (const state of session.follow()) {
      if (followed && state?.id === followed.id) continue;
      followed?.controller.abort();
      followed = { id: state?.id, controller: new AbortController() };
      update({});
      if (state) followWorkspace(followed.controller.signal).catch((error) => session.host.log(messageOf(error)));
    }
  })();

  return () => Object.values(engines).flatMap(({ mapping, state }) => (state === 'stopped' ? [] : [mapping]));
}
