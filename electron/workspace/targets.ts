import { createPrivateKey, X509Certificate } from 'node:crypto';
import { posix } from 'node:path';
import { createSecureContext } from 'node:tls';
import { KeyrowError, wordingOf } from '../../shared/errors.ts';
import { type Message, msg } from '../../shared/messages/message.ts';
import type { ConnectionBlock } from '../../shared/settings/connection.ts';
import type { Side } from '../../shared/settings/mapping.ts';
import {
  DEFAULT_PORTS,
  notesOn,
  parseUrl,
  soleVariable,
  splitHostPort,
  type UrlParts,
} from '../../shared/settings/url.ts';
import type { Tls } from '../../shared/settings/url-options.ts';
import { type Address, hostPort, isLoopback } from '../stores/net/address.ts';
import { LoginError } from '../stores/net/failures.ts';
import { direct, TIMEOUT_MS } from '../stores/net/route.ts';
import { openRedis } from '../stores/redis/open.ts';
import type { RedisTarget } from '../stores/redis/target.ts';
import { lacksTls } from '../stores/sql/failures.ts';
import type { SqlTarget } from '../stores/sql/target.ts';
import type { ConnectionReader } from './connection-reader.ts';
import { withNewRoute } from './portable-targets.ts';
import { readTunnel } from './tunnel-settings.ts';

export const SINGLE_NODE = 'single node';
const SENTINEL_PORT = 26379;
const invalid = (message: Message) => new KeyrowError('invalid', message);

/** Where a URL leaves two ways to connect, the second is tried `after` a certain failure of the first. */
export interface Targets<Target> {
  first: Target;
  second?: { target: Target; after(error: unknown): boolean | Promise<boolean> };
}

function readUrl(reader: ConnectionReader<Side>, url: string): Omit<UrlParts, 'password'> & { password?: string } {
  const whole = soleVariable(url);
  const parts = whole ? parseUrl(reader.side, reader.variable(whole)) : parseUrl(reader.side, url, reader.variable);
  const written = whole ? undefined : parseUrl(reader.side, url);
  // An empty variable would quietly mean this machine, or database 0.
  const empty = (['host', 'port', 'database'] as const).find((part) => written?.[part] && !parts[part]);
  if (empty) throw invalid(msg('workspace.emptyVariable', { empty, written: written?.[empty] }));
  return { ...parts, password: reader.secret('password', written?.password, parts.password) };
}

/** Goes by the key and not by the error, which Node's OpenSSL and Electron's BoringSSL word differently. */
function needsPassphrase({ key, passphrase }: Pick<Tls, 'key' | 'passphrase'>): boolean {
  if (!key || !/BEGIN ENCRYPTED PRIVATE KEY|Proc-Type: *4,ENCRYPTED/.test(key)) return false;
  try {
    createPrivateKey({ key, passphrase });
    return false;
  } catch {
    return true;
  }
}

export async function readTls(
  reader: ConnectionReader,
  block: Pick<ConnectionBlock, 'tls'>,
  inUrl?: Tls,
): Promise<Tls | undefined> {
  if (block.tls === false && inUrl) throw invalid(msg('workspace.tlsContradictsUrl'));
  // A block verifies unless it says otherwise itself.
  const tls = block.tls ? { ...inUrl, verify: true, ...(block.tls !== true && block.tls) } : inUrl;
  if (!tls) return undefined;
  if (!tls.cert !== !tls.key) throw invalid(msg('workspace.clientCertificateNeedsBoth'));
  const identity = {
    ca: tls.ca && (await reader.pem(tls.ca)),
    cert: tls.cert && (await reader.pem(tls.cert)),
    key: tls.key && (await reader.pem(tls.key, 'workspace.clientCertificate')),
    passphrase: tls.key && reader.secret('tls.passphrase', tls.passphrase),
  };
  try {
    // An unreadable CA would otherwise pass silently, and fail later as an unknown issuer.
    if (identity.ca) new X509Certificate(identity.ca);
    createSecureContext(identity);
  } catch (cause) {
    if (needsPassphrase(identity)) {
      throw new LoginError('tls.passphrase', msg('workspace.clientCertificateKeyNeedsPassphrase'));
    }
    throw invalid(msg('workspace.caCertKey', { reason: wordingOf(cause) }));
  }
  return { ...identity, servername: tls.servername && reader.text(tls.servername), verify: tls.verify };
}

