import { protocol, session } from 'electron';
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
