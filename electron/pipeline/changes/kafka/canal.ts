import { msg } from '../../../../shared/messages/message.ts';
import { kindOf } from '../../../model/mapping/types/kinds.ts';
import { cellOfBytes, cellOfLabel, cellOfText } from '../cells.ts';
import { type TableEvent, truncation } from '../table-events.ts';
import { imagesOf, type Members, membersOf, type Spelling, textAt, UnreadableMessage } from './message-row.ts';

/** All is text. Binary data has a character per byte, and an `ENUM` is its index, or its label in later versions. */
const spelling: Spelling = (text, column) => {
  if (kindOf(column) === 'binary') return /[\u0100-\uffff]/.test(text) ? undefined : cellOfBytes(text, column);
  if (column.type.variant !== 'enum') return cellOfText(text, column);
  const { labels = [] } = column.type;
  const byIndex = /^\d+$/.test(text) ? labels[Number(text) - 1] : undefined;
  return byIndex !== undefined && labels.includes(text) ? undefined : cellOfLabel(byIndex ?? text, column);
};

export function canalEvent(message: Members, at: number): TableEvent | undefined {
  const [database, table] = [textAt(message, 'database'), textAt(message, 'table')];
  const kind = textAt(message, 'type').toLowerCase();
  const data = message.get('data') ?? null;

  if (data === null) {
    // The statement behind the rows that follow, which MariaDB logs by default. A real statement has a database.
    if (kind === 'query' && database === '') return undefined;
    if (kind === 'truncate') return truncation(table, [{ database, table }]);
    const text = textAt(message, 'sql');
    if (text === '') throw new UnreadableMessage(msg('changes.neitherRowsNorStatement'));
    return { type: 'statement', database, text };
  }

  if (kind !== 'insert' && kind !== 'update' && kind !== 'delete' && kind !== 'init') {
    throw new UnreadableMessage(msg('changes.unknownTypeWithRows', { kind }));
  }
  if (!Array.isArray(data)) throw new UnreadableMessage(msg('changes.dataNotList'));
  const change = kind === 'init' ? 'insert' : kind;
  const old = message.get('old');
  const rows = data.map((row, index) =>
    imagesOf(change, membersOf(row, 'data'), Array.isArray(old) ? old[index] : old, spelling),
  );
  return { type: 'rows', database, table, kind: change, rows, at };
}
