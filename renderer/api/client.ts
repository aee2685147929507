import { createORPCClient } from '@orpc/client';
import { create, type StoreApi } from 'zustand';
import type { DesktopBridge } from '../../shared/api/desktop.ts';
import {
  type Api,
  type ApiConnection,
  createApiConnection,
  MAX_FRAME_BYTES,
  SOCKET_PATH,
  SOCKET_PROTOCOL,
} from '../../shared/api/transport.ts';
import { t } from '../ui/text.ts';

declare global {
  interface Window {
    keyrow?: DesktopBridge;
  }
}

/** Moves the token from the address, where it would be bookmarked and shared, to this tab's storage. */
function takeToken(): string {
  const given = /^#token=([\w-]+)$/.exec(location.hash)?.[1];
  if (given) {
    sessionStorage.setItem('token', given);
    history.replaceState(null, '', location.pathname);
  }
  return sessionStorage.getItem('token') ?? 'none';
}

/** Makes one attempt to reach the backend. `onClose` follows a failed attempt too. */
function connect(onOpen: (connection: ApiConnection) => void, onClose: (connection: ApiConnection) => void): void {
  if (window.keyrow) {
    const connection = createApiConnection(window.keyrow.send);
    window.keyrow.connect(connection.receive);
    onOpen(connection);
    return;
  }
  const socket = new WebSocket(`ws://${location.host}${SOCKET_PATH}`, [SOCKET_PROTOCOL, takeToken()]);
  socket.binaryType = 'arraybuffer';
  const connection = createApiConnection((frame) => {
    if (frame.length > MAX_FRAME_BYTES) throw new Error(t('tooLarge', { megabytes: MAX_FRAME_BYTES / 2 ** 20 }));
    socket.send(frame);
  });
  socket.onopen = () => onOpen(connection);
  socket.onmessage = ({ data }) => connection.receive(data);
  socket.onclose = () => {
    connection.close();
    onClose(connection);
  };
}

const RETRY_MS = 1000;

/** `lost`: Keyrow has stopped, or this tab does not hold its token. The client keeps trying. */
export const useBackend = create<{ status: 'connecting' | 'connected' | 'lost' }>(() => ({ status: 'connecting' }));

let attempt: Promise<ApiConnection>;

function keepConnected(): void {
  attempt = new Promise((resolve) =>
    connect(
      (connection) => {
        resolve(connection);
        useBackend.setState({ status: 'connected' });
      },
      (connection) => {
        resolve(connection);
        useBackend.setState({ status: 'lost' });
        setTimeout(keepConnected, RETRY_MS);
      },
    ),
  );
}
keepConnected();

/** Rejects with `KeyrowError`s. No call is ever sent twice: while the backend is lost, calls fail with `connection`. */
export const api: Api = createORPCClient({ call: async (...args) => (await attempt).call(...args) } satisfies Pick<
  ApiConnection,
  'call'
>);

/**
 * Follows a stream of states, and opens it again whenever the backend comes back. `onError` gets any other failure.
 * Returns its own clean-up.
 */
export function follow<Event>(
  open: (options: { signal: AbortSignal }) => Promise<AsyncIterable<Event>>,
  onEvent: (event: Event) => void,
  onError: (error: unknown) => void = reportError,
): () => void {
  let stream: AbortController | undefined;
  const restart = async () => {
    stream?.abort();
    if (useBackend.getState().status !== 'connected') return;
    stream = new AbortController();
    const { signal } = stream;
    try {
      for await (const event of await open({ signal })) if (!signal.aborted) onEvent(event);
    } catch (error) {
      if (!signal.aborted) onError(error);
    }
  };
  restart();
  const unsubscribe = useBackend.subscribe(restart);
  return () => {
    unsubscribe();
    stream?.abort();
  };
}

/** Keeps a store at the latest of a stream's states, and empties it again in the clean-up that it returns. */
export function followInto<State, Event>(
  store: StoreApi<State>,
  open: (input: undefined, options: { signal: AbortSignal }) => Promise<AsyncIterable<Event>>,
  stateOf: (event: Event) => State,
): () => void {
  const stop = follow(
    (options) => open(undefined, options),
    (event) => store.setState(stateOf(event), true),
  );
  return () => {
    stop();
    store.setState(store.getInitialState(), true);
  };
}
