import { msg } from '../../../../shared/messages/message.ts';
import type { ColumnInfo } from '../../../../shared/tables.ts';
import type { Value } from '../../../model/codecs/codec.ts';
import { kindOf } from '../../../model/mapping/types/kinds.ts';
import { cellOfBytes, cellOfLabel, cellOfText } from '../cells.ts';
import { type RowsEvent, type TableEvent, truncation } from '../table-events.ts';
import type { Spelling } from './message-row.ts';
import { type Members, MessageRow, membersOf, textAt, UnreadableMessage } from './message-row.ts';

const BASE64 = /^([\w+/-]{4})*([\w+/-]{2}==|[\w+/-]{3}=)?$/;
const DAY_MS = 86_400_000;
const DOUBLE_DIGITS = 15;

/** Kafka Connect's decimal: the unscaled integer, big-endian and signed. */
function unscale(base64: string, scale: number): string {
  const bytes = Buffer.from(base64, 'base64');
  const unscaled = BigInt.asIntN(bytes.length * 8, BigInt(`0x0${bytes.toString('hex')}`));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  const point = digits.length - scale;
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, point)}${scale ? '.' : ''}${digits.slice(point)}`;
}

/** The unit follows the column unless the connector was told otherwise, and a wrong unit gives an absurd year. */
function dateTime(digits: string, column: ColumnInfo): string | undefined {
  const micros = BigInt(digits) * ((column.type.scale ?? 0) > 3 ? 1n : 1000n);
  const date = new Date(Number(micros / 1000n));
  if (!(date.getUTCFullYear() > 1970 && date.getUTCFullYear() < 10_000)) return undefined;
  return `${date.toISOString().slice(0, 19).replace('T', ' ')}.${String(micros % 1_000_000n).padStart(6, '0')}`;
}

function fromNumber(text: string, column: ColumnInfo): string | undefined {
  if (column.type.kind === 'decimal') return (column.type.precision ?? Infinity) <= DOUBLE_DIGITS ? text : undefined;
  if (!/^-?\d+$/.test(text)) return undefined;
  if (column.type.bits === 64 && column.type.unsigned && !column.type.variant)
    return String(BigInt.asUintN(64, BigInt(text)));
  if (column.type.kind === 'date') return new Date(Number(text) * DAY_MS).toJSON()?.slice(0, 10);
  if (column.type.kind === 'datetime') return dateTime(text, column);
  return kindOf(column) === 'integer' ? text : undefined;
}

/** `1234` is both a number and base64, and only the message's schema can say which is meant. */
function fromNumericText(text: string, column: ColumnInfo, isBytes: boolean | undefined): string | undefined {
  if (!BASE64.test(text) || isBytes === false) return text;
  return isBytes || !/^-?\d+$/.test(text) ? unscale(text, column.type.scale ?? 0) : undefined;
}

/** `sentAsBytes` answers from the message's schema, if it has one. */
const debeziumSpelling =
  (sentAsBytes: (column: string) => boolean | undefined): Spelling =>
  (text, column, isNumber) => {
    if (kindOf(column) === 'binary') {
      const mayBeHex = /^[\da-f]+$/.test(text) && !sentAsBytes(column.name);
      return mayBeHex ? undefined : cellOfBytes(Buffer.from(text, 'base64').toString('latin1'), column);
    }
    if (column.type.variant === 'enum') return cellOfLabel(text, column);
    const numeric = kindOf(column) === 'integer' || column.type.kind === 'decimal';
    let plain: string | undefined = text;
    if (isNumber) plain = fromNumber(text, column);
    else if (numeric) plain = fromNumericText(text, column, sentAsBytes(column.name));
    return plain === undefined ? undefined : cellOfText(plain, column);
  };

const KINDS = new Map<string, RowsEvent['kind']>([
  ['c', 'insert'],
  ['r', 'insert'],
  ['u', 'update'],
  ['d', 'delete'],
]);

const UNAVAILABLE = '__debezium_unavailable_value';
/** It stands for a large value that did not change, also as bytes. */
const isUnavailable = (value: Value) => value === UNAVAILABLE || value === btoa(UNAVAILABLE);

function fieldOf(struct: Value | undefined, name: string): Members | undefined {
  const fields = struct instanceof Map ? struct.get('fields') : undefined;
  if (!Array.isArray(fields)) return undefined;
  return fields.find((field): field is Members => field instanceof Map && field.get('field') === name);
}

export function debeziumEvent(payload: Members, schema: Value | undefined, at: number): TableEvent | undefined {
  if (payload.has('ddl')) {
    return { type: 'statement', database: textAt(payload, 'databaseName'), text: textAt(payload, 'ddl') };
  }
  const op = textAt(payload, 'op');
  if (op === 'm') return undefined;
  const source = membersOf(payload.get('source'), 'source');
  const [database, table] = [textAt(source, 'schema') || textAt(source, 'db'), textAt(source, 'table')];
  if (op === 't') return truncation(table, [{ database, table }]);
  const kind = KINDS.get(op);
  if (!kind) throw new UnreadableMessage(msg('changes.unknownOp', { op }));

  const spelling = debeziumSpelling((column) => {
    const field = fieldOf(fieldOf(schema, 'after'), column);
    return field && field.get('type') === 'bytes';
  });
  const image = (name: string) => {
    const members = [...membersOf(payload.get(name), name)].filter(([, value]) => !isUnavailable(value));
    return new MessageRow(new Map(members), spelling);
  };
  // Unless a table's identity is full, PostgreSQL logs no old row for an update that keeps its primary key, and only
  // that key for a delete. Debezium fills the other columns of a deleted row with defaults, which look like values.
  const keyOnly =
    source.get('connector') === 'postgresql' && (kind === 'delete' || (kind === 'update' && !payload.get('before')));
  const old = payload.get('before') || kind === 'delete' ? 'before' : keyOnly && 'after';
  const before = old ? image(old) : undefined;
  return {
    type: 'rows',
    database,
    table,
    kind,
    rows: [{ before, after: kind === 'delete' ? undefined : image('after') }],
    at,
    ...(keyOnly && { keyOnly }),
  };
}

/** Heartbeats and the marks around a transaction. */
export const isDebeziumNotice = (payload: Members): boolean =>
  (payload.size === 1 && payload.has('ts_ms')) || (payload.has('status') && payload.has('event_count'));