/** PostgreSQL's clients name the folder that holds the socket. */
const socketPath = ({ dialect, socket, port }: Pick<UrlParts, 'dialect' | 'socket' | 'port'>): string =>
  dialect === 'postgres' && !/\.s\.PGSQL\.\d+$/.test(socket)
    ? posix.join(socket, `.s.PGSQL.${port || DEFAULT_PORTS.postgres}`)
    : socket;

async function readCommon(reader: ConnectionReader<Side>, block: ConnectionBlock) {
  const url = await reader.at('url', () => readUrl(reader, block.url));
  const defaultPort = block.sentinel || url.sentinel ? SENTINEL_PORT : DEFAULT_PORTS[url.dialect ?? 'redis'];
  const address = await reader.at<Address>('url', () =>
    url.socket ? { path: socketPath(url) } : hostPort(url, defaultPort),
  );
  const { ssh } = block;
  const target = {
    address,
    username: url.username || undefined,
    password: url.password || undefined,
    tls: await reader.at('tls', () => readTls(reader, block, url.tls)),
    route: ssh === undefined ? direct : await reader.at('ssh', () => readTunnel(reader, ssh)),
    readOnly: block.readOnly ?? false,
    timeoutMs: TIMEOUT_MS,
  };
  reader.notes.push(...notesOn({ ...url, tls: block.tls ? undefined : url.tls }));
  return { url, target };
}

/** A server that needs no login would let any password in, as its default user. */
const needsLogin = (target: RedisTarget): Promise<boolean> =>
  openRedis({ ...withNewRoute(target), username: undefined, password: undefined }).then(
    (store) => store.close().then(() => false),
    (error) => error instanceof LoginError,
  );

export async function redisTargets(
  reader: ConnectionReader<Side>,
  block: ConnectionBlock,
): Promise<Targets<RedisTarget>> {
  const { url, target } = await readCommon(reader, block);
  const sentinel = await reader.at('sentinel', () => {
    const named = block.sentinel ?? url.sentinel;
    const written = typeof named === 'string' ? { name: named } : named;
    if (written && block.cluster) throw invalid(msg('workspace.notWithCluster'));
    return (
      written && {
        name: reader.text(written.name),
        others: (written.nodes ?? url.otherSentinels).map((node) =>
          hostPort(splitHostPort(reader.text(node)), SENTINEL_PORT),
        ),
        username: written.username && reader.text(written.username),
        password: reader.secret('sentinel.password', written.password),
      }
    );
  });
  const cluster = reader.options.answers?.[SINGLE_NODE] === undefined ? block.cluster : false;
  const asWritten = { ...target, db: Number(url.database), sentinel, cluster };
  if (!url.passwordMayBeUser) return { first: asWritten };
  const asUser = { ...asWritten, username: target.password, password: reader.secret('password') };
  const after = async (error: unknown) => error instanceof LoginError && (await needsLogin(asUser));
  return { first: asUser, second: { target: asWritten, after } };
}

export async function sqlTargets(reader: ConnectionReader<Side>, block: ConnectionBlock): Promise<Targets<SqlTarget>> {
  const { url, target } = await readCommon(reader, block);
  await reader.at('url', () => {
    if (!url.database) throw invalid(msg('workspace.databaseMissing'));
  });
  const unforgeable = isLoopback(target.address) || block.ssh !== undefined;
  const allowPublicKeyRetrieval = block.allowPublicKeyRetrieval ?? url.allowPublicKeyRetrieval ?? unforgeable;
  const { dialect = 'mysql', database, schema, timezone } = url;
  const asWritten = { ...target, dialect, database, schema, timezone, allowPublicKeyRetrieval };
  if (!url.prefersTls || block.tls !== undefined) return { first: asWritten };
  reader.notes.push(msg('workspace.urlOnlyPrefersTls'));
  return { first: { ...asWritten, tls: { verify: false } }, second: { target: asWritten, after: lacksTls } };
}
