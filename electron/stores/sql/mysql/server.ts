import { hasCode } from '../../../../shared/errors.ts';
import type { TableName } from '../../../../shared/tables.ts';
import { textRows } from '../catalog.ts';
import type { Connections, Server } from '../database.ts';
import { STATE_TABLE } from '../engine-state.ts';
import { createStateTable, qualified, quoteName, quoteText } from './dialect.ts';

interface Need {
  right: string;
  table: TableName;
  /** A statement that takes that right. */
  statement: string;
}

function needsOn(table: TableName, column: string, rights: string[]): Need[] {
  const [name, cell] = [qualified(table), quoteName(column)];
  const statements: Record<string, string> = {
    INSERT: `INSERT INTO ${name} (${cell}) VALUES (DEFAULT)`,
    UPDATE: `UPDATE ${name} SET ${cell} = DEFAULT WHERE FALSE`,
    DELETE: `DELETE FROM ${name} WHERE FALSE`,
  };
  return rights.map((right) => ({ right, table, statement: statements[right] ?? '' }));
}

async function stateNeeds(sql: Connections): Promise<Need[]> {
  const [right, table] = ['CREATE, SELECT, INSERT, DELETE', { database: sql.database, table: STATE_TABLE }];
  const where = `table_schema = DATABASE() AND table_name = '${STATE_TABLE}'`;
  return (await sql.rows(`SELECT 1 FROM information_schema.tables WHERE ${where}`)).length > 0
    ? needsOn(table, 'content', ['INSERT', 'DELETE']).map((need) => ({ ...need, right }))
    : [{ right, table, statement: createStateTable(STATE_TABLE) }];
}

export const mysqlServer = (sql: Connections, isMariaDb: boolean): Server => ({
  async zoneOffsets(instants) {
    const offsetAt = (instant: number) => `TIMESTAMPDIFF(SECOND, '1970-01-01', FROM_UNIXTIME(${instant})) - ${instant}`;
    return (await textRows(sql, `SELECT @@session.time_zone, ${instants.map(offsetAt)}`)).flat();
  },
  async hasSource() {
    try {
      return (await sql.rows(isMariaDb ? 'SHOW ALL SLAVES STATUS' : 'SHOW REPLICA STATUS')).length > 0;
    } catch (error) {
      if (hasCode(error, 'connection')) throw error;
      return false;
    }
  },
  async isReadOnly() {
    const [flags = []] = await sql.rows('SELECT @@global.read_only, @@global.innodb_read_only');
    return flags.some((flag) => flag !== '0' && flag !== 'OFF');
  },
  async grantStatement(rights, { database = sql.database, table }) {
    const [[account = ''] = []] = await textRows(sql, 'SELECT CURRENT_USER()');
    const at = account.lastIndexOf('@');
    const grantee = [account.slice(0, at), account.slice(at + 1)].map(quoteName).join('@');
    return `GRANT ${rights.join(', ')} ON ${qualified({ database, table })} TO ${grantee};`;
  },
  // Statements are only prepared, which checks rights, roles included, and changes nothing.
  async missingGrants({ location, columns }, { deletes, state }) {
    const column = columns.findLast(({ generated }) => !generated)?.name ?? '';
    const needs = needsOn(location, column, deletes ? ['INSERT', 'UPDATE', 'DELETE'] : ['INSERT', 'UPDATE']);
    if (state) needs.push(...(await stateNeeds(sql)));
    const missing = new Map<TableName, Set<string>>();
    await sql.transaction('write', async (session) => {
      for (const { right, table, statement } of needs) {
        await session.run(`SET @keyrow_statement = ${quoteText(statement)}`);
        await session.run('PREPARE keyrow FROM @keyrow_statement').catch((error) => {
          if (hasCode(error, 'connection')) throw error;
          if (hasCode(error, 'denied')) missing.set(table, (missing.get(table) ?? new Set<string>()).add(right));
        });
      }
    });
    return Promise.all([...missing].map(([table, rights]) => this.grantStatement([...rights], table)));
  },
});
