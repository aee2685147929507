import { once } from 'node:events';
import { userInfo } from 'node:os';
import type { Duplex } from 'node:stream';
import pg from 'pg';
import { hostOf } from '../../net/address.ts';
import { within } from '../../net/route.ts';
import { secure } from '../../net/tls.ts';
import { NO_TLS } from '../failures.ts';
import type { SqlTarget } from '../target.ts';

const TLS_REQUEST = Buffer.from('0000000804d2162f', 'hex');

/** Each of these changes how values are printed or read, and a role or a database may set it. */
const SETTINGS = {
  DateStyle: 'ISO,YMD',
  IntervalStyle: 'postgres',
  TimeZone: 'UTC',
  bytea_output: 'hex',
  extra_float_digits: '3',
  standard_conforming_strings: 'on',
};

/** Through the tunnel and TLS, which PostgreSQL starts only when it is asked to. */
async function dial({ route, address, tls, timeoutMs }: SqlTarget): Promise<Duplex> {
  const socket = await route.dial(address, timeoutMs);
  if (!tls) return socket;
  socket.write(TLS_REQUEST);
  const [answer] = await within(timeoutMs, socket, once(socket, 'data'));
  // Anything after the one byte would be taken for part of the encrypted session.
  if (String(answer) === 'S') return secure(socket, hostOf(address), tls, timeoutMs);
  socket.destroy();
  throw Object.assign(new Error('The server does not support TLS'), { code: NO_TLS });
}

/**
 * A connection that gives every value as the server's text. No `PG*` variable or `.pgpass` has a say in it. Failures are
 * the driver's own.
 */
export async function connectClient(
  target: SqlTarget,
  { settings, replication }: { settings?: Record<string, string | undefined>; replication?: 'database' } = {},
): Promise<pg.Client> {
  const stream = await dial(target);
  const all = { ...SETTINGS, ...(target.schema && { search_path: target.schema }), ...settings };
  const client = new pg.Client({
    // The driver connects its stream itself.
    stream: () =>
      Object.assign(stream, { setNoDelay() {}, connect: () => process.nextTick(() => stream.emit('connect')) }),
    ssl: false,
    user: target.username ?? userInfo().username,
    password: () => target.password ?? '',
    database: target.database,
    application_name: 'keyrow',
    options: Object.entries(all)
      .flatMap(([name, value]) => (value ? `-c ${name}=${value.replace(/[\s\\]/g, '\\$&')}` : []))
      .join(' '),
    types: { getTypeParser: () => String },
    ...{ host: 'localhost', replication: replication ?? 'false' },
  });
  // A lost connection also fails whatever waits on it.
  client.on('error', () => {});
  await within(target.timeoutMs, stream, client.connect());
  return client;
}
