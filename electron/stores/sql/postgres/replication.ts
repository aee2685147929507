import { createHash } from 'node:crypto';
import pg from 'pg';
import type { TableName } from '../../../../shared/tables.ts';
import { textRows } from '../catalog.ts';
import type { Connections } from '../database.ts';

const { escapeIdentifier: quoted, escapeLiteral: literal } = pg;

async function ask<Answer>(sql: Connections, query: string): Promise<Answer[]> {
  return (await textRows(sql, `SELECT to_json(answer)::text FROM (${query}) answer`)).map(([json = '']) =>
    JSON.parse(json),
  );
}

/** A place in the log as a number of bytes, which a double holds up to 8 PB. */
export const parseLsn = (text: string): number =>
  text.split('/').reduce((high, low) => high * 2 ** 32 + Number.parseInt(low, 16), 0);

export const lsnText = (lsn: number): string =>
  [Math.floor(lsn / 2 ** 32), lsn % 2 ** 32].map((half) => half.toString(16).toUpperCase()).join('/');

export interface WalFacts {
  version: number;
  level: string;
  isStandby: boolean;
  /** Quoted. */
  role: string;
  mayReplicate: boolean;
  mayCreate: boolean;
  /** Commits would wait for a reader such as Keyrow, as for a synchronous standby. */
  awaitsReaders: boolean;
  hasFreeSlot: boolean;
  /** `max_slot_wal_keep_size` is set. */
  limitsSlots: boolean;
  end: string;
}

export async function walFacts(sql: Connections): Promise<WalFacts> {
  const [facts] = await ask<WalFacts>(
    sql,
    `SELECT current_setting('server_version_num')::int / 10000 AS version, current_setting('wal_level') AS level,
      pg_is_in_recovery() AS "isStandby", quote_ident(current_user) AS role,
      EXISTS (SELECT FROM pg_roles WHERE rolname = current_user AND (rolsuper OR rolreplication)
        OR rolname = 'rds_replication' AND pg_has_role(oid, 'MEMBER')) AS "mayReplicate",
      has_database_privilege(current_database(), 'CREATE') AS "mayCreate",
      current_setting('synchronous_standby_names') ~* '[*]|\\mkeyrow\\M' AS "awaitsReaders",
      (SELECT count(*) FROM pg_replication_slots) < current_setting('max_replication_slots')::int
        AND (SELECT count(*) FROM pg_stat_replication) < current_setting('max_wal_senders')::int AS "hasFreeSlot",
      current_setting('max_slot_wal_keep_size', true) <> '-1' AS "limitsSlots",
      CASE WHEN pg_is_in_recovery() THEN '0/0' ELSE pg_current_wal_flush_lsn() END AS "end"`,
  );
  return facts as WalFacts;
}

/** Says of a transaction in the log whether reads see it from now on. */
export async function visibleTransactions(sql: Connections): Promise<(xid: number) => boolean> {
  const [[snapshot = ''] = []] = await textRows(sql, 'SELECT pg_current_snapshot()::text');
  return visibleIn(snapshot);
}

/** The log gives only the low 32 bits of an id, and the rest are those of the nearest id in the snapshot. */
export function visibleIn(snapshot: string): (xid: number) => boolean {
  const [, next = 0n, ...open] = snapshot.split(/[:,]/).filter(Boolean).map(BigInt);
  return (xid) => {
    const whole = next + BigInt.asIntN(32, BigInt(xid) - next);
    return whole < next && !open.includes(whole);
  };
}

/** A table, or one of its partitions or heirs. The log names each by its own id. */
export interface TablePart {
  id: number;
  /** Quoted, with its schema. */
  name: string;
  /** False for a view, a foreign table and an unlogged one. */
  isLogged: boolean;
  /** The columns whose old values are logged. With none, publishing it would make the server refuse every `UPDATE`. */
  identity: string[];
  isOwned: boolean;
  /** The id of its entry in the publication, or of its parent's. */
  published: number | null;
  /** Changes when the table is rewritten or truncated. */
  file: number;
  columns: string;
}

export interface Publication {
  name: string;
  table: TableName;
  /** Those that hold rows. */
  parts: TablePart[];
}

const qualified = ({ database, table }: TableName) => `${quoted(database)}.${quoted(table)}`;

