import { KeyrowError, messageOf } from '../../../../shared/errors.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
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

export function loginFailure(target: SqlTarget, server: Message, cause: unknown): KeyrowError {
  const user = `"${target.username ?? ''}"`;
  const failure = (code: KeyrowError['code'], message: Message) => new KeyrowError(code, message, { cause });
  switch (errnoOf(cause)) {
    case 1045:
    case 1698: {
      // A user without a password may be a user and a password whose colon is missing.
      const problem = target.password ? msg('sql.wrongLogin', { user }) : msg('sql.userNeedsPassword');
      const requirement = target.tls ? msg('sql.clientCertificate') : 'TLS';
      return new LoginError(
        'password',
        target.tls?.cert
          ? msg('redis.refusedLogin', { server, problem })
          : msg('sql.loginRefusedOrNeedsTls', { server, problem, requirement }),
        { cause },
      );
    }
    case 1044:
      return failure('denied', msg('sql.databaseForbidden', { server, user, database: target.database }));
    case 1049:
      return failure('invalid', msg('sql.hasNoDatabase', { server, database: target.database }));
    case 1130:
      return failure('denied', msg('sql.noAccountForHost', { server, reason: messageOf(cause) }));
    case 3159:
      return failure('denied', msg('sql.acceptsOnlyTlsConnections', { server }));
    case 1820:
    case 1862:
    case 3118:
    case 4151:
      return failure('denied', msg('sql.refusedLogin', { server, reason: messageOf(cause) }));
  }
  if (messageOf(cause).includes('allowPublicKeyRetrieval')) {
    return failure('denied', msg('sql.needsPublicKey', { server }));
  }
  if (codeOf(cause) === 'MYSQL_CLEAR_PASSWORD_NOT_ENABLED') {
    return failure('denied', msg('sql.asksClearPassword', { server }));
  }
  const plugin = /using unknown plugin (\w+)/.exec(messageOf(cause))?.[1];
  if (plugin) return failure('denied', msg('sql.unknownLoginMethod', { server, plugin }));
  const closed = codeOf(cause) === 'PROTOCOL_CONNECTION_LOST';
  return cannotConnect(server, closed ? Object.assign(new Error('Closed', { cause }), { code: 'ECONNRESET' }) : cause);
}
