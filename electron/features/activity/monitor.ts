import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { failureOn, ReplyError } from '../../stores/redis/failures.ts';
import { PLAIN } from '../../stores/redis/reply-reader.ts';
import type { RedisNode } from '../../stores/redis/store.ts';
import { type Monitored, parseMonitorLine } from './monitor-line.ts';

const LONGEST_LINE = 1024 * 1024;
/** The server buffers without limit for a monitor that falls behind, so this one gives up first. */
const BEHIND_MS = 5000;

interface Listener {
  line(line: Monitored): void;
  failed(error: KeyrowError): void;
}

/**
 * Runs `MONITOR` on a connection of its own, and resolves to the way to stop it. The lines are read raw, since ioredis
 * splits them wrongly where a value holds quotes.
 */
export async function monitor(node: RedisNode, listener: Listener): Promise<() => void> {
  const connection = await node.connectRaw({ ...PLAIN, maxBytes: LONGEST_LINE });
  let stopped = false;
  const stop = () => {
    stopped = true;
    connection.close();
  };
  const fail = (error: KeyrowError) => {
    if (stopped) return;
    stop();
    listener.failed(error);
  };
  let leastDelay = Number.POSITIVE_INFINITY;
  connection.onPush = (text) => {
    const line = !stopped && parseMonitorLine(`${text}`);
    if (!line) return;
    const delay = Date.now() - line.at;
    leastDelay = Math.min(leastDelay, delay);
    if (delay - leastDelay < BEHIND_MS) return listener.line(line);
    fail(new KeyrowError('server', msg('tools.stoppedEarly', { address: node.address })));
  };
  const [reply] = await connection.send([['MONITOR']]);
  if (reply instanceof ReplyError) {
    stop();
    throw failureOn(node, 'MONITOR', reply);
  }
  void connection.closed.then(fail);
  return stop;
}
