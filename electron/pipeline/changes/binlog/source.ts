import type { Check } from '../../../../shared/engines.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { Database } from '../../../stores/sql/database.ts';
import { logEnd } from '../../../stores/sql/mysql/binlog.ts';
import { comparePositions, type LogListener, type LogPosition, type LogSource } from '../log.ts';
import { checkLog } from './checks.ts';
import { LogStream, type Member, type StreamOwner } from './stream.ts';

/** How long one listener without room may hold up others that are catching up. */
const LONGEST_PAUSE_MS = 3000;

/**
 * A server's binary log, read once for all who listen. Each is given every transaction after its own position, in
 * order and at least once.
 *
 * The live stream follows the end of the log and never waits. Whoever is behind it, from an old checkpoint or for want
 * of room, is served by a second stream, which goes back as far as needed, pauses for its members, and hands them over
 * when it draws level. So there is one as a rule and never more than two, and nothing piles up in memory.
 */
export class BinlogSource implements LogSource, StreamOwner {
  readonly #sql: Database;
  #live: LogStream | undefined;
  #behind: LogStream | undefined;

  constructor(sql: Database) {
    this.#sql = sql;
  }

  check(): Promise<Check[]> {
    return checkLog(this.#sql);
  }

  end(): Promise<LogPosition> {
    return logEnd(this.#sql);
  }

  listen(listener: LogListener, end: LogPosition, from?: LogPosition): () => void {
    const member = { listener, position: from ?? this.#live?.reader.position ?? end, closed: false };
    if (from) this.#place(member, end);
    else this.#liveFrom(end).add(member);
    return () => this.#drop(member);
  }

  close(): void {
    for (const stream of [this.#live, this.#behind]) for (const member of stream?.members ?? []) this.#drop(member);
  }

  full(stream: LogStream, member: Member): void {
    if (stream === this.#live) {
      void this.#setAside(stream, member);
      return;
    }
    stream.reader.pause();
    const timer = setInterval(() => {
      if (stream.members.size === 1 && stream.members.has(member)) return;
      if (stream.members.has(member)) void this.#setAside(stream, member);
      goOn();
    }, LONGEST_PAUSE_MS);
    const goOn = () => {
      clearInterval(timer);
      stream.reader.resume();
    };
    void member.listener.pressure?.room().then(goOn);
  }

  passed(stream: LogStream): void {
    if (stream !== this.#behind) return;
    const live = this.#live;
    if (!live && !stream.goal) [this.#live, this.#behind] = [stream, undefined];
    for (const member of stream.members) {
      if (!live?.precedes(member.position)) continue;
      live.add(member);
      stream.remove(member);
    }
  }

  ended(stream: LogStream): void {
    if (stream === this.#live) this.#live = undefined;
    if (stream === this.#behind) this.#behind = undefined;
  }

  #liveFrom(end: LogPosition): LogStream {
    this.#live ??= new LogStream(this.#sql, end, this);
    return this.#live;
  }

  #place(member: Member, end: LogPosition): void {
    const { position } = member;
    if (this.#live ? this.#live.precedes(position) : comparePositions(position, end) >= 0) {
      this.#liveFrom(position).add(member);
      return;
    }
    const former = this.#behind;
    const stream = former?.precedes(position) ? former : new LogStream(this.#sql, position, this);
    this.#behind = stream;
    stream.goal = end;
    stream.add(member);
    if (stream === former) return;
    for (const other of former?.members ?? []) {
      stream.add(other);
      former?.remove(other);
    }
  }

  /** It leaves the stream until it has room, and then reads on from the start of the transaction that it was in. */
  async #setAside(stream: LogStream, member: Member): Promise<void> {
    stream.remove(member);
    try {
      await member.listener.pressure?.room();
      if (member.closed) return;
      const end = await logEnd(this.#sql);
      if (end.server !== member.position.server) throw new KeyrowError('connection', msg('changes.serverReplaced'));
      if (!member.closed) this.#place(member, end);
    } catch (error) {
      if (!member.closed) member.listener.failed(error as Error);
    }
  }

  #drop(member: Member): void {
    member.closed = true;
    this.#live?.remove(member);
    this.#behind?.remove(member);
  }
}
