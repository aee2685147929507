import type { TableInfo } from '../../../shared/tables.ts';
import { textRows } from './catalog.ts';
import type { Database } from './database.ts';

const wordsOf = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/[^\p{L}\d_]+/gu, ' ')
    .trim()} `;

const mentions = (text: string, name: string): boolean => wordsOf(text).includes(wordsOf(name));

/** Whether a view or a query may take rows from a table, itself or through other views. One that is hidden may. */
export async function mayDrawOn(sql: Database, view: TableInfo, { location }: TableInfo): Promise<boolean> {
  const views = await textRows(
    sql,
    `SELECT table_schema, table_name, view_definition FROM information_schema.views
     WHERE table_schema NOT IN ('information_schema', 'pg_catalog', 'mysql', 'sys')`,
  );
  const own = views.find(([database, name]) => database === view.location.database && name === view.location.table);
  const texts = new Set([view.query ?? own?.[2] ?? '']);
  for (const text of texts) {
    if (text === '' || mentions(text, location.table)) return true;
    for (const [, name = '', definition = ''] of views) if (mentions(text, name)) texts.add(definition);
  }
  return false;
}
