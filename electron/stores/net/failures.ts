import { clauseOf, KeyrowError, messageOf } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';

const UNKNOWN_ISSUER = msg('net.untrustedCertificate');

const UNREACHABLE: Record<string, Message> = {
  ECONNREFUSED: msg('net.connectionRefused'),
  ENOTFOUND: msg('net.unknownHost'),
  EAI_AGAIN: msg('net.lookupFailed'),
  ETIMEDOUT: msg('net.timedOut'),
  EHOSTUNREACH: msg('net.noRouteToHost'),
  ENETUNREACH: msg('net.networkIsUnreachable'),
  ENOENT: msg('net.noSuchSocket'),
  EACCES: msg('net.userMayNotOpenSocket'),
  ECONNRESET: msg('net.closedConnection'),
};

const UNTRUSTED: Record<string, Message> = {
  DEPTH_ZERO_SELF_SIGNED_CERT: UNKNOWN_ISSUER,
  SELF_SIGNED_CERT_IN_CHAIN: UNKNOWN_ISSUER,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: UNKNOWN_ISSUER,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: UNKNOWN_ISSUER,
  CERT_SIGNATURE_FAILURE: UNKNOWN_ISSUER,
  CERT_HAS_EXPIRED: msg('net.itsCertificateHasExpired'),
  CERT_NOT_YET_VALID: msg('net.certificateNotValidYet'),
};

/** Drivers replace the code of a TLS error with their own, so these go by the message. */
const TLS_MESSAGES: [RegExp, Message][] = [
  [/self.signed certificate|unable to (verify the first|get local issuer)|certificate signature/i, UNKNOWN_ISSUER],
  [/certificate has expired/i, msg('net.itsCertificateHasExpired')],
  [/certificate.required/i, msg('net.needsClientCertificate')],
  [/alert.(unknown.ca|bad.certificate|decrypt.error)/i, msg('net.clientCertificateRefused')],
  [/wrong.version.number|packet.length.too.long|does not support secure conn/i, msg('net.noTls')],
];

export const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '');

function distrust(error: unknown): Message | undefined {
  const message = messageOf(error);
  const names = /does not match certificate's altnames: (.*)/.exec(message)?.[1];
  if (names) return msg('net.certificateNameMismatch', { names });
  return UNTRUSTED[codeOf(error)] ?? TLS_MESSAGES.find(([pattern]) => pattern.test(message))?.[1];
}

/** Says why no connection to `server`, such as "Redis at 127.0.0.1:6379", could be made. */
export function cannotConnect(server: Message, cause: unknown): KeyrowError {
  if (cause instanceof KeyrowError) return cause;
  const distrusted = distrust(cause);
  const reason = distrusted ?? UNREACHABLE[codeOf(cause)] ?? clauseOf(cause);
  return new KeyrowError(distrusted ? 'denied' : 'connection', msg('net.cannotConnectTo', { server, reason }), {
    cause,
  });
}

export function connectionLost(server: Message, cause: unknown, stalled = false): KeyrowError {
  const message = stalled ? msg('net.stoppedAnswering', { server }) : msg('net.connectionLost', { server });
  return new KeyrowError('connection', message, { cause });
}

/** A password or passphrase is missing or wrong, so asking for it again may help. */
export class LoginError extends KeyrowError {
  readonly secret: 'password' | 'sentinel.password' | 'ssh.password' | 'ssh.passphrase' | 'tls.passphrase';

  constructor(secret: LoginError['secret'], message: Message, options?: ErrorOptions) {
    super('denied', message, options);
    this.secret = secret;
  }
}
