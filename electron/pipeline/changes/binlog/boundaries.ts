import type { AnyBinlogEvent, BinlogEventByTypeName, BinlogEventTypeName } from '@vlasky/zongji';
import type { LogPosition } from '../log.ts';

export const is = <Name extends BinlogEventTypeName>(
  event: AnyBinlogEvent,
  name: Name,
): event is BinlogEventByTypeName<Name> => event.getTypeName() === name;

const OPENS = /^(BEGIN$|XA START )/i;
const CLOSES = /^(COMMIT$|ROLLBACK$|XA COMMIT |XA ROLLBACK )/i;

/**
 * Follows where transactions end. Only there can reading resume: row events mean nothing without the table maps before
 * them. Every transaction opens with a GTID event, anonymous where GTIDs are off.
 */
export class Boundaries {
  position: LogPosition;
  /** `announced`: one statement follows, unless that is `BEGIN`. */
  #state: 'between' | 'announced' | 'open' = 'between';
  #next: { file: string; offset: number };

  constructor(start: LogPosition) {
    this.position = start;
    this.#next = start;
  }

  get inTransaction(): boolean {
    return this.#state !== 'between';
  }

  /** Whether `position` now lies just after this event. */
  pass(event: AnyBinlogEvent): boolean {
    if (is(event, 'Rotate')) {
      this.#next = { file: event.binlogName, offset: Number(event.position) };
      this.#state = 'between';
      return false;
    }
    if (is(event, 'Format')) {
      const { file, offset } = this.#next;
      this.position = { server: this.position.server, file, offset, begun: event.timestamp };
    }
    this.#state = this.#stateAfter(event);
    if (this.inTransaction) return false;
    const inThisFile = !is(event, 'Heartbeat') || event.binlogName === this.position.file;
    if (inThisFile && event.nextPosition > this.position.offset) {
      this.position = { ...this.position, offset: event.nextPosition };
    }
    return true;
  }

  #stateAfter(event: AnyBinlogEvent) {
    if (is(event, 'MariadbGtid')) return event.standalone ? 'announced' : 'open';
    if (is(event, 'Query')) {
      return OPENS.test(event.query) || (this.#state === 'open' && !CLOSES.test(event.query)) ? 'open' : 'between';
    }
    switch (event.getTypeName()) {
      case 'Gtid':
      case 'AnonymousGtid':
        return 'announced';
      case 'Xid':
      case 'XaPrepare':
      case 'TransactionPayload':
        return 'between';
      default:
        return this.#state;
    }
  }
}
