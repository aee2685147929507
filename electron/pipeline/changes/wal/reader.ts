import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import { KeyrowError, WordedError, wordingOf } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { Database } from '../../../stores/sql/database.ts';
import { connectClient } from '../../../stores/sql/postgres/client.ts';
import { visibleTransactions } from '../../../stores/sql/postgres/replication.ts';
import { preciseNow } from '../precise-now.ts';
import { PgoutputDecoder, statusUpdate, type WalMessage } from './pgoutput.ts';

const STATUS_EVERY_MS = 500;
/** After this much silence each side gives the other up, and a temporary slot lets go of the log. */
const SILENCE_MS = 30_000;
const MOST_QUEUED = 10_000;
const MOST_QUEUED_BYTES = 16 * 2 ** 20;
const LONGEST_REST_MS = 20;

export const walFailure = (cause: unknown): KeyrowError =>
  cause instanceof KeyrowError
    ? cause
    : new KeyrowError('connection', msg('wal.cannotRead', { reason: wordingOf(cause) }), { cause });

export interface WalHandlers {
  message(message: WalMessage, at: number): void;
  /** Where the server may forget the log up to. */
  released(): number;
  failed(error: Error): void;
}

/**
 * A replication connection. A commit is in the log a moment before reads can see it, so each transaction is handed on
 * only once a snapshot shows it: a plain read after that is enough, and no row is locked.
 */
export class WalReader {
  readonly #sql: Database;
  readonly #client: pg.Client;
  #queue: [WalMessage, number][] = [];
  #queuedBytes = 0;
  #isDelivering = false;
  #isVisible: (xid: number) => boolean = () => false;
  #received = 0;
  #timer: NodeJS.Timeout | undefined;
  #closed = false;

  private constructor(sql: Database, client: pg.Client) {
    this.#sql = sql;
    this.#client = client;
  }

  static async open(sql: Database): Promise<WalReader> {
    const settings = { wal_sender_timeout: String(SILENCE_MS), statement_timeout: '0', lock_timeout: '0' };
    return new WalReader(sql, await connectClient(sql.target(), { settings, replication: 'database' }));
  }

  /** SQL or a replication command, before `start`. Resolves to its first row. */
  async run(statement: string): Promise<Partial<Record<string, string>>> {
    return (await this.#client.query(statement)).rows?.[0] ?? {};
  }

  start(statement: string, on: WalHandlers): void {
    const { connection } = this.#client;
    const decoder = new PgoutputDecoder();
    const fail = (error: unknown) => this.#closed || on.failed(walFailure(error));
    // The driver's types lack the method that its own COPY streams use.
    const send = (wantsReply: boolean) =>
      (connection as unknown as { sendCopyFromChunk(chunk: Buffer): void }).sendCopyFromChunk(
        statusUpdate(this.#received, on.released(), wantsReply),
      );
    let silentTicks = 0;
    connection.once('replicationStart', () => {
      send(true);
      if (this.#closed) return;
      this.#timer = setInterval(() => {
        if (!connection.stream.isPaused() && ++silentTicks * STATUS_EVERY_MS > SILENCE_MS)
          fail(new WordedError(msg('wal.silent')));
        else send(true);
      }, STATUS_EVERY_MS);
    });
    connection.on('copyData', ({ chunk }: { chunk: Buffer }) => {
      silentTicks = 0;
      try {
        const message = decoder.decode(chunk);
        if (!message) return;
        if ('position' in message) this.#received = Math.max(this.#received, message.position);
        // A server that is shutting down waits until it hears that all was received.
        if (message.type === 'keepalive' && chunk.at(-1) === 1) send(false);
        this.#queue.push([message, preciseNow()]);
        this.#queuedBytes += chunk.length;
        if (this.#queue.length > MOST_QUEUED || this.#queuedBytes > MOST_QUEUED_BYTES) connection.stream.pause();
        if (!this.#isDelivering) this.#deliver(on).catch(fail);
      } catch (error) {
        fail(error);
      }
    });
    this.#client.query(statement).then(() => fail(new WordedError(msg('wal.ended'))), fail);
  }

  close(): void {
    this.#closed = true;
    clearInterval(this.#timer);
    this.#client.connection.stream.destroy();
  }

  async #deliver(on: WalHandlers): Promise<void> {
    this.#isDelivering = true;
    while (this.#queue.length > 0 && !this.#closed) {
      const batch = this.#queue;
      [this.#queue, this.#queuedBytes] = [[], 0];
      this.#client.connection.stream.resume();
      for (const [message, at] of batch) {
        for (let tries = 0; message.type === 'begin' && !this.#isVisible(message.xid) && !this.#closed; tries++) {
          if (tries > 1) await sleep(Math.min(LONGEST_REST_MS, tries / 2));
          this.#isVisible = await visibleTransactions(this.#sql);
        }
        if (!this.#closed) on.message(message, at);
      }
    }
    this.#isDelivering = false;
  }
}
