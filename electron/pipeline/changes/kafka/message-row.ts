import { isLosslessNumber } from 'lossless-json';
import type { Bytes } from '../../../../shared/bytes.ts';
import { WordedError } from '../../../../shared/errors.ts';
import type { Shown } from '../../../../shared/findings.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { ColumnInfo } from '../../../../shared/tables.ts';
import type { Value } from '../../../model/codecs/codec.ts';
import { stringifyJson } from '../../../model/codecs/json.ts';
import type { Cell } from '../../../stores/sql/database.ts';
import type { RowImage } from '../table-events.ts';

export type Members = Map<string, Value>;

/** The message is not a change message. Its text completes "It cannot be read: …". */
export class UnreadableMessage extends WordedError {}

export function membersOf(value: Value | undefined, name: string): Members {
  if (value instanceof Map) return value;
  throw new UnreadableMessage(msg('changes.notObject', { name }));
}

export function textAt(members: Members, name: string): string {
  const value = members.get(name) ?? '';
  if (typeof value === 'string') return value;
  throw new UnreadableMessage(msg('changes.memberNotText', { name }));
}

/** One producer's way of spelling values: gives the cell, or undefined where that is not certain. */
export type Spelling = (text: string, column: ColumnInfo, isNumber: boolean) => Bytes | undefined;

export class MessageRow implements RowImage {
  readonly #values: Members;
  readonly #spelling: Spelling;

  constructor(values: Members, spelling: Spelling) {
    this.#values = values;
    this.#spelling = spelling;
  }

  cell(column: ColumnInfo): Cell | undefined {
    const value = this.#values.get(column.name);
    if (typeof value === 'string') return this.#spelling(value, column, false);
    if (isLosslessNumber(value)) return this.#spelling(value.value, column, true);
    // Producers give null for what they cannot express, such as a zero date.
    return value === null && column.nullable && !/date|time/.test(column.type.kind) ? null : undefined;
  }

  spelled(column: string): Shown | undefined {
    const value = this.#values.get(column);
    return value === null || value === undefined || typeof value === 'string' ? value : stringifyJson(value);
  }
}

/** For Canal and Maxwell, which give the row and, for an update, the earlier values of the columns that changed. */
export function imagesOf(kind: string, data: Members, old: Value | undefined, spelling: Spelling) {
  const row = new MessageRow(data, spelling);
  if (kind === 'insert') return { after: row };
  if (kind === 'delete') return { before: row };
  return { before: new MessageRow(new Map([...data, ...membersOf(old ?? new Map(), 'old')]), spelling), after: row };
}
