import { KeyrowError } from '../../../shared/errors.ts';
import { logEnd } from '../../sql/binlog.ts';
import type { SqlStore } from '../../sql/store.ts';
import { requireSql } from '../../workspace/mappings.ts';
import { perWorkspace } from '../../workspace/workspace.ts';
import { Lane, type LaneOwner, type LogListener, type Member } from './lane.ts';
import { comparePositions, type LogPosition } from './position.ts';

/** How long one listener without room may hold up others that are catching up. */
const PATIENCE_MS = 3000;

/**
 * A server's binary log, read once for all who listen. Each is given every transaction after its own position, in
 * order and at least once.
 *
 * The live lane follows the end of the log and never waits. Whoever is behind it, from an old checkpoint or for want
 * of room, is served by a second lane, which goes back as far as needed, pauses for its members, and hands them over
 * when it draws level. So there is one stream as a rule and never more than two, and nothing piles up in memory.
 */
class BinlogSource implements LaneOwner {
  readonly #sql: SqlStore;
  #live: Lane | undefined;
  #behind: Lane | undefined;

  constructor(sql: SqlStore) {
    this.#sql = sql;
  }

  /** `end` is where the log ended just now. Without `from`, it starts with what arrives next. Returns its clean-up. */
  listen(listener: LogListener, end: LogPosition, from?: LogPosition): () => void {
    const member = { listener, position: from ?? this.#live?.reader.position ?? end, closed: false };
    if (from) this.#place(member, end);
    else this.#liveFrom(end).add(member);
    return () => this.#drop(member);
  }

  close(): void {
    for (const lane of [this.#live, this.#behind]) for (const member of lane?.members ?? []) this.#drop(member);
  }

  full(lane: Lane, member: Member): void {
    if (lane === this.#live) {
      void this.#setAside(lane, member);
      return;
    }
    lane.reader.pause();
    const impatience = setInterval(() => {
      if (lane.members.size === 1 && lane.members.has(member)) return;
      if (lane.members.has(member)) void this.#setAside(lane, member);
      goOn();
    }, PATIENCE_MS);
    const goOn = () => {
      clearInterval(impatience);
      lane.reader.resume();
    };
    void member.listener.pressure?.room().then(goOn);
  }

  passed(lane: Lane): void {
    if (lane !== this.#behind) return;
    const live = this.#live;
    if (!live && !lane.goal) [this.#live, this.#behind] = [lane, undefined];
    for (const member of lane.members) {
      if (!live?.precedes(member.position)) continue;
      live.add(member);
      lane.remove(member);
    }
  }

  ended(lane: Lane): void {
    if (lane === this.#live) this.#live = undefined;
    if (lane === this.#behind) this.#behind = undefined;
  }

  #liveFrom(end: LogPosition): Lane {
    this.#live ??= new Lane(this.#sql, end, this);
    return this.#live;
  }

  #place(member: Member, end: LogPosition): void {
    const { position } = member;
    if (this.#live ? this.#live.precedes(position) : comparePositions(position, end) >= 0) {
      this.#liveFrom(position).add(member);
      return;
    }
    const former = this.#behind;
    const lane = former?.precedes(position) ? former : new Lane(this.#sql, position, this);
    this.#behind = lane;
    lane.goal = end;
    lane.add(member);
    if (lane === former) return;
    for (const other of former?.members ?? []) {
      lane.add(other);
      former?.remove(other);
    }
  }

  /** It leaves the lane until it has room, and then reads on from the start of the transaction that it was in. */
  async #setAside(lane: Lane, member: Member): Promise<void> {
    lane.remove(member);
    try {
      await member.listener.pressure?.room();
      if (member.closed) return;
      const end = await logEnd(this.#sql);
      if (end.server !== member.position.server) throw new KeyrowError('connection', 'Another SQL server took over.');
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

export const binlogOf = perWorkspace((workspace) => {
  const source = new BinlogSource(requireSql(workspace));
  workspace.onClose(() => source.close());
  return source;
});
