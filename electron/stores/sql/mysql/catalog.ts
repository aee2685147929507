import { groupBy } from '../../../../shared/group-by.ts';
import type { ColumnInfo, TableInfo, TableName } from '../../../../shared/tables.ts';
import { textRows } from '../catalog.ts';
import type { Catalog, Connections } from '../database.ts';
import { isFault } from '../failures.ts';
import { parseType } from './column-types.ts';
import { qualified, quoteName, quoteText } from './dialect.ts';

function columnOf([name = '', declared = '', nullable, fillsIn, extra = '', charset, collation]: string[]): ColumnInfo {
  const generated = /(VIRTUAL|STORED|PERSISTENT) GENERATED|ROW (START|END)/i.test(extra);
  const autoIncrement = /auto_increment/i.test(extra);
  return {
    name,
    type: parseType(declared, collation),
    declared: declared.replace(/ \/\*.*\*\/$/, ''),
    nullable: nullable === 'YES',
    fillsIn: fillsIn === '1',
    generated,
    autoIncrement,
    stampedOnUpdate: /on update/i.test(extra),
    charset: charset || null,
    collation: collation || null,
  };
}

/** MariaDB stores `JSON` as binary-collated `LONGTEXT` with a check, which neither a view nor a grant on columns shows. */
async function markJsonColumns(sql: Connections, table: TableInfo): Promise<void> {
  const candidates = table.columns.filter(
    ({ type, collation }) => type.name === 'longtext' && collation?.endsWith('_bin'),
  );
  if (candidates.length === 0) return;
  const unseen = (error: unknown): string[][] => {
    if (!isFault(error, 'denied')) throw error;
    return [];
  };
  const shown = table.isView ? [] : await textRows(sql, `SHOW CREATE TABLE ${qualified(table.location)}`).catch(unseen);
  const definition = shown[0]?.[1];
  for (const column of candidates) {
    const checks = [quoteName(column.name), `"${column.name}"`].map((name) => `json_valid(${name})`);
    if (!definition || checks.some((check) => definition.includes(check)))
      Object.assign(column, { type: parseType('json'), declared: 'json' });
  }
}

const within = (only: Partial<TableName> = {}, prefix = 'TABLE_', table = `${prefix}NAME`) =>
  `${prefix}SCHEMA = ${only.database === undefined ? 'DATABASE()' : quoteText(only.database)}
   ${only.table === undefined ? '' : `AND ${table} = ${quoteText(only.table)}`}`;

async function describe(sql: Connections, isMariaDb: boolean, only?: Partial<TableName>): Promise<TableInfo[]> {
  const where = `WHERE ${within(only)}`;
  const [tableRows, columnRows, indexRows] = await Promise.all([
    textRows(
      sql,
      `SELECT TABLE_NAME, TABLE_TYPE, TABLE_ROWS, (SELECT e.TRANSACTIONS FROM information_schema.ENGINES e WHERE e.ENGINE = t.ENGINE)
       FROM information_schema.TABLES t ${where} ORDER BY TABLE_NAME`,
    ),
    textRows(
      sql,
      `SELECT TABLE_NAME, COLUMN_NAME, COLUMN_TYPE, IS_NULLABLE, COLUMN_DEFAULT NOT IN ('NULL', '0'), EXTRA,
       CHARACTER_SET_NAME, COLLATION_NAME FROM information_schema.COLUMNS ${where} ORDER BY ORDINAL_POSITION`,
    ),
    textRows(
      sql,
      `SELECT TABLE_NAME, INDEX_NAME, COLUMN_NAME FROM information_schema.STATISTICS ${where} AND NON_UNIQUE = 0
       ORDER BY INDEX_NAME <> 'PRIMARY', INDEX_NAME, SEQ_IN_INDEX`,
    ),
  ]);

  const tables = new Map<string | undefined, TableInfo>();
  for (const [tableName = '', type, rows, transactions] of tableRows) {
    const location = { database: only?.database ?? sql.database, table: tableName };
    const facts = { isView: type === 'VIEW', transactional: transactions === 'YES', estimatedRows: Number(rows) };
    tables.set(tableName, { name: tableName, location, ...facts, columns: [], uniqueKeys: [] });
  }
  for (const [tableName, ...column] of columnRows) tables.get(tableName)?.columns.push(columnOf(column));
  for (const parts of groupBy(indexRows, (row) => JSON.stringify(row.slice(0, 2))).values()) {
    const columns = parts.map(([, , column = '']) => column);
    // An index on an expression has no column name there.
    if (!columns.includes('')) tables.get(parts[0]?.[0])?.uniqueKeys.push(columns);
  }
  for (const table of tables.values()) {
    if (isMariaDb) await markJsonColumns(sql, table);
  }
  return [...tables.values()];
}

export const mysqlCatalog = (sql: Connections, isMariaDb: boolean): Catalog => ({
  tables: (only) => describe(sql, isMariaDb, only),
  async foreignKeys(of) {
    const [child, parent] = ['k.TABLE_', 'k.REFERENCED_TABLE_'];
    const where = of ? within(of.table, { child, parent }[of.as]) : `${within({}, child)} AND ${within({}, parent)}`;
    const rows = await textRows(
      sql,
      `SELECT k.TABLE_SCHEMA, k.TABLE_NAME, k.CONSTRAINT_NAME, k.REFERENCED_TABLE_SCHEMA, k.REFERENCED_TABLE_NAME, r.DELETE_RULE,
         k.COLUMN_NAME, k.REFERENCED_COLUMN_NAME
       FROM information_schema.KEY_COLUMN_USAGE k LEFT JOIN information_schema.REFERENTIAL_CONSTRAINTS r
         ON r.CONSTRAINT_SCHEMA = k.CONSTRAINT_SCHEMA AND r.TABLE_NAME = k.TABLE_NAME AND r.CONSTRAINT_NAME = k.CONSTRAINT_NAME
       WHERE k.REFERENCED_TABLE_NAME IS NOT NULL AND ${where} ORDER BY k.ORDINAL_POSITION`,
    );
    return Array.from(groupBy(rows, (row) => JSON.stringify(row.slice(0, 3))).values(), (parts) => {
      const [database = '', table = '', , parentDatabase = '', parent = '', rule] = parts[0] ?? [];
      return {
        table,
        location: { database, table },
        columns: parts.map((part) => part[6] ?? ''),
        parent,
        parentLocation: { database: parentDatabase, table: parent },
        parentColumns: parts.map((part) => part[7] ?? ''),
        cascades: rule !== 'RESTRICT' && rule !== 'NO ACTION',
      };
    });
  },
  async indexedColumns(only) {
    const statement = `SELECT TABLE_NAME, COLUMN_NAME FROM information_schema.STATISTICS WHERE ${within(only)} AND SEQ_IN_INDEX = 1`;
    return (await textRows(sql, statement)).map(([table = '', column = '']) => ({ table, column }));
  },
  async triggers(table) {
    const statement = `SELECT TRIGGER_NAME, LOWER(EVENT_MANIPULATION) FROM information_schema.TRIGGERS
      WHERE ${within(table, 'EVENT_OBJECT_', 'EVENT_OBJECT_TABLE')} ORDER BY TRIGGER_NAME`;
    return (await textRows(sql, statement)).map(([name = '', event = '']) => ({ name, event }));
  },
  addIndex: (table, columns) => `ALTER TABLE ${table} ADD INDEX (${columns});`,
});
