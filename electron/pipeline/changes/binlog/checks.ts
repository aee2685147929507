import type { Check } from '../../../../shared/engines.ts';
import { hasCode } from '../../../../shared/errors.ts';
import { joined, type Message, msg } from '../../../../shared/messages/message.ts';
import { dependenciesOf } from '../../../model/mapping/dependencies.ts';
import type { Mapping } from '../../../model/mapping/mapping.ts';
import type { Database } from '../../../stores/sql/database.ts';
import {
  currentAccount,
  grantReplication,
  logEnd,
  logStatus,
  logVariables,
  setGlobal,
} from '../../../stores/sql/mysql/binlog.ts';
import { driverOptions } from '../../../stores/sql/mysql/driver.ts';
import { isReplica } from '../../../stores/sql/server-facts.ts';
import { checkCascades, checkRelated, requirement } from '../checks.ts';
import { LogReader } from './reader.ts';

const optionFile = (...lines: Message[]) => joined([msg('changes.myCnf'), '[mysqld]', ...lines], '\n');

/** Roles and proxies make grants hard to read, so it asks for the log as a replica would. */
async function tryReading(sql: Database): Promise<void> {
  await logStatus(sql);
  const end = await logEnd(sql);
  await new Promise<void>((resolve, reject) => {
    const reader = new LogReader(driverOptions(sql.target()), end, {
      event() {},
      boundary() {
        reader.close();
        resolve();
      },
      failed: reject,
    });
  });
}

/** Each try takes two connections, so engines that start together share one. */
const tries = new WeakMap<Database, Promise<void>>();

async function checkRights(sql: Database): Promise<Check> {
  try {
    if (!tries.has(sql))
      tries.set(
        sql,
        tryReading(sql).finally(() => tries.delete(sql)),
      );
    await tries.get(sql);
    return { title: msg('changes.accountMayReadBinaryLog'), status: 'passed' };
  } catch (error) {
    if (!hasCode(error, 'denied')) throw error;
    const fix = grantReplication(await currentAccount(sql));
    return { title: msg('changes.accountMayNotRead'), status: 'failed', detail: error.wording, fix };
  }
}

async function checkFilters(sql: Database): Promise<Check> {
  const { onlyDatabases, ignoredDatabases } = await logStatus(sql);
  const lists = (names: string[]) => names.some((name) => name.toLowerCase() === sql.database.toLowerCase());
  const logged = onlyDatabases.length > 0 ? lists(onlyDatabases) : !lists(ignoredDatabases);
  return requirement(msg('changes.changesToAreLogged', { database: sql.database }), logged, 'failed', {
    title: msg('changes.changesNotLogged', { database: sql.database }),
    detail: msg('changes.databaseLeftOut'),
    fix: optionFile(
      onlyDatabases.length > 0
        ? `binlog-do-db = ${sql.database}`
        : msg('changes.removeBinlogIgnoreDb', { database: sql.database }),
    ),
  });
}

/** Settings under which the log names no rows, or not all. Only those that are in force are listed. */
async function checkSettings(sql: Database, mapping: Mapping): Promise<Check[]> {
  const variables = await logVariables(sql);
  const isMinimal = variables.binlog_row_image === 'MINIMAL';
  const lacking = dependenciesOf(mapping).filter(
    ({ table, route }) => isMinimal && route?.start.some(({ name }) => !table.uniqueKeys[0]?.includes(name)),
  );
  const related = [...new Set(lacking.flatMap(({ table, isOwn }) => (isOwn ? [] : table.name)))];
  const fullImages = {
    detail: msg('changes.binlogRowImageMinimal'),
    fix: setGlobal(sql, 'binlog_row_image', 'FULL'),
  };
  const passesOn = (variables.log_replica_updates ?? variables.log_slave_updates) === 'ON';
  return [
    requirement(msg('changes.replicatedChangesLogged'), passesOn || !(await isReplica(sql)), 'failed', {
      title: msg('changes.replicatedChangesNotLogged'),
      detail: msg('changes.replicaDoesNotLog'),
      fix: optionFile(`${'log_replica_updates' in variables ? 'log-replica-updates' : 'log-slave-updates'} = ON`),
    }),
    requirement(msg('changes.loggedRowsHoldId'), !lacking.some(({ isOwn }) => isOwn), 'warning', {
      title: msg('changes.loggedRowsLackId'),
      ...fullImages,
    }),
    requirement(msg('changes.loggedRowsHoldJoinColumns'), related.length === 0, 'warning', {
      title: msg('changes.loggedRowsLackJoinColumns', { related: related.join(', ') }),
      ...fullImages,
    }),
    requirement(
      msg('changes.transactionsAreLoggedUncompressed'),
      variables.binlog_transaction_compression !== 'ON',
      'warning',
      {
        title: msg('changes.transactionsAreLoggedCompressed'),
        detail: msg('changes.cannotReadCompressedTransactions'),
        fix: setGlobal(sql, 'binlog_transaction_compression', 'OFF'),
      },
    ),
    requirement(msg('changes.jsonUpdatesLoggedWhole'), !variables.binlog_row_value_options, 'warning', {
      title: msg('changes.jsonUpdatesPartial'),
      detail: msg('changes.cannotReadPartialJsonUpdates'),
      fix: setGlobal(sql, 'binlog_row_value_options', ''),
    }),
  ].filter(({ status }) => status !== 'passed');
}

/** What any reader of the log needs. */
export async function checkLog(sql: Database): Promise<Check[]> {
  const variables = await logVariables(sql);
  const logging = requirement(msg('changes.binaryLog'), variables.log_bin === 'ON', 'failed', {
    title: msg('changes.binaryLogOff'),
    detail: msg('changes.logBinOff'),
    fix: optionFile('log-bin = binlog', 'binlog-format = ROW', 'server-id = 1'),
  });
  if (logging.status === 'failed') return [logging];

  const format = requirement(msg('changes.binaryLogHoldsRows'), variables.binlog_format === 'ROW', 'failed', {
    title: msg('changes.binaryLogHoldsStatements'),
    detail: msg('changes.binlogFormat', { binlog_format: variables.binlog_format }),
    fix: setGlobal(sql, 'binlog_format', 'ROW'),
  });
  const rights = await checkRights(sql);
  return [logging, format, rights, ...(rights.status === 'passed' ? [await checkFilters(sql)] : [])];
}

/** What following a mapping through the binary log needs, each with the statement or setting that provides it. */
export const checkBinlog = async (sql: Database, mapping: Mapping): Promise<Check[]> => [
  ...(await checkLog(sql)),
  ...(await checkSettings(sql, mapping)),
  ...(await checkRelated(sql, mapping)),
  ...(await checkCascades(sql, mapping)),
];
