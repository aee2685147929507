import { showBytes } from '../../../shared/bytes.ts';
import { hasCode, KeyrowError } from '../../../shared/errors.ts';
import { currentAccount } from './binlog.ts';
import { errnoOf, NO_SUCH_TABLE } from './failures.ts';
import { quoteName } from './literals.ts';
import { sameTable, type TableName } from './logged-statement.ts';
import type { SqlStore } from './store.ts';

/** A table whose changes reach the mapped one through foreign keys, for which servers log no rows. */
export interface CascadeParent extends TableName {
  onDelete: boolean;
  /** Columns whose change cascades. */
  onUpdateOf: string[];
}

/** The account may not read a parent. */
export class HiddenParent extends KeyrowError {
  readonly fix: string;

  constructor(parent: TableName, account: string) {
    super('denied', `Changes to ${parent.table} cascade to the mapped table, and this account cannot read it.`);
    this.fix = `GRANT SELECT ON ${qualified(parent)} TO ${account};`;
  }
}

const NAME = /`(?:[^`]|``)+`|"(?:[^"]|"")+"/g;
const NAMES = `(?:${NAME.source}|[., ])+?`;
const FOREIGN_KEY = new RegExp(`FOREIGN KEY \\((${NAMES})\\) REFERENCES (${NAMES}) \\((${NAMES})\\)(.*)`, 'g');

const qualified = ({ database, table }: TableName) => `${quoteName(database)}.${quoteName(table)}`;
const namesIn = (list = '') => (list.match(NAME) ?? []).map((name) => name.slice(1, -1).replace(/([`"])\1/g, '$1'));

/** From the table's definition: MariaDB hides the rules in its catalogue from an account that has only `SELECT`. */
async function foreignKeysOf(sql: SqlStore, child: TableName) {
  const [[, definition] = []] = await sql.rows(`SHOW CREATE TABLE ${qualified(child)}`).catch(async (error) => {
    if (hasCode(error, 'denied')) throw new HiddenParent(child, await currentAccount(sql));
    if (errnoOf(error.cause) === NO_SUCH_TABLE) return [];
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

type ForeignKey = Awaited<ReturnType<typeof foreignKeysOf>>[number];

/**
 * Parents, their parents and so on, each with the changes that get as far as `table`, which may be its own parent. Those
 * of its own foreign keys that are `harmless` are left out.
 */
export async function cascadeParents(
  sql: SqlStore,
  table: TableName,
  harmless: (key: ForeignKey) => boolean,
): Promise<CascadeParent[]> {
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
