import { KeyrowError, messageOf } from '../../../shared/errors.ts';
import { joined, type Message, msg } from '../../../shared/messages/message.ts';
import { cannotConnect, LoginError } from '../net/failures.ts';
import type { RedisNode } from './store.ts';
import type { RedisTarget } from './target.ts';

/** The server answered with an error, as opposed to not answering. */
export class ReplyError extends Error {}

const NOT_NOW = /^(LOADING|BUSY|MASTERDOWN|CLUSTERDOWN|TRYAGAIN) /;

/** Explains an error reply, keeping the server's own words in the message. */
function commandFailure(server: Message, command: Message, cause: ReplyError): KeyrowError {
  const { message } = cause;
  const failure = (code: KeyrowError['code'], text: Message) => new KeyrowError(code, text, { cause });
  if (/^(NOPERM|NOAUTH) |^ERR ACL failure|^ERR The user executing the script/.test(message)) {
    return failure('denied', msg('redis.commandForbidden', { server, command, message }));
  }
  if (/^ERR unknown command/i.test(message)) {
    return failure('denied', msg('redis.unknownCommand', { server, command }));
  }
  if (NOT_NOW.test(message)) return failure('connection', msg('redis.isNotReady', { server, message }));
  if (message.startsWith('READONLY ')) return failure('server', msg('redis.isReplica', { server, message }));
  const owner = /^(?:MOVED|ASK) \d+ (.*)/.exec(message)?.[1];
  if (owner) return failure('server', msg('redis.keyOnOtherNode', { owner }));
  return failure('server', message);
}

export const failureOn = (node: RedisNode, command: Message, cause: ReplyError): KeyrowError =>
  commandFailure(msg('tools.redisAt', { address: node.address }), command, cause);

export function handshakeFailure(server: Message, target: RedisTarget, cause: unknown): KeyrowError {
  const message = messageOf(cause);
  if (!(cause instanceof ReplyError)) {
    if (/^Protocol error/.test(message)) {
      return new KeyrowError('invalid', msg('redis.notRedis', { server }));
    }
    return cannotConnect(server, cause);
  }
  if (message.startsWith('NOAUTH') || (message.startsWith('WRONGPASS') && !target.password)) {
    return new LoginError('password', msg('redis.needsPassword', { server }), { cause });
  }
  if (/^WRONGPASS|invalid password/.test(message)) {
    // The user is not named, since in `redis://word@host` it may be a password.
    const problem = target.username ? msg('redis.wrongLogin') : msg('redis.wrongPassword');
    return new LoginError('password', msg('redis.refusedLogin', { server, problem }), { cause });
  }
  if (/DB index|SELECT is not allowed/i.test(message)) {
    const missing = msg('redis.hasNoDatabase', { server, db: target.db });
    return new KeyrowError(
      'invalid',
      message.includes('cluster') ? joined([missing, msg('redis.clusterHasOneDatabase')]) : missing,
      { cause },
    );
  }
  if (message.startsWith('DENIED')) {
    return new KeyrowError('denied', msg('redis.protectedMode', { server }), { cause });
  }
  if (message.startsWith('NOPERM')) return commandFailure(server, `SELECT ${target.db}`, cause);
  // A server without AUTH repeats the arguments, which are the password.
  if (/unknown command/i.test(message)) return new KeyrowError('denied', msg('redis.noAuthOrSelect', { server }));
  return cannotConnect(server, cause);
}
