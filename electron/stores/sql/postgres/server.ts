import { KeyrowError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { ColumnInfo, TableInfo } from '../../../../shared/tables.ts';
import { textRows } from '../catalog.ts';
import type { Connections, Server, SqlSession } from '../database.ts';
import { STATE_TABLE } from '../engine-state.ts';
import { isTable } from './catalog.ts';
import { qualified, quoteName, quoteText } from './dialect.ts';

/** The application cannot take this many values between two of our statements. */
const MOST_DRAWN = 10_000n;

const ROLE = 'quote_ident(current_user)';

/**
 * Moves a column's sequence past `highest`. It draws values where it can, since `setval` would take the sequence back if
 * the application had passed that value meanwhile.
 */
async function advanceSequence(session: SqlSession, { location }: TableInfo, { name }: ColumnInfo, highest: bigint) {
  const table = `${quoteText(qualified(location))}::regclass`;
  const [found] = await textRows(
    session,
    `SELECT seqrelid::regclass, seqincrement, seqmax, has_sequence_privilege(seqrelid, 'USAGE, UPDATE'),
       has_sequence_privilege(seqrelid, 'UPDATE'), ${ROLE},
       CASE WHEN has_sequence_privilege(seqrelid, 'USAGE, SELECT') THEN pg_sequence_last_value(seqrelid) END
     FROM pg_sequence, pg_attribute WHERE attrelid = ${table} AND attname = ${quoteText(name)} AND seqincrement > 0
       AND (seqrelid = pg_get_serial_sequence(${table}::text, attname)::regclass OR seqrelid IN (
         SELECT refobjid FROM pg_depend JOIN pg_attrdef d ON d.oid = objid AND classid = 'pg_attrdef'::regclass
         WHERE adrelid = attrelid AND adnum = attnum))`,
  );
  const [sequence, step = '', most = '', mayDraw, maySet, role, last] = found ?? [];
  if (!sequence || (last && BigInt(last) >= highest)) return;
  const value = async (statement: string) => (await session.rows(statement))[0]?.[0] ?? '';
  const refuse = () =>
    new KeyrowError(
      'invalid',
      msg('postgres.sequenceBehind', { fix: `GRANT USAGE, UPDATE ON SEQUENCE ${sequence} TO ${role};` }),
    );
  if (mayDraw !== '1') {
    // Unseen, the sequence is taken to be beyond the rows that were there before.
    const higher = `SELECT EXISTS (SELECT FROM ${qualified(location)} WHERE ${quoteName(name)} > ${highest})`;
    if (!last && (await value(higher)) === '1') return;
    throw refuse();
  }
  const next = `nextval(${quoteText(sequence)})`;
  const current = BigInt(await value(`SELECT ${next}`));
  const draws = (highest - current) / BigInt(step);
  if (draws <= MOST_DRAWN) return void (await session.run(`SELECT count(${next}) FROM generate_series(1, ${draws})`));
  // Following a stray id that far would use the sequence up long before the application reached it.
  if (highest - current > (BigInt(most) - current) / 2n) return;
  if (maySet !== '1') throw refuse();
  await session.run(`SELECT setval(${quoteText(sequence)}, ${highest})`);
}

export function postgresServer(sql: Connections): Server {
  const firstRow = async (statement: string) => (await textRows(sql, statement))[0] ?? [];
  const holds = async (condition: string) => (await firstRow(`SELECT ${condition}`))[0] === '1';

  const grantStatement: Server['grantStatement'] = async (rights, table) => {
    const [role, database = '', isFiltered, mayUse] = await firstRow(
      `SELECT ${ROLE}, COALESCE(nspname, current_schema()), row_security_active(c.oid), has_schema_privilege(n.oid, 'USAGE')
       FROM (SELECT) one LEFT JOIN pg_class c ON ${isTable(table)} LEFT JOIN pg_namespace n ON n.oid = relnamespace`,
    );
    const name = qualified({ database: table.database ?? database, table: table.table });
    return [
      ...(mayUse === '0' ? [`GRANT USAGE ON SCHEMA ${quoteName(database)} TO ${role};`] : []),
      `GRANT ${rights.join(', ')} ON ${name} TO ${role};`,
      ...(isFiltered === '1' ? [`ALTER ROLE ${role} BYPASSRLS;`] : []),
    ].join('\n');
  };

  /** Undefined if there is no such table. */
  async function grantsOn(table: Parameters<typeof isTable>[0], rights: string[]): Promise<string[] | undefined> {
    const has = (right: string) => `has_${right === 'DELETE' ? 'table' : 'any_column'}_privilege(c.oid, '${right}')`;
    const answers = await firstRow(`SELECT ${rights.map(has)} FROM pg_class c WHERE ${isTable(table)}`);
    if (answers.length === 0) return undefined;
    const missing = rights.filter((_, at) => answers[at] !== '1');
    return missing.length > 0 ? [await grantStatement(missing, table)] : [];
  }

  async function grantsToCreate(): Promise<string[]> {
    const [mayCreate, schema, role] = await firstRow(
      `SELECT has_schema_privilege(current_schema(), 'CREATE'), quote_ident(COALESCE(current_schema(), 'public')), ${ROLE}`,
    );
    return mayCreate === '1' ? [] : [`GRANT USAGE, CREATE ON SCHEMA ${schema} TO ${role};`];
  }

  return {
    zoneOffsets: (instants) =>
      firstRow(
        `SELECT current_setting('TimeZone'), ${instants.map((at) => `extract(timezone FROM to_timestamp(${at}))`)}`,
      ),
    hasSource: () => holds('pg_is_in_recovery()'),
    isReadOnly: () => holds('pg_is_in_recovery()'),
    grantStatement,
    async missingGrants({ location }, { deletes, state }) {
      const own = (await grantsOn(location, ['INSERT', 'UPDATE', ...(deletes ? ['DELETE'] : [])])) ?? [];
      if (!state) return own;
      const forState = await grantsOn({ table: STATE_TABLE }, ['SELECT', 'INSERT', 'UPDATE', 'DELETE']);
      return [...own, ...(forState ?? (await grantsToCreate()))];
    },
    advanceSequence,
  };
}
