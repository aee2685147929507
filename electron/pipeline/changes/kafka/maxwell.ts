import { msg } from '../../../../shared/messages/message.ts';
import { kindOf } from '../../../model/mapping/types/kinds.ts';
import { cellOfBytes, cellOfLabel, cellOfText } from '../cells.ts';
import type { RowsEvent, TableEvent } from '../table-events.ts';
import { imagesOf, type Members, membersOf, type Spelling, textAt, UnreadableMessage } from './message-row.ts';

const KINDS = new Map<string, RowsEvent['kind']>([
  ['insert', 'insert'],
  ['bootstrap-insert', 'insert'],
  ['update', 'update'],
  ['delete', 'delete'],
]);

const spelling: Spelling = (text, column) => {
  if (kindOf(column) === 'binary') return cellOfBytes(Buffer.from(text, 'base64').toString('latin1'), column);
  return column.type.variant === 'enum' ? cellOfLabel(text, column) : cellOfText(text, column);
};

export function maxwellEvent(message: Members, at: number): TableEvent | undefined {
  const [database, type] = [textAt(message, 'database'), textAt(message, 'type')];
  if (type === 'bootstrap-start' || type === 'bootstrap-complete') return undefined;
  if (/^(table|database)-/.test(type)) return { type: 'statement', database, text: textAt(message, 'sql') };
  const kind = KINDS.get(type);
  if (!kind) throw new UnreadableMessage(msg('changes.unknownType', { type }));
  const rows = [imagesOf(kind, membersOf(message.get('data'), 'data'), message.get('old'), spelling)];
  return { type: 'rows', database, table: textAt(message, 'table'), kind, rows, at };
}
