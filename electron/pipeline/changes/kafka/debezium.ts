import type { Value } from '../../../model/codecs/codec.ts';
import type { RowsEvent, TableEvent } from '../table-events.ts';
import { debeziumSpelling } from './debezium-values.ts';
import { type Members, MessageRow, membersOf, textAt, UnreadableMessage } from './message-row.ts';

const KINDS = new Map<string, RowsEvent['kind']>([
  ['c', 'insert'],
  ['r', 'insert'],
  ['u', 'update'],
  ['d', 'delete'],
]);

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
  const [database, table] = [textAt(source, 'db'), textAt(source, 'table')];
  if (op === 't')
    return { type: 'opaque', reason: `${table} was truncated`, tables: [{ database, table }], truncated: true };
  const kind = KINDS.get(op);
  if (!kind) throw new UnreadableMessage(`it has the unknown op "${op}"`);

  const spelling = debeziumSpelling((column) => {
    const field = fieldOf(fieldOf(schema, 'after'), column);
    return field && field.get('type') === 'bytes';
  });
  const image = (name: string) => new MessageRow(membersOf(payload.get(name), name), spelling);
  const before = kind === 'delete' || payload.get('before') ? image('before') : undefined;
  return {
    type: 'rows',
    database,
    table,
    kind,
    rows: [{ before, after: kind === 'delete' ? undefined : image('after') }],
    at,
  };
}

/** Heartbeats and the marks around a transaction. */
export const isDebeziumNotice = (payload: Members): boolean =>
  (payload.size === 1 && payload.has('ts_ms')) || (payload.has('status') && payload.has('event_count'));
