import { type Bytes, showBytes } from '../../../../shared/bytes.ts';
import type { RowChange } from '../../../../shared/row-change.ts';
import { cellOfOutput } from '../../../stores/sql/postgres/column-types.ts';
import type { RowImage, RowImages } from '../table-events.ts';

export type WalMessage =
  /** Only committed transactions are sent. `commit` is where this one's commit begins. */
  | { type: 'begin'; xid: number; commit: number }
  /** A transaction's end, or a keepalive: everything before `position` has been sent. */
  | { type: 'commit' | 'keepalive'; position: number }
  | { type: 'row'; relation: number; kind: RowChange['kind']; row: RowImages }
  | { type: 'truncate'; relations: number[] };

/** The server's text for each column that the log has a value for. */
type Values = Map<string, Bytes | null>;

const imageOf = (values: Values): RowImage => ({
  cell({ name, type }) {
    const text = values.get(name);
    return text ? cellOfOutput(text, type) : text;
  },
  spelled(name) {
    const text = values.get(name);
    return text && showBytes(text);
  },
});

const KINDS = { I: 'insert', U: 'update', D: 'delete' } as const;

/** Reads version 1 of the protocol. It remembers each table's columns, which come before its first row. */
export class PgoutputDecoder {
  readonly #columns = new Map<number, { name: string; isKey: boolean }[]>();
  #data: Buffer = Buffer.alloc(0);
  #at = 0;

  /** Takes the body of a `CopyData` message, and keeps no reference to it. */
  decode(data: Buffer): WalMessage | undefined {
    [this.#data, this.#at] = [data, 0];
    if (this.#letter() === 'k') return { type: 'keepalive', position: this.#lsn() };
    this.#at += 24;
    const tag = this.#letter();
    switch (tag) {
      case 'B': {
        const commit = this.#lsn();
        this.#at += 8;
        return { type: 'begin', commit, xid: this.#number(4) };
      }
      case 'C':
        this.#at += 9;
        return { type: 'commit', position: this.#lsn() };
      case 'R':
        this.#readRelation();
        return undefined;
      case 'I':
      case 'U':
      case 'D':
        return this.#row(KINDS[tag]);
      case 'T': {
        const length = this.#number(4);
        this.#at += 1;
        return { type: 'truncate', relations: Array.from({ length }, () => this.#number(4)) };
      }
      default:
        return undefined;
    }
  }

  #readRelation(): void {
    const id = this.#number(4);
    // Its schema, its name and the kind of its identity.
    this.#name();
    this.#name();
    this.#at += 1;
    const columns = Array.from({ length: this.#number(2) }, () => {
      const column = { isKey: (this.#number(1) & 1) === 1, name: this.#name() };
      this.#at += 8;
      return column;
    });
    this.#columns.set(id, columns);
  }

  #row(kind: RowChange['kind']): WalMessage {
    const relation = this.#number(4);
    const columns = this.#columns.get(relation) ?? [];
    const keysOf = (values: Values): Values => {
      const keys = columns.filter(({ name, isKey }) => isKey && values.has(name));
      return new Map(keys.map(({ name }) => [name, values.get(name) ?? null]));
    };
    /** A large value that did not change is left out, and is the old one. */
    const read = (old?: Values): Values => {
      const values: Values = new Map();
      for (const { name } of columns.slice(0, this.#number(2))) {
        const form = this.#letter();
        const value = form === 'n' ? null : form === 'u' ? old?.get(name) : this.#text(this.#number(4));
        if (value !== undefined) values.set(name, value);
      }
      return values;
    };
    // An old row gives null for every column outside the identity. Without an old row, the identity did not change.
    const old = this.#letter() === 'N' ? undefined : keysOf(read());
    if (old && kind === 'update') this.#at += 1;
    const after = kind === 'delete' ? undefined : read(old);
    const before = kind === 'update' && after ? (old ?? keysOf(after)) : old;
    return { type: 'row', relation, kind, row: { before: before && imageOf(before), after: after && imageOf(after) } };
  }

  #number(size: number): number {
    this.#at += size;
    return this.#data.readUIntBE(this.#at - size, size);
  }

  #lsn(): number {
    return this.#number(4) * 2 ** 32 + this.#number(4);
  }

  #text(length: number): Bytes {
    this.#at += length;
    return this.#data.toString('latin1', this.#at - length, this.#at) as Bytes;
  }

  #letter(): string {
    return this.#text(1);
  }

  #name(): string {
    return showBytes(this.#text(this.#data.indexOf(0, this.#at) + 1 - this.#at)).slice(0, -1);
  }
}

/** Tells the server how far the log is received and how much of it may go, and may ask for a keepalive in return. */
export function statusUpdate(received: number, released: number, wantsReply: boolean): Buffer {
  const message = Buffer.alloc(34);
  message.write('r');
  for (const [at, lsn] of [received, released, released].entries()) message.writeBigUInt64BE(BigInt(lsn), 1 + 8 * at);
  message[33] = Number(wantsReply);
  return message;
}
