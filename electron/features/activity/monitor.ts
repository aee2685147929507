import { type Bytes, unescapeBytes } from '../../../shared/bytes.ts';
import { nameOf, type Words } from '../../../shared/console/words.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { CLIENT_NAME } from '../../stores/redis/connection.ts';
import { failureOn, ReplyError } from '../../stores/redis/failures.ts';
import { PLAIN } from '../../stores/redis/reply-reader.ts';
import type { RedisNode } from '../../stores/redis/store.ts';

/** One line of `MONITOR`. */
export interface Monitored {
  /** Epoch ms by the server's clock, to the microsecond. */
  at: number;
  db: number;
  /** An address, or `lua` for a call made by a script. */
  client: string;
  /** In upper case. */
  name: string;
  words: Words;
}

const HEAD = /^(\d+\.\d+) \[(\d+) (.+?)\] (?=")/;
const WORD = /"([^"\\]*(?:\\.[^"\\]*)*)(?:"|\\?$)/g;

const LONG_LINE = 1024;
const KEPT_WORD = 256;
const KEPT_LINE = 4096;

/** Cuts long values but keeps the options after them. The copy lets the long line be freed. */
function shorten(line: string): string {
  const cut = (word: string, inside: string) =>
    inside.length > KEPT_WORD ? `"${inside.slice(0, KEPT_WORD).replace(/\\+(x.?)?$/, '')}..."` : word;
  return Buffer.from(line.replace(WORD, cut).slice(0, KEPT_LINE), 'latin1').toString('latin1');
}

/** The line may be cut short: its last word is then cut too. Undefined for what is not a command. */
function parseMonitorLine(line: string): Monitored | undefined {
  const head = HEAD.exec(line);
  if (!head) return undefined;
  const [{ length }, seconds, db, client = ''] = head;
  const words = Array.from(
    (line.length > LONG_LINE ? shorten(line) : line).slice(length).matchAll(WORD),
    ([, word = '']) => (word.includes('\\') ? unescapeBytes(word) : (word as Bytes)),
  );
  return { at: Number(seconds) * 1000, db: Number(db), client, name: nameOf(words), words };
}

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

/** Tells Keyrow's connections, in this process or another, from the application's. They go by their client name. */
export class OwnClients {
  readonly #addresses = new Set<string>();

  has(address: string): boolean {
    return this.#addresses.has(address);
  }

  /** Learns of those that are open. A user who may not list clients still learns of the connection that asks. */
  async list(node: RedisNode): Promise<void> {
    const clients = await node
      .call<Bytes>('CLIENT', 'LIST')
      .catch(() => node.call<Bytes>('CLIENT', 'INFO'))
      .catch(() => '');
    for (const [, address = '', name] of clients.matchAll(/ addr=(\S+) .*?\bname=(\S*)/g)) this.#name(address, name);
  }

  /** Learns of one that opens, where `MONITOR` shows it taking its name. Redis 6 does not. */
  follow({ client, name, words }: Monitored): void {
    if (name === 'CLIENT' && words[1]?.toUpperCase() === 'SETNAME') this.#name(client, words[2]);
  }

  #name(address: string, name: string | undefined): void {
    // All clients on a Unix socket have one address.
    if (name === CLIENT_NAME && !address.startsWith('unix:')) this.#addresses.add(address);
    else this.#addresses.delete(address);
  }
}
