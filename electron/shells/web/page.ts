import { readdir, readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

const HEADERS = {
  'Content-Security-Policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self' data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-cache',
};

/** Serves the built interface, in both shells. A request only picks from the files listed at the start. */
export async function pageServer(): Promise<(request: Pick<Request, 'method' | 'url'>) => Promise<Response>> {
  const folder = join(fileURLToPath(import.meta.url), '../../renderer');
  const files = new Map<string, { path: string; type: string }>();
  for (const name of await readdir(folder, { recursive: true })) {
    const type = TYPES[extname(name)];
    const address = name === 'index.html' ? '/' : `/${name.replaceAll(sep, '/')}`;
    if (type) files.set(address, { path: join(folder, name), type });
  }

  return async ({ method, url }) => {
    const file = method === 'GET' && files.get(URL.parse(url)?.pathname ?? '');
    if (!file) return new Response('Not found', { status: 404, headers: HEADERS });
    return new Response(await readFile(file.path), { headers: { ...HEADERS, 'Content-Type': file.type } });
  };
}
