import { createORPCClient } from '@orpc/client';
import { create } from 'zustand';
import type { Api } from '../../shared/api/index.ts';
import type { Link } from '../../shared/api/link.ts';
import { connect } from './transports.ts';

const RETRY_MS = 1000;

/** `lost`: Keyrow has stopped, or this tab does not hold its token. The client keeps trying. */
export const useBackend = create<{ status: 'connecting' | 'connected' | 'lost' }>(() => ({ status: 'connecting' }));

let attempt: Promise<Link>;

function keepConnected(): void {
  attempt = new Promise((resolve) =>
    connect(
      (link) => {
        resolve(link);
        useBackend.setState({ status: 'connected' });
      },
      (link) => {
        resolve(link);
        useBackend.setState({ status: 'lost' });
        setTimeout(keepConnected, RETRY_MS);
      },
    ),
  );
}
keepConnected();

/** Rejects with `KeyrowError`s. No call is ever sent twice: while the backend is lost, calls fail with `connection`. */
export const api: Api = createORPCClient({ call: async (...args) => (await attempt).call(...args) } satisfies Pick<
  Link,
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
