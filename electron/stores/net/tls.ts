import { once } from 'node:events';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { connect } from 'node:tls';
import { within } from './route.ts';

export interface Tls {
  /** PEM text, like `cert` and `key`. */
  ca?: string;
  cert?: string;
  key?: string;
  passphrase?: string;
  /** The name that the certificate must carry, if not the host's. */
  servername?: string;
  verify: boolean;
}

export async function secure(socket: Duplex, host: string, tls: Tls, timeoutMs: number): Promise<Duplex> {
  const { verify, servername = host, ...identity } = tls;
  const stream = connect({
    ...identity,
    socket,
    host: servername,
    servername: isIP(servername) ? undefined : servername,
    rejectUnauthorized: verify,
  });
  await within(timeoutMs, stream, once(stream, 'secureConnect'));
  return stream;
}
