import { type ClientLink, ORPCError } from '@orpc/client';
import { RPCLink } from '@orpc/client/websocket';
import { type ErrorCode, KeyrowError } from '../errors.ts';
import { msg } from '../messages/message.ts';
import { customJsonSerializers, type Frame, translateErrors } from './transport.ts';

export interface Link extends ClientLink<Record<never, never>> {
  receive(frame: Frame): void;
  /** Fails every call and stream still open with a `connection` error. */
  close(): void;
}

/** The calling end of one connection to the backend. Failures come out as the `KeyrowError`s that went in. */
export function createLink(send: (frame: Frame) => void): Link {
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