/** One for each table, so that none is ever altered under a reader. A lasting slot has its own, since they outlive it. */
export async function describePublication(sql: Connections, table: TableName, slot = ''): Promise<Publication> {
  const digest = createHash('sha256')
    .update(`${slot} ${qualified(table)}`)
    .digest('hex')
    .slice(0, 8);
  const name = `keyrow_${table.table.toLowerCase().replace(/\W/g, '').slice(0, 40)}_${digest}`;
  const parts = await ask<TablePart>(
    sql,
    `WITH RECURSIVE family AS (
      SELECT to_regclass(${literal(qualified(table))})::oid AS id
      UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = id
    )
    SELECT c.oid::int8 AS id, format('%I.%I', nspname, relname) AS name,
      relkind = 'r' AND relpersistence = 'p' AS "isLogged",
      (SELECT CASE WHEN bool_or(attgenerated = 'v') THEN '{}' ELSE coalesce(array_agg(attname ORDER BY attnum), '{}') END
        FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND (relreplident = 'f' OR EXISTS (
          SELECT FROM pg_index WHERE indrelid = c.oid AND indisvalid AND indimmediate
            AND attnum = ANY ((indkey::int2[])[0:indnkeyatts - 1])
            AND CASE relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END))) AS identity,
      pg_has_role(relowner, 'USAGE') AS "isOwned",
      (SELECT max(r.oid::int8) FROM pg_publication p JOIN pg_publication_rel r ON prpubid = p.oid
        WHERE pubname = '${name}' AND pubinsert AND pubupdate AND pubdelete AND pubtruncate AND NOT pubviaroot
          AND (prrelid = c.oid OR prrelid IN (SELECT pg_partition_ancestors(c.oid)))) AS published,
      relfilenode::int8 AS file,
      (SELECT string_agg(concat_ws(' ', attname, atttypid, atttypmod), ',' ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) AS columns
    FROM family JOIN pg_class c ON c.oid = id JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind <> 'p' ORDER BY c.oid`,
  );
  return { name, table, parts };
}

export const isPublished = ({ parts }: Publication): boolean =>
  parts.length > 0 && parts.every(({ published }) => published);

export const dropPublication = ({ name }: Publication): string => `DROP PUBLICATION IF EXISTS ${name};`;

/** From version 18, a generated column that is in the identity and not published would stop every `UPDATE`. */
export const createPublication = (publication: Publication, { version }: WalFacts): string =>
  `${dropPublication(publication)}\nCREATE PUBLICATION ${publication.name} FOR TABLE ${qualified(publication.table)}` +
  `${version >= 18 ? ' WITH (publish_generated_columns = stored)' : ''};`;

/** Makes it unless another process has just done so. The lock ends with the statement's transaction. */
export const ensurePublication = (publication: Publication, facts: WalFacts): string =>
  `DO ${literal(`BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('${publication.name}'));
    IF (SELECT count(*) FROM pg_publication_tables WHERE pubname = '${publication.name}') <> ${publication.parts.length}
      OR EXISTS (SELECT FROM pg_publication WHERE pubname = '${publication.name}'
        AND (pubviaroot OR NOT (pubinsert AND pubupdate AND pubdelete AND pubtruncate)))
    THEN ${createPublication(publication, facts)} END IF;
  END`)}`;

/** Temporary slots are named so. While another is there, its reader may need the same publications. */
export const TEMPORARY_SLOT = 'keyrow_temporary_';

export const dropUnusedPublications = (publications: Publication[], ownSlot: string): string =>
  `DO $$ BEGIN
    IF NOT EXISTS (SELECT FROM pg_replication_slots WHERE database = current_database()
      AND starts_with(slot_name, '${TEMPORARY_SLOT}') AND slot_name <> '${ownSlot}')
    THEN ${publications.map(dropPublication).join(' ')} END IF;
  END $$`;

export interface SlotFacts {
  /** It is a logical slot of this database, with Keyrow's plugin. */
  fits: boolean;
  isLost: boolean;
}

export async function slotFacts(sql: Connections, slot: string): Promise<SlotFacts | undefined> {
  const [facts] = await ask<SlotFacts>(
    sql,
    `SELECT (plugin = 'pgoutput' AND database = current_database()) IS TRUE AS fits, wal_status = 'lost' AS "isLost"
    FROM pg_replication_slots WHERE slot_name = ${literal(slot)}`,
  );
  return facts;
}

export const IDENTIFY_SYSTEM = 'IDENTIFY_SYSTEM';
export const dropSlot = (slot: string): string => `DROP_REPLICATION_SLOT ${quoted(slot)}`;
export const createSlot = (slot: string, isTemporary: boolean): string =>
  `CREATE_REPLICATION_SLOT ${quoted(slot)} ${isTemporary ? 'TEMPORARY ' : ''}LOGICAL pgoutput NOEXPORT_SNAPSHOT`;
export const startReplication = (slot: string, from: number, publications: Publication[]): string =>
  `START_REPLICATION SLOT ${quoted(slot)} LOGICAL ${lsnText(from)} ` +
  `(proto_version '1', publication_names '${publications.map(({ name }) => name).join()}')`;

export const FIXES = {
  level: 'ALTER SYSTEM SET wal_level = logical;',
  slots: 'ALTER SYSTEM SET max_replication_slots = 20;\nALTER SYSTEM SET max_wal_senders = 20;',
  limit: "ALTER SYSTEM SET max_slot_wal_keep_size = '10GB';\nSELECT pg_reload_conf();",
  standbys: "ALTER SYSTEM SET synchronous_standby_names = 'standby1, standby2';\nSELECT pg_reload_conf();",
  role: (role: string) => `ALTER ROLE ${role} REPLICATION;`,
  identity: (parts: TablePart[]) => parts.map(({ name }) => `ALTER TABLE ${name} REPLICA IDENTITY FULL;`).join('\n'),
};
