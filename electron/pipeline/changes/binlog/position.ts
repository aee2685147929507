import { type Message, msg } from '../../../../shared/messages/message.ts';
import type { Database } from '../../../stores/sql/database.ts';
import { logFiles } from '../../../stores/sql/mysql/binlog.ts';
import type { LogPosition } from '../log.ts';

/** Why reading cannot resume from a saved position, or undefined if it can as far as the list of files shows. */
export async function whyUnusable(sql: Database, saved: LogPosition, end: LogPosition): Promise<Message | undefined> {
  if (saved.server !== end.server) return msg('changes.anotherSqlServerTookOver');
  const kept = (await logFiles(sql)).find(({ file }) => file === saved.file);
  if (!kept) return msg('changes.wasPurged', { file: saved.file });
  return kept.size < saved.offset ? msg('changes.logShortened', { file: saved.file }) : undefined;
}
