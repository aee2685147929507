import { createRouterClient } from '@orpc/server';
import { Notification } from 'electron';
import type { EngineStatus } from '../../shared/engines.ts';
import { messageOf } from '../../shared/errors.ts';
import { router } from '../api/router.ts';
import type { Session } from '../workspace/session.ts';
import { text, translated } from './language.ts';

/** Notifies when an engine becomes held. Returns a function that names the mappings whose engines are not stopped. */
export function followEngines(session: Session, showWindow: () => void): () => string[] {
  const api = createRouterClient(router, { context: { session } });
  let engines: Record<string, EngineStatus> = {};
  // A notification that is collected no longer answers a click.
  const shown = new Map<string, Notification>();

  function notifyHeld({ mapping, reason }: EngineStatus): void {
    if (!Notification.isSupported()) return;
    const notification = new Notification({ title: text().held(mapping), body: reason && translated(reason) });
    shown.set(mapping, notification);
    notification.on('click', showWindow).show();
  }

  async function followWorkspace(signal: AbortSignal): Promise<void> {
    for await (const now of await api.sync.states(undefined, { signal })) {
      if (signal.aborted) return;
      for (const engine of Object.values(now)) {
        if (engine.state === 'held' && engines[engine.mapping]?.state !== 'held') notifyHeld(engine);
      }
      engines = now;
    }
  }

  void (async () => {
    let followed: { id?: string; controller: AbortController } | undefined;
    for await (const state of session.follow()) {
      if (followed && state?.id === followed.id) continue;
      followed?.controller.abort();
      followed = { id: state?.id, controller: new AbortController() };
      engines = {};
      if (state) followWorkspace(followed.controller.signal).catch((error) => session.host.log(messageOf(error)));
    }
  })();

  return () => Object.values(engines).flatMap(({ mapping, state }) => (state === 'stopped' ? [] : [mapping]));
}
