import { createHash } from 'node:crypto';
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
  named(await target.route.dial(target.address, target.timeoutMs), target);

/** MariaDB's login is an Ed25519 signature whose seed is the password. Libraries insist on a seed of 32 bytes. */
async function signEd25519(password: string, nonce: Buffer): Promise<Buffer> {
  const { BASE, Fn } = (await import('@noble/curves/ed25519.js')).ed25519.Point;
  const sha512 = (...parts: Uint8Array[]) => createHash('sha512').update(Buffer.concat(parts)).digest();
  const littleEndian = (bytes: Uint8Array) => BigInt(`0x${Buffer.from(bytes).reverse().toString('hex')}`);
  const hashed = (...parts: Uint8Array[]) => Fn.create(littleEndian(sha512(...parts)));

  const seed = sha512(Buffer.from(password));
  const secret = Fn.create((littleEndian(seed.subarray(0, 32)) & (2n ** 254n - 8n)) | (2n ** 254n));
  const r = hashed(seed.subarray(32), nonce);
  const commitment = BASE.multiply(r).toBytes();
  const challenge = hashed(commitment, BASE.multiply(secret).toBytes(), nonce);
  return Buffer.concat([commitment, Fn.toBytes(Fn.add(r, Fn.mul(challenge, secret)))]);
}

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
    // RDS's IAM, LDAP and PAM ask for the password itself, which only the right server may see.
    enableCleartextPlugin: tls?.verify === true,
    authPlugins: { client_ed25519: () => (nonce) => signEd25519(target.password ?? '', nonce) },
    connectTimeout: target.timeoutMs,
    charset: 'utf8mb4',
    multipleStatements: false,
    flags: ['-LOCAL_FILES', '-IGNORE_SPACE'],
  };
}
