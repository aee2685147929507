import { KeyrowError } from '../../../shared/errors.ts';
import type { RedisNode } from '../../stores/redis/store.ts';
import { type Monitored, parseMonitorLine } from './monitor-line.ts';
import { failureOn } from './own-connection.ts';

const LONGEST_LINE = 1024 * 1024;
/** The server buffers without limit for a monitor that falls behind, so this one gives up first. */
const BEHIND_MS = 5000;

interface Listener {
  line(line: Monitored): void;
  failed(error: KeyrowError): void;
}

/** Calls `onLine` with each line of a socket's chunks, or with the start of a very long one. */
function splitLines(onLine: (line: string) => void): (chunk: Buffer) => void {
  let started = '';
  return (chunk) => {
    for (let from = 0; from < chunk.length; ) {
      const end = chunk.indexOf('\n', from);
      if (started.length < LONGEST_LINE) started += chunk.toString('latin1', from, end < 0 ? chunk.length : end);
      if (end < 0) return;
      onLine(started.trimEnd());
      started = '';
      from = end + 1;
    }
  };
}

/**
 * Runs `MONITOR` on a connection of its own, and resolves to the way to stop it. The lines are read off the socket,
 * since ioredis splits them wrongly where a value holds quotes.
 */
export async function monitor(node: RedisNode, listener: Listener): Promise<() => void> {
  const connection = await node.connect();
  let stopped = false;
  const stop = () => {
    stopped = true;
    connection.disconnect();
  };
  return new Promise((resolve, reject) => {
    let onFailure: (error: KeyrowError) => void = reject;
    const fail = (cause: unknown) => {
      if (stopped) return;
      stop();
      onFailure(failureOn(node, 'MONITOR', cause));
    };
    let leastDelay = Number.POSITIVE_INFINITY;
    const read = (text: string) => {
      if (stopped) return;
      if (text.startsWith('-')) return fail(Object.assign(new Error(text.slice(1)), { name: 'ReplyError' }));
      const line = parseMonitorLine(text);
      if (!line) {
        onFailure = listener.failed;
        return resolve(stop);
      }
      const delay = Date.now() - line.at;
      leastDelay = Math.min(leastDelay, delay);
      if (delay - leastDelay < BEHIND_MS) return listener.line(line);
      fail(new KeyrowError('server', `Stopped early: ${node.address} runs commands faster than Keyrow can read them.`));
    };
    connection.stream.removeAllListeners('data').on('data', splitLines(read));
    connection.call('monitor').catch(fail);
    connection.once('end', fail);
  });
}
