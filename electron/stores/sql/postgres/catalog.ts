import { groupBy } from '../../../../shared/group-by.ts';
import type { ColumnInfo, SqlType, TableInfo, TableName } from '../../../../shared/tables.ts';
import { madeUpColumn } from '../../../model/mapping/columns.ts';
import { textRows } from '../catalog.ts';
import type { Catalog, Connections } from '../database.ts';
import { type CatalogType, parseType } from './column-types.ts';
import { quoteText } from './dialect.ts';

type Reader = Pick<Connections, 'rows'>;

/** A statement's rows as objects. */
const records = async <Row>(sql: Reader, statement: string): Promise<Row[]> =>
  (await textRows(sql, `SELECT to_json(found) FROM (${statement}) found`)).map(([json = '']) => JSON.parse(json));

const schemaOf = (table: string) => `(SELECT nspname FROM pg_namespace WHERE oid = ${table}.relnamespace)`;

const locationOf = (table: string) => `json_build_object('database', ${schemaOf(table)}, 'table', ${table}.relname)`;

const partOf = (name: string) => `CASE WHEN ${name} ~ '[."]' THEN quote_ident(${name}) ELSE ${name} END`;

/** As a mapping would name it. */
const nameOf = (table: string) =>
  `CASE WHEN pg_table_is_visible(${table}.oid) THEN ${table}.relname::text
   ELSE ${partOf(schemaOf(table))} || '.' || ${partOf(`${table}.relname`)} END`;

/** Holds for one row of `pg_class`. Unlike a cast to `regclass`, it needs no right on the schema. */
export const isTable = ({ database, table }: { database?: string; table: string }, alias = 'c'): string =>
  `${alias}.relname = ${quoteText(table)} AND
   ${database === undefined ? `pg_table_is_visible(${alias}.oid)` : `${schemaOf(alias)} = ${quoteText(database)}`}`;

const columnNames = (table: string, numbers: string) =>
  `ARRAY(SELECT attname FROM unnest(${numbers}) WITH ORDINALITY AS part (number, place)
   JOIN pg_attribute ON attrelid = ${table} AND attnum = number ORDER BY place)`;

interface TypeRow {
  oid: number;
  name: string;
  base: number;
  modifier: number;
  element: number | null;
  labels: string[] | null;
}

/** Gives the meaning of each of these types, looking through domains. */
async function typesOf(sql: Reader, oids: number[]): Promise<(oid: number, modifier: number) => SqlType> {
  const rows = await records<TypeRow>(
    sql,
    `WITH RECURSIVE used (oid) AS (
       SELECT unnest('{${[...new Set(oids)]}}'::oid[])
       UNION SELECT unnest(ARRAY[typbasetype, typelem]) FROM pg_type JOIN used USING (oid))
     SELECT oid::int8, typname AS name, typbasetype::int8 AS base, typtypmod AS modifier,
       CASE WHEN typoutput = 'array_out'::regproc THEN typelem::int8 END AS element,
       (SELECT array_agg(enumlabel ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid) AS labels
     FROM pg_type t JOIN used USING (oid)`,
  );
  const types = new Map(rows.map((row) => [row.oid, row]));
  const resolve = (oid: number, modifier: number): CatalogType => {
    const type = types.get(oid);
    if (type?.base) return resolve(type.base, type.modifier);
    const element = type?.element ? resolve(type.element, modifier) : undefined;
    return { name: type?.name ?? 'unknown', modifier, labels: type?.labels ?? undefined, element };
  };
  return (oid, modifier) => parseType(resolve(oid, modifier));
}

/** The columns of a query, from what the server says of its result. */
export async function resultColumns(
  sql: Reader,
  fields: { name: string; dataTypeID: number; dataTypeModifier: number }[],
): Promise<ColumnInfo[]> {
  const typeOf = await typesOf(
    sql,
    fields.map((field) => field.dataTypeID),
  );
  return fields.map((field) => madeUpColumn(field.name, typeOf(field.dataTypeID, field.dataTypeModifier)));
}

interface ColumnRow extends Pick<ColumnInfo, 'name' | 'declared' | 'nullable' | 'generated' | 'collation'> {
  owner: number;
  oid: number;
  modifier: number;
  isIdentity: boolean;
  fallback: string | null;
  ignoresCase: boolean | null;
}

/** `triggers` is the code and the arguments of those that run before an update. */
function columnOf(row: ColumnRow, type: SqlType, triggers: string): ColumnInfo {
  const { name, declared, nullable, generated, collation, fallback } = row;
  const autoIncrement = row.isIdentity || /^nextval\(/.test(fallback ?? '');
  const stamped = Array.from(
    triggers.matchAll(/\bnew\."?([^\s":=]+)"?\s*:?=|(\w+)\\000/gi),
    ([, set, named]) => set ?? named,
  );
  return {
    name,
    type: row.ignoresCase ? { ...type, ignoresCase: true } : type,
    declared,
    nullable,
    fillsIn: !autoIncrement && !generated && !/^(NULL\b|0$|false$)/.test(fallback ?? 'NULL'),
    generated,
    autoIncrement,
    stampedOnUpdate: /date|time/.test(type.kind) && stamped.includes(name),
    charset: type.kind === 'text' ? 'utf8' : null,
    collation,
  };
}

