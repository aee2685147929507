import { once } from 'node:events';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { connect } from 'node:tls';
import type { Tls } from '../../../shared/settings/url-options.ts';
import { within } from './route.ts';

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
