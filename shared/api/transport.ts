import { mapEventIterator } from '@orpc/client';
import { Localized, pack, unpack } from '../messages/message.ts';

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
