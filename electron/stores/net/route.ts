import { once } from 'node:events';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Address } from './address.ts';

/** How long a server may say nothing, while we connect or wait for a reply, before it counts as gone. */
export const TIMEOUT_MS = 15_000;
const KEEP_ALIVE_MS = 10_000;

/** The way to a server: straight, or through a tunnel. */
export interface Route {
  /** The SSH server on the way, if any. */
  readonly via?: Address;
  dial(address: Address, timeoutMs: number): Promise<Duplex>;
  close(): void;
}

export const direct: Route = {
  async dial(address, timeoutMs) {
    const socket = connect({ ...address, noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_MS });
    await within(timeoutMs, socket, once(socket, 'connect'));
    return socket;
  },
  close() {},
};

const timedOut = (): Error => Object.assign(new Error('Timed out'), { code: 'ETIMEDOUT' });

/** Awaits a step of a handshake. If it fails or takes too long, the stream is destroyed. */
export async function within<Result>(ms: number, stream: Duplex, step: Promise<Result>): Promise<Result> {
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(timedOut()), ms);
  });
  try {
    return await Promise.race([step, deadline]);
  } catch (error) {
    stream.destroy();
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
