import { msg } from '../../../../shared/messages/message.ts';
import type { Database } from '../../../stores/sql/database.ts';
import { driverOptions } from '../../../stores/sql/mysql/driver.ts';
import { comparePositions, type LogListener, type LogPosition, PositionLost } from '../log.ts';
import type { TableEvent } from '../table-events.ts';
import { LogReader } from './reader.ts';

export interface Member {
  listener: LogListener;
  /** It has been given everything before this. */
  position: LogPosition;
  closed: boolean;
}

export interface StreamOwner {
  /** Called as rows are given, so the stream may be paused. */
  full(stream: LogStream, member: Member): void;
  passed(stream: LogStream): void;
  ended(stream: LogStream): void;
}

/** One reader and those who listen to it. A member that is further on is given nothing until the stream gets there. */
export class LogStream {
  readonly members = new Set<Member>();
  readonly reader: LogReader;
  /** Where the log ended when the stream was last given a member that is behind. Absent once it has got there. */
  goal: LogPosition | undefined;
  readonly #owner: StreamOwner;

  constructor(sql: Database, start: LogPosition, owner: StreamOwner) {
    this.#owner = owner;
    this.reader = new LogReader(driverOptions(sql.target()), start, {
      event: (event) => this.#give(event),
      boundary: (position, loggedAt) => this.#pass(position, loggedAt),
      failed: (error) => {
        for (const member of this.members) this.#fail(member, error);
      },
    });
  }

  /** Whether all that follows `position` is still to come. */
  precedes(position: LogPosition): boolean {
    const order = comparePositions(this.reader.position, position);
    return order < 0 || (order === 0 && !this.reader.inTransaction);
  }

  add(member: Member): void {
    this.members.add(member);
    this.reader.watch([...this.members].flatMap(({ listener }) => listener.tables));
  }

  /** The stream ends with its last member. */
  remove(member: Member): void {
    if (!this.members.delete(member) || this.members.size > 0) return;
    this.reader.close();
    this.#owner.ended(this);
  }

  #give(event: TableEvent): void {
    for (const member of this.members) {
      if (comparePositions(this.reader.position, member.position) < 0) continue;
      member.listener.event(event);
      const full = event.type === 'rows' && member.listener.pressure?.full;
      if (full && !member.closed) this.#owner.full(this, member);
    }
  }

  #pass(position: LogPosition, loggedAt: number): void {
    if (this.goal && comparePositions(position, this.goal) >= 0) this.goal = undefined;
    const lagMs = this.goal && loggedAt ? Math.max(0, Date.now() - loggedAt) : 0;
    for (const member of this.members) {
      const { file, begun = position.begun } = member.position;
      if (file === position.file && begun !== position.begun) {
        this.#fail(member, new PositionLost(msg('changes.binaryLogReset')));
      } else if (comparePositions(position, member.position) >= 0) {
        member.position = position;
        member.listener.reached(position, lagMs);
      }
    }
    if (this.members.size > 0) this.#owner.passed(this);
  }

  #fail(member: Member, error: Error): void {
    member.closed = true;
    this.remove(member);
    member.listener.failed(error);
  }
}
