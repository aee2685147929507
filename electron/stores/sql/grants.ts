import { textRows } from './catalog.ts';
import { quoteName } from './literals.ts';
import type { SqlStore } from './store.ts';

/** The statement that would give this account these rights on a table. */
export async function grantStatement(sql: SqlStore, rights: string[], table: string): Promise<string> {
  const [[account = ''] = []] = await textRows(sql, 'SELECT CURRENT_USER()');
  const at = account.lastIndexOf('@');
  const grantee = [account.slice(0, at), account.slice(at + 1)].map(quoteName).join('@');
  return `GRANT ${rights.join(', ')} ON ${quoteName(sql.database)}.${quoteName(table)} TO ${grantee};`;
}
