import type { Duplex } from 'node:stream';
import { type Bytes, utf8 } from '../../../shared/bytes.ts';
import type { KeyrowError } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { type Address, hostOf, showAddress } from '../net/address.ts';
import { connectionLost } from '../net/failures.ts';
import { within } from '../net/route.ts';
import { secure } from '../net/tls.ts';
import { handshakeFailure, ReplyError } from './failures.ts';
import { framesOf } from './frames.ts';
import { checkAll, type Guard } from './read-only.ts';
import { PLAIN, type ReplyFormat, ReplyReader } from './reply-reader.ts';
import type { Argument, Command } from './store.ts';
import type { RedisTarget } from './target.ts';

/** What `CLIENT LIST` shows for Keyrow's connections. */
export const CLIENT_NAME = 'keyrow';

/** Pipelines commands on one socket and reads the raw replies. It never reconnects, so no command is sent twice. */
export class RawConnection<Value> {
  /** Takes the replies that no command waits for, as after `MONITOR`. */
  onPush: ((reply: Value) => void) | undefined;
  /** Resolves, once the socket has closed, to what the commands in flight fail with. */
  readonly closed: Promise<KeyrowError>;
  stalled = false;
  readonly #socket: Duplex;
  readonly #guard: Guard | undefined;
  readonly #timer: NodeJS.Timeout | undefined;
  readonly #onData: (chunk: Buffer) => void;
  readonly #waiting: { count: number; replies: Value[]; resolve(replies: Value[] | Promise<never>): void }[] = [];

  /** `timeoutMs`: how long the server may be silent while it owes a reply. */
  constructor(
    socket: Duplex,
    server: Message,
    format: ReplyFormat<Value>,
    { guard, timeoutMs }: { guard?: Guard; timeoutMs?: number } = {},
  ) {
    this.#socket = socket;
    this.#guard = guard;
    if (timeoutMs) this.#timer = setTimeout(() => this.#timeOut(), timeoutMs).unref();
    let cause: unknown;
    const fail = (error: unknown) => {
      cause ??= error;
      socket.destroy();
    };
    const reader = new ReplyReader(format, (reply) => this.#receive(reply));
    this.#onData = (chunk) => {
      this.#timer?.refresh();
      try {
        reader.write(chunk);
      } catch (error) {
        fail(error);
      }
    };
    socket.on('data', this.#onData).on('error', fail);
    this.closed = new Promise((resolve) => (socket.closed ? resolve(0) : socket.once('close', resolve))).then(() => {
      clearTimeout(this.#timer);
      for (const { resolve } of this.#waiting.splice(0)) resolve(this.#failure());
      return connectionLost(server, cause, this.stalled);
    });
  }

  get isOpen(): boolean {
    return this.#socket.writable;
  }

  /** One write. An error that the server sends is a reply. If the connection is lost, `replies` holds those that came. */
  async send(commands: readonly (readonly Argument[])[], replies: Value[] = []): Promise<Value[]> {
    if (this.#guard) checkAll(this.#guard, commands);
    if (commands.length === 0) return replies;
    if (!this.isOpen) return this.#failure();
    this.#socket.write(framesOf(commands));
    if (this.#waiting.length === 0) this.#timer?.refresh();
    return new Promise((resolve) => this.#waiting.push({ count: commands.length, replies, resolve }));
  }

  /** Closes the sending half, which frees a blocked command on the server. Replies still arrive. */
  end(): void {
    this.#socket.end();
  }

  close(): void {
    this.#socket.destroy();
  }

  /** Stops reading, and leaves the socket open for another reader. */
  detach(): void {
    this.#socket.off('data', this.#onData);
  }

  #receive(reply: Value): void {
    const first = this.#waiting[0];
    if (!first) this.onPush?.(reply);
    else if (first.replies.push(reply) === first.count) this.#waiting.shift()?.resolve(first.replies);
  }

  #timeOut(): void {
    this.stalled = this.#waiting.length > 0;
    if (this.stalled) this.close();
  }

  async #failure(): Promise<never> {
    this.close();
    throw await this.closed;
  }
}

/** The server takes no password, or no user name. Whether it lets us in all the same shows in the reply to `PING`. */
const NEEDLESS_LOGIN = /no password is set|without any password configured|wrong number of arguments/;
const TURNED_AWAY = /^(NOAUTH|DENIED|ERR max number)/;

async function logIn(socket: Duplex, server: Message, { username, password = '', db }: RedisTarget): Promise<void> {
  const commands: Command[] = [];
  if (username || password) commands.push(['AUTH', ...(username ? [utf8(username)] : []), utf8(password)]);
  if (db !== 0) commands.push(['SELECT', db]);
  const required = commands.length;
  commands.push(['CLIENT', 'SETNAME', CLIENT_NAME as Bytes], ['PING']);

  const connection = new RawConnection(socket, server, PLAIN);
  const replies: (typeof PLAIN.nil)[] = [];
  const lost = await connection.send(commands, replies).then(
    () => connection.detach(),
    (error: KeyrowError) => error.cause ?? Object.assign(new Error('Closed'), { code: 'ECONNRESET' }),
  );
  const isFatal = ({ message }: ReplyError, at: number) =>
    at < required ? !NEEDLESS_LOGIN.test(message) : TURNED_AWAY.test(message);
  const failure = replies.find((reply, at) => reply instanceof ReplyError && isFatal(reply, at)) ?? lost;
  if (failure) throw failure;
}

/** A socket that is logged in and on its database. */
export async function openSocket(target: RedisTarget, address: Address): Promise<Duplex> {
  const { route, tls, timeoutMs } = target;
  const server = msg('tools.redisAt', { address: showAddress(address) });
  try {
    const plain = await route.dial(address, timeoutMs);
    const socket = tls ? await secure(plain, hostOf(address), tls, timeoutMs) : plain;
    await within(timeoutMs, socket, logIn(socket, server, target));
    return socket;
  } catch (error) {
    throw handshakeFailure(server, target, error);
  }
}
