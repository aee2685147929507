import { createHash } from 'node:crypto';
import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import { type ConnectionOptions, createConnection, type ResultSetHeader, type TypeCast } from 'mysql2';
import { DIALECT_NAMES } from '../../../../shared/dialect.ts';
import { hostOf } from '../../net/address.ts';
import { bridge } from '../../net/bridge.ts';
import { direct } from '../../net/route.ts';
import { textRows } from '../catalog.ts';
import type { Client, Driver } from '../connection.ts';
import type { Access, Cell } from '../database.ts';
import type { SqlTarget } from '../target.ts';
import { cascadeParents } from './cascade-parents.ts';
import { mysqlCatalog } from './catalog.ts';
import { mysqlDialect } from './dialect.ts';
import { faultOf, loginFailure } from './failures.ts';
import { awaitLoggedCommits, statusCounter } from './logged-commits.ts';
import { resultColumn } from './result-columns.ts';
import { mysqlServer } from './server.ts';

const certifiedName = (target: SqlTarget): string => target.tls?.servername ?? hostOf(target.address);

/** For an IP address the driver gives TLS no name, and Node then checks the certificate against the stream's `_host`. */
const named = (stream: Duplex, target: SqlTarget): Duplex => Object.assign(stream, { _host: certifiedName(target) });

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
  const dial = () => target.route.dial(address, target.timeoutMs);
  return {
    ...('path' in address ? { socketPath: address.path } : { host: certifiedName(target), port: address.port }),
    ...((tls || target.route !== direct) && { stream: () => named(bridge(dial()), target) }),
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

const asBytes: TypeCast = (field) => field.string('latin1');

/** A `CHAR` is read without padding whatever the server's default, as it is compared and logged. */
const SESSION = `SET NAMES utf8mb4, autocommit = 1, sql_select_limit = 18446744073709551615,
  sql_mode = CONCAT_WS(',', NULLIF(REPLACE(@@sql_mode, 'PAD_CHAR_TO_FULL_LENGTH', ''), ''), 'STRICT_ALL_TABLES', 'NO_AUTO_VALUE_ON_ZERO')`;

async function client(target: SqlTarget, access: Access): Promise<Client> {
  const stream = await target.route.dial(target.address, target.timeoutMs);
  const connection = createConnection({ ...driverOptions(target), stream: named(stream, target), connectTimeout: 0 });
  return {
    stream,
    onError: (listener) => connection.on('error', listener),
    async prepare(query) {
      await once(connection, 'connect').catch((error) => {
        // Through a tunnel the driver hears of the closed stream before it hears why TLS closed it.
        throw (connection as typeof connection & { stream: Duplex }).stream.errored ?? error;
      });
      await query(SESSION);
      // Where statements are logged, InnoDB refuses every write in `READ COMMITTED`.
      const format = access === 'write' && (await query("SHOW VARIABLES LIKE 'binlog_format'")).rows[0]?.[1];
      const level = format === 'STATEMENT' ? 'REPEATABLE READ' : 'READ COMMITTED';
      await query(`SET SESSION TRANSACTION ISOLATION LEVEL ${level}, READ ${access === 'read' ? 'ONLY' : 'WRITE'}`);
    },
    query: (sql) =>
      new Promise((resolve, reject) => {
        connection.query({ sql, rowsAsArray: true, typeCast: asBytes }, (error, result, fields) => {
          if (error) return reject(error);
          const rows = Array.isArray(result) ? (result as Cell[][]) : [];
          const count = (result as ResultSetHeader).affectedRows ?? rows.length;
          resolve({ rows, count, columns: () => fields.map(resultColumn) });
        });
      }),
    cancelStatement: () => `KILL QUERY ${connection.threadId}`,
    end: () => connection.end(),
  };
}

/** MySQL and MariaDB. */
export const mysql: Driver = {
  product: DIALECT_NAMES.mysql,
  client,
  begin: {
    read: ['START TRANSACTION READ ONLY'],
    write: ['START TRANSACTION'],
    snapshot: ['SET TRANSACTION ISOLATION LEVEL REPEATABLE READ', 'START TRANSACTION READ ONLY'],
  },
  faultOf,
  loginFailure,
  async parts(sql) {
    const [[version = '', packetBytes] = []] = await textRows(sql, 'SELECT VERSION(), @@max_allowed_packet');
    const isMariaDb = /mariadb/i.test(version);
    const facts = { ...sql, brand: isMariaDb ? 'MariaDB' : 'MySQL', version };
    return {
      ...facts,
      dialect: mysqlDialect(isMariaDb, Number(packetBytes)),
      catalog: mysqlCatalog(sql, isMariaDb),
      server: mysqlServer(sql, isMariaDb),
      changeLog: {
        awaitCommits: () => awaitLoggedCommits(facts),
        cascadeParents: (table, isHarmless) => cascadeParents(sql, table, isHarmless),
        preparedCommits: () => statusCounter(sql, 'Com_xa_commit'),
      },
    };
  },
};
