import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { MAX_FRAME_BYTES, SOCKET_PATH, SOCKET_PROTOCOL } from '../../../shared/api/transport.ts';
import { KeyrowError, messageOf } from '../../../shared/errors.ts';
import type { Backend } from '../../api/backend.ts';
import { pageServer } from './page.ts';

/** A page that lets this much pile up unread is cut off. It connects again by itself. */
const MAX_QUEUED_BYTES = 256 * 2 ** 20;

interface WebShell {
  /** Holds the token, so whoever has it has the databases. */
  readonly url: string;
  close(): void;
}

/** A browser can set no header on a WebSocket, so the token comes as the second subprotocol. */
function hasToken(request: IncomingMessage, token: string): boolean {
  const offered = Buffer.from(request.headers['sec-websocket-protocol']?.split(',')[1]?.trim() ?? '');
  return offered.length === token.length && timingSafeEqual(offered, Buffer.from(token));
}

function attach(socket: WebSocket, backend: Backend): void {
  const client = backend.connect((frame) => {
    if (socket.bufferedAmount > MAX_QUEUED_BYTES) return socket.terminate();
    return new Promise((sent) => socket.send(frame, () => sent()));
  });
  socket.on('message', (data: Buffer, isBinary) => client.receive(isBinary ? new Uint8Array(data) : data.toString()));
  socket.on('error', (error) => backend.session.host.log(`The window's connection failed: ${error.message}`));
  socket.on('close', client.close);
}

/** Serves the interface and the API on loopback, to pages that come from this very address and hold its token. */
export async function serveWeb(backend: Backend, port = 0): Promise<WebShell> {
  const servePage = await pageServer();
  const token = randomBytes(32).toString('base64url');
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_FRAME_BYTES,
    handleProtocols: () => SOCKET_PROTOCOL,
  });

  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening').catch((error) => {
    throw new KeyrowError('invalid', `Cannot listen on port ${port}. Choose another with --port. (${error.code})`);
  });
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const origin = `http://${host}`;

  server.on('request', async ({ headers, method = '', url }, response) => {
    if (headers.host !== host) return response.writeHead(403).end(`Open Keyrow by the address that it printed.`);
    try {
      const page = await servePage({ method, url: origin + url });
      response.writeHead(page.status, Object.fromEntries(page.headers)).end(Buffer.from(await page.arrayBuffer()));
    } catch (error) {
      backend.session.host.log(messageOf(error));
      response.writeHead(500).end();
    }
  });

  server.on('upgrade', (request, socket, head) => {
    const { headers, url } = request;
    if (headers.host === host && headers.origin === origin && url === SOCKET_PATH && hasToken(request, token)) {
      sockets.handleUpgrade(request, socket, head, (opened) => attach(opened, backend));
    } else {
      socket.on('error', () => socket.destroy()).end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
    }
  });

  return {
    url: `${origin}/#token=${token}`,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
}
