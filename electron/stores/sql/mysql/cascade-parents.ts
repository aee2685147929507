import { showBytes } from '../../../../shared/bytes.ts';
import { hasCode } from '../../../../shared/errors.ts';
import type { TableName } from '../../../../shared/tables.ts';
import { sameTable } from '../catalog.ts';
import type { CascadeParent, Connections, IsHarmless } from '../database.ts';
import { HiddenParent, isFault } from '../failures.ts';
import { currentAccount, logVariables } from './binlog.ts';
import { qualified } from './dialect.ts';

const NAME = /`(?:[^`]|``)+`|"(?:[^"]|"")+"/g;
const NAMES = `(?:${NAME.source}|[., ])+?`;
const FOREIGN_KEY = new RegExp(`FOREIGN KEY \\((${NAMES})\\) REFERENCES (${NAMES}) \\((${NAMES})\\)(.*)`, 'g');

const namesIn = (list = '') => (list.match(NAME) ?? []).map((name) => name.slice(1, -1).replace(/([`"])\1/g, '$1'));

/** From the table's definition: MariaDB hides the rules in its catalogue from an account that has only `SELECT`. */
async function foreignKeysOf(sql: Connections, child: TableName) {
  const [[, definition] = []] = await sql.rows(`SHOW CREATE TABLE ${qualified(child)}`).catch(async (error) => {
    if (hasCode(error, 'denied'))
      throw new HiddenParent(child, `GRANT SELECT ON ${qualified(child)} TO ${await currentAccount(sql)};`);
    if (isFault(error, 'noSuchTable')) return [];
    throw error;
  });
  return Array.from(
    (definition ? showBytes(definition) : '').matchAll(FOREIGN_KEY),
    ([, own, name, theirs, rules = '']) => {
      const [table = '', database = child.database] = namesIn(name).reverse();
      const rule = (event: string) => new RegExp(`ON ${event} (CASCADE|SET)`).exec(rules)?.[1];
      const parent = { database, table };
      return {
        columns: namesIn(own),
        parent,
        referenced: namesIn(theirs),
        onDelete: rule('DELETE'),
        onUpdate: rule('UPDATE'),
      };
    },
  );
}

export async function cascadeParents(
  sql: Connections,
  table: TableName,
  harmless: IsHarmless,
): Promise<CascadeParent[]> {
  // MySQL 9.6 moved cascades out of InnoDB, and since then logs their rows.
  if ((await logVariables(sql)).innodb_native_foreign_keys === 'OFF') return [];
  const parents: CascadeParent[] = [];
  const visit = async (child: TableName, matters?: CascadeParent): Promise<void> => {
    for (const key of await foreignKeysOf(sql, child)) {
      if (!matters && harmless(key)) continue;
      const updateMatters = !matters || key.columns.some((column) => matters.onUpdateOf.includes(column));
      const onDelete =
        key.onDelete === 'CASCADE' ? (matters?.onDelete ?? true) : Boolean(key.onDelete && updateMatters);
      const known = parents.find((parent) => sameTable(parent, key.parent));
      const columns = key.onUpdate && updateMatters ? key.referenced : [];
      const newColumns = columns.filter((column) => !known?.onUpdateOf.includes(column));
      if (newColumns.length === 0 && (!onDelete || known?.onDelete)) continue;

      const parent = known ?? { ...key.parent, onDelete, onUpdateOf: [] };
      if (!known) parents.push(parent);
      parent.onDelete ||= onDelete;
      parent.onUpdateOf.push(...newColumns);
      await visit(parent, parent);
    }
  };
  await visit(table);
  return parents;
}
