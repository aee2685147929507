import type { Duplex } from 'node:stream';
import type { ConnectionOptions } from 'mysql2';
import { hostOf } from '../net/address.ts';
import { bridge } from '../net/bridge.ts';
import { direct } from '../net/route.ts';
import type { SqlTarget } from './target.ts';

const certifiedName = (target: SqlTarget): string => target.tls?.servername ?? hostOf(target.address);

/** For an IP address the driver gives TLS no name, and Node then checks the certificate against the stream's `_host`. */
const named = (stream: Duplex, target: SqlTarget): Duplex => Object.assign(stream, { _host: certifiedName(target) });

export const dial = async (target: SqlTarget): Promise<Duplex> =>
  named(await target.route.dial(target.address, target.patienceMs), target);

export function driverOptions(target: SqlTarget): ConnectionOptions {
  const { address, tls } = target;
  return {
    ...('path' in address ? { socketPath: address.path } : { host: certifiedName(target), port: address.port }),
    ...((tls || target.route !== direct) && { stream: () => named(bridge(dial(target)), target) }),
    user: target.username,
    password: target.password,
    database: target.database,
    ssl: tls && {
      ca: tls.ca,
      cert: tls.cert,
      key: tls.key,
      passphrase: tls.passphrase,
      rejectUnauthorized: tls.verify,
      verifyIdentity: tls.verify,
    },
    allowPublicKeyRetrieval: target.allowPublicKeyRetrieval,
    connectTimeout: target.patienceMs,
    charset: 'utf8mb4',
    multipleStatements: false,
    flags: ['-LOCAL_FILES', '-IGNORE_SPACE'],
  };
}
