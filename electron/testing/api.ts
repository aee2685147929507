import { createORPCClient } from '@orpc/client';
import { type Api, createApiConnection } from '../../shared/api/transport.ts';
import type { Backend } from '../api/backend.ts';

/** A window's client without the window: the same frames, validation and errors. */
export function connectApi(backend: Backend): { api: Api; close(): void } {
  const link = createApiConnection((frame) => client.receive(frame));
  const client = backend.connect(link.receive);
  return {
    api: createORPCClient(link),
    close() {
      client.close();
      link.close();
    },
  };
}
