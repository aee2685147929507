import { KeyrowError } from '../../../shared/errors.ts';
import { connectionLost } from '../../stores/net/failures.ts';
import { commandFailure, isReplyError } from '../../stores/redis/failures.ts';
import type { RedisNode } from '../../stores/redis/store.ts';

/** Explains the failure of a command that was sent on a connection from `RedisNode.connect`. */
export function failureOn(node: RedisNode, command: string, cause: unknown): KeyrowError {
  const server = `Redis at ${node.address}`;
  if (cause instanceof KeyrowError) return cause;
  return isReplyError(cause) ? commandFailure(server, command, cause) : connectionLost(server, cause);
}
