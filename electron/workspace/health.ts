import { setTimeout as sleep } from 'node:timers/promises';
import { wordingOf } from '../../shared/errors.ts';
import { findMessage, type Message } from '../../shared/messages/message.ts';
import type { RedisStore } from '../stores/redis/store.ts';

const HEARTBEAT_MS = 2000;

/** Calls `beat` at once and then now and again, one at a time, until `signal` aborts. */
export async function keepChecking(signal: AbortSignal, beat: () => Promise<void>): Promise<void> {
  while (!signal.aborted) {
    await beat();
    await sleep(HEARTBEAT_MS, undefined, { signal, ref: false }).catch(() => {});
  }
}

/** Why a server is out of reach, or undefined if it answers. */
export const lostReason = (ping: Promise<unknown>): Promise<Message | undefined> =>
  ping.then(() => undefined, wordingOf);

export async function pingMasters(redis: RedisStore): Promise<void> {
  try {
    await Promise.all((await redis.masters()).map((master) => master.call('PING')));
  } catch (error) {
    // A server that refuses the command has answered.
    const refusal = findMessage(wordingOf(error), 'redis.commandForbidden', 'redis.unknownCommand');
    if (refusal?.values?.command !== 'PING') throw error;
  }
}
