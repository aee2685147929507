import { ORPCError, ValidationError } from '@orpc/server';
import { RPCHandler } from '@orpc/server/websocket';
import { z } from 'zod';
import { customJsonSerializers, type Frame, translateErrors } from '../../shared/api/transport.ts';
import { KeyrowError, messageOf } from '../../shared/errors.ts';
import { distinct, joined, Localized, labelled, messageOfIssue } from '../../shared/messages/message.ts';
import { Demo } from '../features/demo/demo.ts';
import type { Host } from '../workspace/host.ts';
import { Session } from '../workspace/session.ts';
import { handleInSession } from './handle.ts';
import * as handlers from './router.ts';
import { createServices, type Services } from './services.ts';

/** One page's connection. */
export interface Client {
  receive(frame: Frame): void;
  /** Aborts the page's calls and streams. Comparisons and engines go on. */
  close(): void;
}

function forUser(error: unknown): KeyrowError | undefined {
  if (error instanceof KeyrowError) return error;
  if (!(error instanceof ORPCError && error.cause instanceof ValidationError)) return undefined;
  const problems = error.cause.issues.map((issue) => {
    const text = messageOfIssue(issue);
    const isSentence = text instanceof Localized && text.id.startsWith('input.');
    return issue.path?.length && !isSentence ? labelled(z.core.toDotPath(issue.path), text) : text;
  });
  return new KeyrowError('invalid', joined(distinct(problems), '\n'));
}

/** Serves the API, for one session, over whatever carries frames. */
export class Backend {
  readonly session: Session;
  readonly demo: Demo;
  #services: Services | undefined;
  readonly #handler = new RPCHandler(handleInSession.router({ ...handlers }), {
    customJsonSerializers,
    clientInterceptors: [translateErrors((error, signal) => this.#forWire(error, signal))],
  });

  constructor(host: Host) {
    this.session = new Session(host);
    this.demo = new Demo(this.session);
  }

  /** Those of the open workspace. */
  get services(): Services {
    const { workspace } = this.session;
    if (this.#services?.workspace !== workspace) this.#services = createServices(workspace);
    return this.#services;
  }

  /** A stream waits for what `send` returns, so a slow page slows its streams instead of filling memory. */
  connect(send: (frame: Frame) => void | Promise<void>): Client {
    const socket = { send, addEventListener() {} };
    const context = { session: this.session, demo: this.demo, services: () => this.services };
    return {
      receive: (frame) => {
        this.#handler
          .message(socket, typeof frame === 'string' ? frame : new Blob([frame]), { context })
          .catch(() => this.session.host.log('A message from the window could not be read or answered.'));
      },
      close: () => this.#handler.close(socket),
    };
  }

  #forWire(error: unknown, signal?: AbortSignal): unknown {
    const known = forUser(error);
    if (known)
      return new ORPCError(known.code, { message: known.message, data: { expected: true, wording: known.wording } });
    if (!signal?.aborted) this.session.host.log((error instanceof Error && error.stack) || messageOf(error));
    return new ORPCError('INTERNAL_SERVER_ERROR', { message: messageOf(error) });
  }
}
