import { type ClientLink, mapEventIterator, ORPCError } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import type { ContractRouterClient } from '@orpc/contract';
import { type ErrorCode, KeyrowError } from '../errors.ts';
import { Localized, msg, pack, unpack } from '../messages/message.ts';
import type * as contract from './index.ts';

export type Api = ContractRouterClient<typeof contract>;

/** One serialized call, reply or event: the same over the WebSocket and over IPC. */
export type Frame = string | Uint8Array<ArrayBuffer>;

/** The most that a window may send at once. */
export const MAX_FRAME_BYTES = 64 * 2 ** 20;

export const SOCKET_PATH = '/api';
export const SOCKET_PROTOCOL = 'keyrow';

/** Messages cross with their ids, for the window to show in its language. oRPC keeps the types up to 20 for itself. */
export const customJsonSerializers = [
  { type: 21, condition: (data: unknown) => data instanceof Localized, serialize: pack, deserialize: unpack },
];

/** An interceptor that translates a call's failure, also one that comes in the middle of its stream. */
export const translateErrors =
  (translate: (error: unknown, signal?: AbortSignal) => unknown) =>
  async ({ next, signal }: { next(): Promise<unknown>; signal?: AbortSignal }): Promise<unknown> => {
    const result = await next().catch((error) => Promise.reject(translate(error, signal)));
    if (!(Symbol.asyncIterator in Object(result))) return result;
    return mapEventIterator(result as AsyncIterator<unknown>, {
      value: async (value) => value,
      error: async (error) => translate(error, signal),
    });
  };

export interface ApiConnection extends ClientLink<Record<never, never>> {
  receive(frame: Frame): void;
  /** Fails every call and stream still open with a `connection` error. */
  close(): void;
}

/** The calling end of one connection to the backend. Failures come out as the `KeyrowError`s that went in. */
export function createApiConnection(send: (frame: Frame) => void): ApiConnection {
  const socket = Object.assign(new EventTarget(), { readyState: 1 as 1 | 3, send });
  const translate = (error: unknown, signal?: AbortSignal) => {
    if (signal?.aborted) return signal.reason;
    if (socket.readyState === 3) return new KeyrowError('connection', msg('common.windowLostConnection'));
    if (!(error instanceof ORPCError)) return error;
    return error.data?.expected
      ? new KeyrowError(error.code as ErrorCode, error.data.wording)
      : new Error(error.message);
  };
  const link = new RPCLink({ websocket: socket, customJsonSerializers, interceptors: [translateErrors(translate)] });
  return {
    call: (...args) => link.call(...args),
    receive: (data) => socket.dispatchEvent(new MessageEvent('message', { data })),
    close() {
      socket.readyState = 3;
      socket.dispatchEvent(new Event('close'));
    },
  };
}
