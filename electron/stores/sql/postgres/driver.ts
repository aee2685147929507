import pg from 'pg';
import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import { DIALECT_NAMES } from '../../../../shared/dialect.ts';
import { KeyrowError, messageOf } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { cannotConnect, LoginError } from '../../net/failures.ts';
import { textRows } from '../catalog.ts';
import type { Answer, Client, Driver } from '../connection.ts';
import type { Access, Cell, Connections } from '../database.ts';
import type { Fault } from '../failures.ts';
import { COMMIT_GRACE_MS, type Probe, untilShown } from '../hidden-commits.ts';
import type { SqlTarget } from '../target.ts';
import { postgresCatalog, resultColumns } from './catalog.ts';
import { connectClient } from './client.ts';
import { cellOfOutput, parseType } from './column-types.ts';
import { BRIEF_WAITS, postgresDialect } from './dialect.ts';
import { postgresServer } from './server.ts';

/** Earlier ones give an instant as a float, and cannot drop a silent holder of a lock. */
const OLDEST_VERSION = 14;

const { BOOL, BYTEA, BPCHAR, TIMESTAMP } = pg.types.builtins;
/** The types whose text is not yet their cell. A result names a domain by the type beneath. */
const CONVERTED: Record<number, string> = {
  [BOOL]: 'bool',
  [BYTEA]: 'bytea',
  [BPCHAR]: 'bpchar',
  [TIMESTAMP]: 'timestamp',
};

/** By SQLSTATE. The first that fits counts. */
const FAULTS: [Fault, RegExp][] = [
  ['gone', /^(08|57P0|25P03)/],
  ['denied', /^42501/],
  ['readOnly', /^25006/],
  ['lockConflict', /^(55P03|40P01|40001)/],
  ['duplicateKey', /^23505/],
  ['noSuchTable', /^42P01/],
  ['row', /^428C9/],
  ['server', /^(0A|25|3D|3F|42|53|55|57|58|XX)/],
];

function faultOf(cause: unknown): Fault | undefined {
  if (!(cause instanceof pg.DatabaseError)) return undefined;
  return FAULTS.find(([, codes]) => codes.test(cause.code ?? ''))?.[0] ?? 'row';
}

function loginFailure(target: SqlTarget, server: string, cause: unknown): KeyrowError {
  const code = cause instanceof pg.DatabaseError ? cause.code : undefined;
  const [reason, { database }] = [messageOf(cause), target];
  if (code === '28P01' || /client password must be/.test(reason)) {
    const message = msg(target.password ? 'postgres.wrongPassword' : 'postgres.needsPassword', { server });
    return new LoginError('password', message, { cause });
  }
  if (code === '3D000') return new KeyrowError('invalid', msg('sql.hasNoDatabase', { server, database }), { cause });
  if (code !== '28000' && code !== '42501') return cannotConnect(server, cause);
  const id = !target.tls && reason.includes('no encryption') ? 'postgres.refusedWithoutTls' : 'sql.refusedLogin';
  return new KeyrowError('denied', msg(id, { server, reason }), { cause });
}

async function client(target: SqlTarget, access: Access): Promise<Client> {
  const connection = await connectClient(target, {
    settings: {
      // A filter's dates mean what they mean to the application.
      TimeZone: undefined,
      // A policy then fails a statement. It would otherwise hide rows, which would pass for deleted.
      row_security: 'off',
      default_transaction_isolation: 'read committed',
      ...(access === 'read' && { default_transaction_read_only: 'on' }),
      jit: 'off',
    },
  });
  async function query(text: string): Promise<Answer> {
    // The extended protocol takes one statement only.
    const config = { text, rowMode: 'array', queryMode: 'extended', types: { getTypeParser: () => utf8 } } as const;
    const { rows, fields, rowCount, command } = await connection.query<Cell[]>(config);
    if (text === 'COMMIT' && command !== 'COMMIT') throw new Error('The transaction had failed, and was rolled back.');
    for (const [at, { dataTypeID, dataTypeModifier: modifier }] of fields.entries()) {
      const name = CONVERTED[dataTypeID];
      const type = name && parseType({ name, modifier });
      if (type) for (const row of rows) row[at] &&= cellOfOutput(row[at] as Bytes, type);
    }
    const reader = { rows: async <Row>(statement: string) => (await query(statement)).rows as Row[] };
    return { rows, count: rowCount ?? 0, columns: () => resultColumns(reader, fields) };
  }
  let backend: Cell | undefined;
  return {
    stream: connection.connection.stream,
    onError: (listener) => connection.on('error', listener),
    async prepare(ask) {
      backend = (await ask('SELECT pg_backend_pid()')).rows[0]?.[0];
    },
    query,
    cancelStatement: () => `SELECT pg_cancel_backend(${backend})`,
    end: () => void connection.end(),
  };
}

/**
 * A transaction locks its own id until its commit is visible. One that is running a statement may be committing, and so
 * may any that this account cannot see into. After the grace, only one that is known to wait for a standby counts.
 */
async function* committing(sql: Connections): Probe {
  const startedAt = performance.now();
  for (let among = 'TRUE'; ; yield) {
    const isEarly = performance.now() - startedAt < COMMIT_GRACE_MS;
    const ids = await textRows(
      sql,
      `SELECT transactionid FROM pg_locks JOIN pg_stat_activity USING (pid)
       WHERE locktype = 'transactionid' AND granted AND datname = current_database() AND ${among}
         AND ${isEarly ? "COALESCE(state, '') NOT LIKE 'idle%'" : "wait_event = 'SyncRep'"}`,
    );
    if (ids.length === 0) return;
    among = `transactionid = ANY ('{${ids}}')`;
  }
}

export const postgres: Driver = {
  product: DIALECT_NAMES.postgres,
  client,
  begin: {
    // A share lock counts as a write. The transaction is always rolled back.
    read: ['START TRANSACTION READ WRITE', BRIEF_WAITS],
    write: ['START TRANSACTION'],
    snapshot: ['START TRANSACTION READ ONLY', 'SET TRANSACTION ISOLATION LEVEL REPEATABLE READ'],
  },
  faultOf,
  loginFailure,
  async parts(sql) {
    const [[text = ''] = []] = await textRows(sql, 'SHOW server_version');
    const version = text.replace(/ .*/, '');
    if (Number.parseInt(version, 10) < OLDEST_VERSION) {
      throw new KeyrowError('refused', msg('postgres.tooOld', { version, oldest: OLDEST_VERSION }));
    }
    return {
      brand: sql.product,
      version,
      dialect: postgresDialect,
      catalog: postgresCatalog(sql),
      server: postgresServer(sql),
      // Cascades are logged, and a prepared transaction only once it is committed.
      changeLog: {
        awaitCommits: () => untilShown(committing(sql)),
        cascadeParents: async () => [],
        preparedCommits: async () => 0,
      },
    };
  },
};
