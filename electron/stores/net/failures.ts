import { KeyrowError, messageOf } from '../../../shared/errors.ts';
import type { Message } from '../../../shared/messages/message.ts';

const UNKNOWN_ISSUER = 'its certificate is not signed by an authority that is trusted here. Name its CA file in tls.ca';

const UNREACHABLE: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused. Check that it is running, and the host and port',
  ENOTFOUND: 'no host has that name',
  EAI_AGAIN: 'the host name could not be looked up. Check the network',
  ETIMEDOUT: 'it did not answer in time. Check the address, any firewall, and whether it needs TLS',
  EHOSTUNREACH: 'there is no route to that host',
  ENETUNREACH: 'the network is unreachable',
  ENOENT: 'there is no socket at that path',
  EACCES: 'this user may not open that socket',
  ECONNRESET: 'it closed the connection. Check whether it needs TLS or a client certificate',
};

const UNTRUSTED: Record<string, string> = {
  DEPTH_ZERO_SELF_SIGNED_CERT: UNKNOWN_ISSUER,
  SELF_SIGNED_CERT_IN_CHAIN: UNKNOWN_ISSUER,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: UNKNOWN_ISSUER,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: UNKNOWN_ISSUER,
  CERT_SIGNATURE_FAILURE: UNKNOWN_ISSUER,
  CERT_HAS_EXPIRED: 'its certificate has expired',
  CERT_NOT_YET_VALID: 'its certificate is not valid yet',
};

/** Drivers replace the code of a TLS error with their own, so these go by the message. */
const TLS_MESSAGES: [RegExp, string][] = [
  [/self.signed certificate|unable to (verify the first|get local issuer)|certificate signature/i, UNKNOWN_ISSUER],
  [/certificate has expired/i, 'its certificate has expired'],
  [/certificate.required/i, 'it needs a client certificate. Set tls.cert and tls.key'],
  [/alert.(unknown.ca|bad.certificate|decrypt.error)/i, 'it does not accept this client certificate'],
  [/wrong.version.number|packet.length.too.long|does not support secure conn/i, 'it does not speak TLS'],
];

export const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '');

function distrust(error: unknown): string | undefined {
  const message = messageOf(error);
  const names = /does not match certificate's altnames: (.*)/.exec(message)?.[1];
  if (names) return `its certificate is for another name (${names}). Use that name, or set tls.servername`;
  return UNTRUSTED[codeOf(error)] ?? TLS_MESSAGES.find(([pattern]) => pattern.test(message))?.[1];
}

/** Says why no connection to `server`, such as "Redis at 127.0.0.1:6379", could be made. */
export function cannotConnect(server: Message, cause: unknown): KeyrowError {
  if (cause instanceof KeyrowError) return cause;
  const distrusted = distrust(cause);
  const reason = distrusted ?? UNREACHABLE[codeOf(cause)] ?? messageOf(cause).replace(/\.$/, '');
  return new KeyrowError(distrusted ? 'denied' : 'connection', `Cannot connect to ${server}: ${reason}.`, { cause });
}

export function connectionLost(server: Message, cause: unknown, stalled = false): KeyrowError {
  const message = stalled ? `${server} stopped answering.` : `The connection to ${server} was lost.`;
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
