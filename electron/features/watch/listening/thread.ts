import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { KeyrowError, wordingOf } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import workerUrl from './listener.worker.ts?nodeWorker';
import type { Answer, Batch, Request, WatchedMapping } from './messages.ts';

const TAKE_EVERY_MS = 25;
const CLOSE_TIMEOUT_MS = 3000;

interface Listener {
  heard(batch: Batch): void;
  /** Nothing follows. */
  failed(error: Error): void;
}

export interface Listening {
  /** Resolves once all that happened before the call has been given, or is covered by an outage. */
  drain(): Promise<void>;
}

/** The thread that listens. Events are fetched from it rather than sent, so they cannot pile up on the way. */
class Thread {
  ended = false;
  readonly #worker: Worker;
  readonly #listeners = new Map<number, Listener>();
  readonly #waiting = new Map<number, () => void>();
  #lastId = 0;

  constructor(workspace: Workspace) {
    this.#worker = new Worker(workerUrl, { workerData: workspace.targets() });
    const exited = new Promise((resolve) => this.#worker.once('exit', resolve));
    workspace.onClose(async () => {
      this.#end();
      await exited;
    });
    this.#worker.on('message', ({ id, batches }: Answer) => {
      for (const [listener, batch] of batches) this.#listeners.get(listener)?.heard(batch);
      this.#waiting.get(id)?.();
      this.#waiting.delete(id);
    });
    this.#worker.on('error', (cause) => {
      const error = new KeyrowError('connection', msg('tools.cannotListen', { reason: wordingOf(cause) }), { cause });
      this.#end();
      for (const listener of this.#listeners.values()) listener.failed(error);
    });
    void this.#keepTaking();
  }

  async listen(interest: WatchedMapping, listener: Listener, signal: AbortSignal): Promise<Listening> {
    const id = ++this.#lastId;
    this.#listeners.set(id, listener);
    signal.addEventListener('abort', () => {
      this.#listeners.delete(id);
      if (this.#listeners.size === 0) this.#end();
      void this.#ask({ id: ++this.#lastId, type: 'leave', listener: id });
    });
    await this.#ask({ id, type: 'listen', interest });
    return { drain: () => this.#ask({ id: ++this.#lastId, type: 'drain' }) };
  }

  async #keepTaking(): Promise<void> {
    while (!this.ended) {
      await this.#ask({ id: ++this.#lastId, type: 'take' });
      await sleep(TAKE_EVERY_MS);
    }
  }

  async #ask(request: Request): Promise<void> {
    if (this.ended) return;
    this.#worker.postMessage(request);
    return new Promise((resolve) => this.#waiting.set(request.id, resolve));
  }

  #end(): void {
    if (this.ended) return;
    this.ended = true;
    this.#worker.postMessage({ id: ++this.#lastId, type: 'close' } satisfies Request);
    setTimeout(() => void this.#worker.terminate(), CLOSE_TIMEOUT_MS).unref();
    for (const resolve of this.#waiting.values()) resolve();
  }
}

/** Listens to both sides of a mapping until `signal` aborts. */
export type Listen = (interest: WatchedMapping, listener: Listener, signal: AbortSignal) => Promise<Listening>;

/** All who use the result share one thread, which runs only while any of them listens. */
export function listenOnThread(workspace: Workspace): Listen {
  let thread: Thread | undefined;
  return (interest, listener, signal) => {
    signal.throwIfAborted();
    if (!thread || thread.ended) thread = new Thread(workspace);
    return thread.listen(interest, listener, signal);
  };
}
