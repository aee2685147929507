import { KeyrowError, messageOf } from '../../../shared/errors.ts';
import { showAddress } from '../net/address.ts';
import { cannotConnect, codeOf, connectionLost, LoginError } from '../net/failures.ts';
import type { SqlTarget } from './target.ts';

const NO_RIGHT = new Set([1044, 1045, 1095, 1142, 1143, 1227, 1345, 1370]);
/** Shutdown, a killed connection (MariaDB) and an idle one that timed out (MySQL). */
const GOING_AWAY = new Set([1053, 1927, 4031]);
const READ_ONLY_TRANSACTION = 1792;
export const NO_SUCH_TABLE = 1146;

export const serverOf = (target: SqlTarget): string => `MySQL at ${showAddress(target.address)}`;

/** The server's error number. Absent when the failure is the network's. */
export const errnoOf = (error: unknown): number | undefined =>
  error instanceof Error && 'sqlState' in error && 'errno' in error ? Number(error.errno) : undefined;

export function statementFailure(target: SqlTarget, cause: unknown): KeyrowError {
  const errno = errnoOf(cause);
  if (errno === undefined || GOING_AWAY.has(errno)) return connectionLost(serverOf(target), cause);
  if (NO_RIGHT.has(errno)) {
    return new KeyrowError('denied', `The MySQL account lacks a right: ${messageOf(cause)}`, { cause });
  }
  return new KeyrowError(errno === READ_ONLY_TRANSACTION ? 'refused' : 'server', messageOf(cause), { cause });
}

export const lacksTls = (error: unknown): boolean =>
  error instanceof Error && codeOf(error.cause) === 'HANDSHAKE_NO_SSL_SUPPORT';

export function loginFailure(target: SqlTarget, cause: unknown): KeyrowError {
  const server = serverOf(target);
  const user = `"${target.username ?? ''}"`;
  const failure = (code: KeyrowError['code'], text: string) => new KeyrowError(code, `${server} ${text}`, { cause });
  switch (errnoOf(cause)) {
    case 1045:
    case 1698: {
      // A user without a password may be a user and a password whose colon is missing.
      const problem = target.password ? `wrong user name or password for ${user}` : 'this user needs a password';
      const tls = target.tls?.cert ? '' : ` (or the account requires ${target.tls ? 'a client certificate' : 'TLS'})`;
      return new LoginError('password', `${server} refused the login: ${problem}${tls}.`, { cause });
    }
    case 1044:
      return failure('denied', `gives ${user} no right to the database "${target.database}", if it exists.`);
    case 1049:
      return failure('invalid', `has no database "${target.database}".`);
    case 1130:
      return failure('denied', `has no account for this machine: ${messageOf(cause)}`);
    case 3159:
      return failure('denied', 'accepts only TLS connections. Turn tls on.');
    case 1820:
    case 1862:
    case 3118:
    case 4151:
      return failure('denied', `refused the login: ${messageOf(cause)}`);
  }
  if (messageOf(cause).includes('allowPublicKeyRetrieval')) {
    return failure(
      'denied',
      'needs its public key for a password login, and without TLS that key could be forged. ' +
        'Use tls or ssh, or set allowPublicKeyRetrieval: true.',
    );
  }
  if (codeOf(cause) === 'MYSQL_CLEAR_PASSWORD_NOT_ENABLED') {
    return failure(
      'denied',
      'asks for the password itself, which Keyrow sends only over TLS with a verified certificate.',
    );
  }
  const plugin = /using unknown plugin (\w+)/.exec(messageOf(cause))?.[1];
  if (plugin)
    return failure('denied', `asks for the login method ${plugin}, which Keyrow does not have. Use another account.`);
  const closed = codeOf(cause) === 'PROTOCOL_CONNECTION_LOST';
  return cannotConnect(server, closed ? Object.assign(new Error('Closed', { cause }), { code: 'ECONNRESET' }) : cause);
}
