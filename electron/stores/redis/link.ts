import type { Duplex } from 'node:stream';
import { AbstractConnector, Command as DriverCommand, Redis, type RedisOptions } from 'ioredis';
import { type Address, hostOf, showAddress } from '../net/address.ts';
import { within } from '../net/route.ts';
import { secure } from '../net/tls.ts';
import { handshakeFailure, isReplyError } from './failures.ts';
import type { Guard } from './read-only.ts';
import type { Command, Reply } from './store.ts';
import type { RedisTarget } from './target.ts';

/** What `CLIENT LIST` shows for Keyrow's connections. */
export const CLIENT_NAME = 'keyrow';

type Stream = Redis['stream'];
type Sink = Parameters<Redis['sendCommand']>[1];

async function dial({ route, tls, timeoutMs }: RedisTarget, address: Address): Promise<Duplex> {
  const socket = await route.dial(address, timeoutMs);
  return tls ? secure(socket, hostOf(address), tls, timeoutMs) : socket;
}

/** Puts every command, however it is sent, past the guard; copies inherit it. */
function guarded(redis: Redis, guard: Guard): Redis {
  const { sendCommand, duplicate } = redis;
  redis.sendCommand = (command, sink) => {
    const refusal = guard(command.name, command.args[0]);
    if (!refusal) return sendCommand.call(redis, command, sink);
    // A pipeline is flushed once each of its commands has been written.
    sink?.write('');
    command.reject(refusal);
    return command.promise;
  };
  redis.duplicate = ((override) => guarded(duplicate.call(redis, override), guard)) as Redis['duplicate'];
  return redis;
}

/** A connection that is logged in and on its database. It never reconnects, so no command is sent twice. */
export async function openLink(
  target: RedisTarget,
  address: Address,
  { guard, socketTimeout }: { guard?: Guard; socketTimeout?: number } = {},
): Promise<Redis> {
  let first: Duplex | undefined;
  class Connector extends AbstractConnector {
    constructor() {
      super(0);
    }
    async connect(): Promise<Stream> {
      const stream = first ?? dial(target, address);
      first = undefined;
      this.stream = (await stream) as Stream;
      return this.stream;
    }
  }
  const options = {
    Connector,
    socketTimeout,
    username: target.username,
    password: target.password ?? (target.username && ''),
    db: target.db,
    connectionName: CLIENT_NAME,
    protocol: 2,
    stringNumbers: true,
    lazyConnect: true,
    retryStrategy: null,
    enableOfflineQueue: false,
    enableReadyCheck: false,
    autoResendUnfulfilledCommands: false,
    disableClientInfo: true,
    maintNotifications: 'disabled',
    // The route has tuned the socket, and a tunnel's stream has no such settings.
    noDelay: false,
    keepAlive: null as never,
  } satisfies RedisOptions;

  // The driver reports a failed AUTH or SELECT only as an event, and after the latter carries on in database 0.
  let failure: unknown;
  try {
    const stream = await dial(target, address);
    stream.on('error', (error) => {
      failure ??= error;
    });
    first = stream;
    const redis = new Redis(options).on('error', (error) => {
      failure ??= error;
    });
    const greet = async () => {
      await redis.connect();
      await redis.ping().catch((error) => {
        if (!isReplyError(error) || /^(NOAUTH|DENIED|ERR max number)/.test(error.message)) throw error;
      });
      if (failure) throw failure;
    };
    await within(target.timeoutMs, stream, greet());
    return guard ? guarded(redis, guard) : redis;
  } catch (error) {
    throw handshakeFailure(`Redis at ${showAddress(address)}`, target, failure ?? error);
  }
}

const AS_BYTES = { replyEncoding: 'latin1' } as const;
const DISCARD = { write: () => true } as unknown as Sink;

/**
 * Sends commands in one write. `Bytes` already are the wire's bytes, so they are framed here, with no buffer per
 * argument; the driver only pairs the replies with their commands.
 */
export function send(redis: Redis, commands: readonly Command[]): Promise<PromiseSettledResult<Reply>[]> {
  let frames = '';
  for (const command of commands) {
    frames += `*${command.length}\r\n`;
    for (const argument of command) {
      const text = `${argument}`;
      frames += `$${text.length}\r\n${text}\r\n`;
    }
  }
  if (/[\u0100-\uffff]/.test(frames)) throw new TypeError('A Redis argument is text, not bytes: use utf8().');
  const replies = commands.map(([name]) => redis.sendCommand(new DriverCommand(name, [], AS_BYTES), DISCARD));
  if (redis.stream.writable) redis.stream.write(frames, 'latin1');
  return Promise.allSettled(replies as Promise<Reply>[]);
}