async function describe(sql: Connections, condition: string): Promise<TableInfo[]> {
  const tables = await records<Omit<TableInfo, 'columns'> & { oid: number; triggers: string | null }>(
    sql,
    `SELECT c.oid::int8, ${nameOf('c')} AS name, ${locationOf('c')} AS location, relkind IN ('v', 'm') AS "isView",
       relkind IN ('r', 'p') AS transactional,
       ${!sql.readOnly} AND relkind IN ('r', 'p') AND has_any_column_privilege(c.oid, 'UPDATE') AND NOT pg_is_in_recovery()
         AS "isLockable",
       (SELECT COALESCE(sum(GREATEST(part.reltuples::int8, pg_stat_get_live_tuples(part.oid))), 0) FROM pg_class part
        WHERE part.relkind <> 'p' AND part.oid = ANY (c.oid || ARRAY(SELECT inhrelid FROM pg_inherits WHERE inhparent = c.oid)))
         AS "estimatedRows",
       (SELECT COALESCE(json_agg(${columnNames('c.oid', 'indkey[0:indnkeyatts - 1]')} ORDER BY NOT indisprimary, indexrelid), '[]')
        FROM pg_index WHERE indrelid = c.oid AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL)
         AS "uniqueKeys",
       (SELECT string_agg(prosrc || chr(10) || encode(tgargs, 'escape'), chr(10)) FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid
        WHERE tgrelid = c.oid AND tgtype & 19 = 19 AND tgenabled <> 'D') AS triggers
     FROM pg_class c WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND ${condition}
       AND has_schema_privilege(relnamespace, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT')
     ORDER BY NOT pg_table_is_visible(c.oid), 2`,
  );
  if (tables.length === 0) return [];
  const columns = await records<ColumnRow>(
    sql,
    `SELECT attrelid::int8 AS owner, attname AS name, atttypid::int8 AS oid, atttypmod AS modifier,
       format_type(atttypid, atttypmod) AS declared, NOT (attnotnull OR typnotnull) AS nullable, attgenerated <> '' AS generated,
       attidentity <> '' AS "isIdentity", COALESCE(pg_get_expr(adbin, adrelid), typdefault) AS fallback,
       collname AS collation, NOT collisdeterministic AS "ignoresCase"
     FROM pg_attribute JOIN pg_type t ON t.oid = atttypid LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
       LEFT JOIN pg_collation o ON o.oid = attcollation
     WHERE attrelid IN (${tables.map(({ oid }) => oid)}) AND attnum > 0 AND NOT attisdropped
       AND has_column_privilege(attrelid, attnum, 'SELECT') ORDER BY attnum`,
  );
  const typeOf = await typesOf(
    sql,
    columns.map(({ oid }) => oid),
  );
  const byTable = groupBy(columns, ({ owner }) => owner);
  return tables.map(({ oid, triggers, ...table }) => ({
    ...table,
    columns: (byTable.get(oid) ?? []).map((row) => columnOf(row, typeOf(row.oid, row.modifier), triggers ?? '')),
  }));
}

export function postgresCatalog(sql: Connections): Catalog {
  // A partition's rows are its parent's, and an extension's tables are not the application's.
  const isListed = `NOT c.relispartition AND ${schemaOf('c')} !~ '^(pg_|information_schema$)'
    AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
    ${sql.target().schema ? 'AND pg_table_is_visible(c.oid)' : ''}`;
  const among = (only?: TableName) => (only ? isTable(only) : isListed);
  return {
    async tables(only) {
      if (!only) return describe(sql, isListed);
      const exact = await describe(sql, isTable(only));
      // As the server reads a name without quotes.
      const folded = { database: only.database?.toLowerCase(), table: only.table.toLowerCase() };
      return exact.length > 0 ? exact : describe(sql, isTable(folded));
    },
    foreignKeys: (of) =>
      records(
        sql,
        `SELECT ${nameOf('c')} AS table, ${locationOf('c')} AS location, ${columnNames('conrelid', 'conkey')} AS columns,
           ${nameOf('p')} AS parent, ${locationOf('p')} AS "parentLocation",
           ${columnNames('confrelid', 'confkey')} AS "parentColumns", confdeltype NOT IN ('a', 'r') AS cascades
         FROM pg_constraint JOIN pg_class c ON c.oid = conrelid JOIN pg_class p ON p.oid = confrelid
         WHERE contype = 'f' AND ${of ? isTable(of.table, of.as === 'child' ? 'c' : 'p') : `${isListed} AND conparentid = 0`}`,
      ),
    indexedColumns: (only) =>
      records(
        sql,
        `SELECT ${nameOf('c')} AS table, attname AS column FROM pg_index JOIN pg_class c ON c.oid = indrelid
         JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[0] WHERE indisvalid AND ${among(only)}`,
      ),
    triggers: (table) =>
      records(
        sql,
        `SELECT tgname AS name, event FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid
         JOIN (VALUES (4, 'insert'), (8, 'delete'), (16, 'update')) AS events (flag, event) ON tgtype & flag > 0
         WHERE NOT tgisinternal AND tgenabled <> 'D' AND ${isTable(table)} ORDER BY tgname`,
      ),
    addIndex: (table, columns) => `CREATE INDEX CONCURRENTLY ON ${table} (${columns});`,
  };
}
