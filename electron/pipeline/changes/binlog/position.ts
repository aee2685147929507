import { WordedError } from '../../../../shared/errors.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import type { Database } from '../../../stores/sql/database.ts';
import { logFiles } from '../../../stores/sql/mysql/binlog.ts';

/** A place between two transactions in one server's binary log. It means the same with and without GTIDs. */
export interface LogPosition {
  /** Tells the server from one that took its place, whose files have the same names and other contents. */
  server: string;
  file: string;
  offset: number;
  /** When the file was begun, which tells it from one of the same name after a reset. Known once it has been read. */
  begun?: number;
}

const sequenceOf = (file: string): number => Number(file.slice(file.lastIndexOf('.') + 1));

/** Negative if `a` comes first. */
export const comparePositions = (a: LogPosition, b: LogPosition): number =>
  (a.file === b.file ? 0 : sequenceOf(a.file) - sequenceOf(b.file)) || a.offset - b.offset;

/** The log cannot be read on from a position: only a new position and a full pass can make up for it. */
export class PositionLost extends WordedError {}

/** Why reading cannot resume from a saved position, or undefined if it can as far as the list of files shows. */
export async function whyUnusable(sql: Database, saved: LogPosition, end: LogPosition): Promise<Message | undefined> {
  if (saved.server !== end.server) return msg('changes.anotherSqlServerTookOver');
  const kept = (await logFiles(sql)).find(({ file }) => file === saved.file);
  if (!kept) return msg('changes.wasPurged', { file: saved.file });
  return kept.size < saved.offset ? msg('changes.isShorterThanItWas', { file: saved.file }) : undefined;
}
