import { KeyrowError, messageOf } from '../../../shared/errors.ts';
import type { Message } from '../../../shared/messages/message.ts';
import { cannotConnect, LoginError } from '../net/failures.ts';
import type { RedisNode } from './store.ts';
import type { RedisTarget } from './target.ts';

/** The server answered with an error, as opposed to not answering. */
export class ReplyError extends Error {}

const NOT_NOW = /^(LOADING|BUSY|MASTERDOWN|CLUSTERDOWN|TRYAGAIN) /;

/** Explains an error reply, keeping the server's own words in the message. */
function commandFailure(server: Message, command: Message, cause: ReplyError): KeyrowError {
  const { message } = cause;
  const failure = (code: KeyrowError['code'], text: string) => new KeyrowError(code, text, { cause });
  if (/^(NOPERM|NOAUTH) |^ERR ACL failure|^ERR The user executing the script/.test(message)) {
    return failure('denied', `${server} does not let this user run ${command}: ${message}`);
  }
  if (/^ERR unknown command/i.test(message)) {
    return failure('denied', `${server} does not offer ${command} (unknown command): it is disabled or too new.`);
  }
  if (NOT_NOW.test(message)) return failure('connection', `${server} is not ready: ${message}`);
  if (message.startsWith('READONLY ')) return failure('server', `${server} is a replica: ${message}`);
  const owner = /^(?:MOVED|ASK) \d+ (.*)/.exec(message)?.[1];
  if (owner) return failure('server', `That key lives on another node of the cluster, ${owner}.`);
  return failure('server', message);
}

export const failureOn = (node: RedisNode, command: Message, cause: ReplyError): KeyrowError =>
  commandFailure(`Redis at ${node.address}`, command, cause);

export function handshakeFailure(server: Message, target: RedisTarget, cause: unknown): KeyrowError {
  const message = messageOf(cause);
  if (!(cause instanceof ReplyError)) {
    if (/^Protocol error/.test(message)) {
      return new KeyrowError('invalid', `Cannot connect to ${server}: what answers there is not Redis.`);
    }
    return cannotConnect(server, cause);
  }
  if (message.startsWith('NOAUTH') || (message.startsWith('WRONGPASS') && !target.password)) {
    return new LoginError('password', `${server} needs a password.`, { cause });
  }
  if (/^WRONGPASS|invalid password/.test(message)) {
    // The user is not named, since in `redis://word@host` it may be a password.
    const who = target.username ? 'user name or password' : 'password';
    return new LoginError('password', `${server} refused the login: wrong ${who}.`, { cause });
  }
  if (/DB index|SELECT is not allowed/i.test(message)) {
    const why = message.includes('cluster') ? ' A cluster has database 0 only.' : '';
    return new KeyrowError('invalid', `${server} has no database ${target.db}.${why}`, { cause });
  }
  if (message.startsWith('DENIED')) {
    return new KeyrowError('denied', `${server} is in protected mode: it takes only local connections.`, { cause });
  }
  if (message.startsWith('NOPERM')) return commandFailure(server, `SELECT ${target.db}`, cause);
  // A server without AUTH repeats the arguments, which are the password.
  if (/unknown command/i.test(message)) return new KeyrowError('denied', `${server} does not offer AUTH or SELECT.`);
  return cannotConnect(server, cause);
}
