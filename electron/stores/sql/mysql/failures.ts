import { KeyrowError, messageOf } from '../../../../shared/errors.ts';
import { cannotConnect, codeOf, LoginError } from '../../net/failures.ts';
import type { Fault } from '../failures.ts';
import type { SqlTarget } from '../target.ts';

const FAULTS: Partial<Record<Fault, number[]>> = {
  // Shutdown, a killed connection (MariaDB) and an idle one that timed out (MySQL).
  gone: [1053, 1927, 4031],
  denied: [1044, 1045, 1095, 1142, 1143, 1227, 1345, 1370],
  readOnly: [1792],
  lockConflict: [1205, 1213, 3572],
  duplicateKey: [1062],
  noSuchTable: [1146],
  tooLarge: [1153],
  server: [1290, 1836, 1021, 1030, 1114, 1054, 1317, 1665],
};

/** The server's error number. Absent when the failure is the network's. */
export const errnoOf = (error: unknown): number | undefined =>
  error instanceof Error && 'sqlState' in error && 'errno' in error ? Number(error.errno) : undefined;

export function faultOf(cause: unknown): Fault | undefined {
  const errno = errnoOf(cause);
  if (errno === undefined) return undefined;
  return (Object.keys(FAULTS) as Fault[]).find((fault) => FAULTS[fault]?.includes(errno)) ?? 'row';
}

export function loginFailure(target: SqlTarget, server: string, cause: unknown): KeyrowError {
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
