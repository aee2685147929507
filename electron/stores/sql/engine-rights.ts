import { hasCode } from '../../../shared/errors.ts';
import { CREATE_STATE_TABLE, hasStateTable, STATE_TABLE } from './engine-state.ts';
import { grantStatement } from './grants.ts';
import { quoteName, quoteText } from './literals.ts';
import type { Table } from './table.ts';

interface Need {
  right: string;
  table: string;
  /** A statement that takes that right. */
  statement: string;
}

function needsOn(table: string, column: string, rights: string[]): Need[] {
  const [name, cell] = [quoteName(table), quoteName(column)];
  const statements: Record<string, string> = {
    INSERT: `INSERT INTO ${name} (${cell}) VALUES (DEFAULT)`,
    UPDATE: `UPDATE ${name} SET ${cell} = DEFAULT WHERE FALSE`,
    DELETE: `DELETE FROM ${name} WHERE FALSE`,
  };
  return rights.map((right) => ({ right, table, statement: statements[right] ?? '' }));
}

/**
 * The `GRANT` statements that an engine needs to save to `table`; none if it has the rights. Statements are only
 * prepared, which checks rights, roles included, and changes nothing.
 */
export async function missingGrants(table: Table, { deletes }: { deletes: boolean }): Promise<string[]> {
  const { sql, info, columns } = table;
  const column = columns.findLast(({ generated }) => !generated)?.name ?? '';
  const stateRights = 'CREATE, SELECT, INSERT, DELETE';
  const needs = [
    ...needsOn(info.name, column, deletes ? ['INSERT', 'UPDATE', 'DELETE'] : ['INSERT', 'UPDATE']),
    ...((await hasStateTable(sql))
      ? needsOn(STATE_TABLE, 'content', ['INSERT', 'DELETE']).map((need) => ({ ...need, right: stateRights }))
      : [{ right: stateRights, table: STATE_TABLE, statement: CREATE_STATE_TABLE }]),
  ];
  const missing = new Map<string, Set<string>>();
  await sql.transaction('write', async (session) => {
    for (const { right, table: name, statement } of needs) {
      await session.run(`SET @keyrow_statement = ${quoteText(statement)}`);
      await session.run('PREPARE keyrow FROM @keyrow_statement').catch((error) => {
        if (hasCode(error, 'connection')) throw error;
        if (hasCode(error, 'denied')) missing.set(name, (missing.get(name) ?? new Set<string>()).add(right));
      });
    }
  });
  return Promise.all([...missing].map(([name, rights]) => grantStatement(sql, [...rights], name)));
}
