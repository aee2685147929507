import { ipcMain, type MessagePortMain, protocol, session } from 'electron';
import { CONNECT_CHANNEL } from '../../../shared/api/desktop.ts';
import type { Backend } from '../../api/backend.ts';
import { pageServer } from '../web/page.ts';

const SCHEME = 'keyrow';
export const PAGE_URL = `${SCHEME}://app/`;

/** In Node a custom scheme's `origin` is "null", so the parts are compared. */
export function isOurPage(address: string | undefined): boolean {
  const url = URL.parse(address ?? '');
  return url?.protocol === `${SCHEME}:` && url.host === 'app';
}

/** Must run before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ]);
}

/** Serves the page, and lets it do nothing that needs a permission but copy. */
export async function serveScheme(): Promise<void> {
  protocol.handle(SCHEME, await pageServer());
  const allowed = (permission: string) => permission === 'clipboard-sanitized-write';
  session.defaultSession.setPermissionRequestHandler((_page, permission, answer) => answer(allowed(permission)));
  session.defaultSession.setPermissionCheckHandler((_page, permission) => allowed(permission));
}

/** Gives the backend to our own page, over the port that it sends. There is one window, so a new page ends the last. */
export function serveIpc(backend: Backend): void {
  let hangUp: (() => void) | undefined;

  const attach = (port: MessagePortMain) => {
    const client = backend.connect((frame) => port.postMessage(frame));
    port.on('message', ({ data }) => client.receive(data));
    port.on('close', client.close);
    port.start();
    return () => {
      client.close();
      port.close();
    };
  };

  ipcMain.on(CONNECT_CHANNEL, ({ senderFrame, ports: [port] }) => {
    if (!port) return;
    if (senderFrame?.parent !== null || !isOurPage(senderFrame.url)) return port.close();
    hangUp?.();
    hangUp = attach(port);
  });
}
