import type { Check } from '../../../../shared/engines.ts';
import { WordedError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { Database } from '../../../stores/sql/database.ts';
import { type Publication, parseLsn, walFacts } from '../../../stores/sql/postgres/replication.ts';
import { type LogListener, type LogPosition, type LogSource, PositionLost } from '../log.ts';
import { checkServer } from './checks.ts';
import { walFailure } from './reader.ts';
import { WalStream } from './stream.ts';

/**
 * PostgreSQL's log, read through one slot for all who listen. A listener that needs another table gets a new stream,
 * which takes the others over once the old one has come as far as its start. So there are never more than two slots.
 */
export class WalSource implements LogSource {
  readonly #sql: Database;
  readonly #slot: string | undefined;
  #stream: WalStream | undefined;
  #opening: WalStream | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #unpublished: Promise<void> | undefined;
  readonly #used = new Map<string, Publication>();
  readonly #joining = new Set<LogListener>();

  /** Without `slot` it is temporary, and nobody can resume. */
  constructor(sql: Database, slot?: string) {
    this.#sql = sql;
    this.#slot = slot;
  }

  async check(): Promise<Check[]> {
    return checkServer(await walFacts(this.#sql));
  }

  async end(): Promise<LogPosition> {
    return { server: '', file: '', offset: parseLsn((await walFacts(this.#sql)).end) };
  }

  listen(listener: LogListener, _end: LogPosition, from?: LogPosition): () => void {
    this.#joining.add(listener);
    this.#turn = this.#turn
      .then(() => this.#join(listener, from))
      .catch((error) => {
        if (this.#joining.delete(listener)) listener.failed(error instanceof PositionLost ? error : walFailure(error));
      });
    return () => {
      this.#joining.delete(listener);
      if (this.#joining.size === 0) this.#opening?.close();
      const stream = this.#stream;
      stream?.listeners.delete(listener);
      if (!stream || stream.listeners.size > 0) return;
      stream.close();
      this.#stream = undefined;
      if (this.#joining.size > 0) return;
      this.#unpublished = this.#turn.then(() => stream.unpublish());
      this.#turn = this.#unpublished;
    };
  }

  /** Lets the server forget the log of a lasting slot up to here. */
  release({ offset }: LogPosition): void {
    if (this.#stream) this.#stream.released = offset;
  }

  /** Resolves once what those who left have published is dropped. */
  async settled(): Promise<void> {
    await this.#unpublished;
  }

  async close(): Promise<void> {
    this.#joining.clear();
    this.#opening?.close();
    this.#stream?.close();
    await this.#turn;
    await this.#stream?.unpublish();
  }

  async #join(listener: LogListener, from?: LogPosition): Promise<void> {
    if (!this.#joining.has(listener)) return;
    const old = this.#stream;
    if (old?.covers(listener.tables)) {
      // What the stream has handed on already is visible, so a pass from now on sees it.
      this.#joining.delete(listener);
      old.listeners.set(listener, 0);
      return;
    }
    if (listener.tables.length === 0) throw new WordedError(msg('wal.ended'));
    const stream = new WalStream(this.#sql, this.#used, this.#slot);
    this.#opening = stream;
    try {
      await stream.open(
        [listener, ...(old?.listeners.keys() ?? [])].flatMap(({ tables }) => tables),
        from,
      );
      await old?.reaches(stream.position);
    } catch (error) {
      stream.close();
      if (!old?.listeners.size) await stream.unpublish();
      throw error;
    } finally {
      this.#opening = undefined;
    }
    if (stream.isClosed || !this.#joining.delete(listener)) return stream.close();
    for (const other of old?.listeners.keys() ?? []) stream.listeners.set(other, old?.position ?? 0);
    old?.listeners.clear();
    old?.close();
    stream.listeners.set(listener, 0);
    this.#stream = stream;
    stream.start();
  }
}
