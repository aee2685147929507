import type { Bytes } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { EqualityRule } from '../../../../shared/findings.ts';
import type { Message } from '../../../../shared/messages/message.ts';
import type { Value } from '../../codecs/codec.ts';
import type { RedisValue } from '../held.ts';

/** How the application writes a column: values that it wrote, the most telling first. */
export interface Spelling {
  examples: Value[];
  bare: boolean;
}

/**
 * One row of the equality table. A cell is the text that `Table` reads: the server's own, except that a `BIT` is its
 * number, a `FLOAT` has all its digits and a `TIMESTAMP` is epoch seconds. NULL is handled before any of these is called.
 */
export interface ColumnType {
  /** The rule by which the two are equal, or undefined if they are not. */
  match(held: RedisValue, cell: Bytes): EqualityRule | 'same' | undefined;
  /** Throws a `KeyrowError` with the reason if the column cannot hold the value. */
  toCell(held: RedisValue): Bytes;
  /** A value that matches `cell`, spelled like the examples; undefined if the application could not read one. */
  spell(cell: Bytes, spelling: Spelling): Value | undefined;
  /** A shortcut: true only if, after these examples, `spell` gives every cell back as it is in a bare string. */
  keepsCells?(examples: Value[]): boolean;
  show(cell: Bytes): string;
}

export const unfit = (reason: Message): KeyrowError => new KeyrowError('invalid', reason);
