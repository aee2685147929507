import type { Check } from '../../../../shared/engines.ts';
import { hasCode } from '../../../../shared/errors.ts';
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

const optionFile = (...lines: string[]) => ['# In my.cnf, then restart the server', '[mysqld]', ...lines].join('\n');
const COSTS_A_PASS = 'The cache stays right, at the cost of a full pass';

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
    return { title: 'The account may read the binary log', status: 'passed' };
  } catch (error) {
    if (!hasCode(error, 'denied')) throw error;
    const fix = grantReplication(await currentAccount(sql));
    return { title: 'The account may not read the binary log', status: 'failed', detail: error.message, fix };
  }
}

async function checkFilters(sql: Database): Promise<Check> {
  const { onlyDatabases, ignoredDatabases } = await logStatus(sql);
  const lists = (names: string[]) => names.some((name) => name.toLowerCase() === sql.database.toLowerCase());
  const logged = onlyDatabases.length > 0 ? lists(onlyDatabases) : !lists(ignoredDatabases);
  return requirement(`Changes to ${sql.database} are logged`, logged, 'failed', {
    title: `Changes to ${sql.database} are not logged`,
    detail: 'binlog-do-db or binlog-ignore-db leaves this database out of the log.',
    fix: optionFile(
      onlyDatabases.length > 0 ? `binlog-do-db = ${sql.database}` : `# remove: binlog-ignore-db = ${sql.database}`,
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
    detail: `binlog_row_image is MINIMAL, which logs only the primary key. ${COSTS_A_PASS} after each change.`,
    fix: setGlobal(sql, 'binlog_row_image', 'FULL'),
  };
  const passesOn = (variables.log_replica_updates ?? variables.log_slave_updates) === 'ON';
  return [
    requirement('Changes from the primary are logged', passesOn || !(await isReplica(sql)), 'failed', {
      title: 'Changes from the primary are not logged',
      detail: 'This server is a replica, or read-only like one, and leaves what it replicates out of its own log.',
      fix: optionFile(`${'log_replica_updates' in variables ? 'log-replica-updates' : 'log-slave-updates'} = ON`),
    }),
    requirement('Logged rows hold the id', !lacking.some(({ isOwn }) => isOwn), 'warning', {
      title: 'Logged rows lack the id',
      ...fullImages,
    }),
    requirement('Logged rows hold their join columns', related.length === 0, 'warning', {
      title: `Logged rows of ${related.join(', ')} lack their join columns`,
      ...fullImages,
    }),
    requirement('Transactions are logged uncompressed', variables.binlog_transaction_compression !== 'ON', 'warning', {
      title: 'Transactions are logged compressed',
      detail: `Keyrow cannot read compressed transactions. ${COSTS_A_PASS} after each.`,
      fix: setGlobal(sql, 'binlog_transaction_compression', 'OFF'),
    }),
    requirement('JSON updates are logged whole', !variables.binlog_row_value_options, 'warning', {
      title: 'JSON updates are logged in part',
      detail: `Keyrow cannot read partial JSON updates. ${COSTS_A_PASS} after each.`,
      fix: setGlobal(sql, 'binlog_row_value_options', ''),
    }),
  ].filter(({ status }) => status !== 'passed');
}

/** What any reader of the log needs. */
export async function checkLog(sql: Database): Promise<Check[]> {
  const variables = await logVariables(sql);
  const logging = requirement('The binary log is on', variables.log_bin === 'ON', 'failed', {
    title: 'The binary log is off',
    detail: 'log_bin is OFF. If it cannot be turned on, use the poll or schedule feed.',
    fix: optionFile('log-bin = binlog', 'binlog-format = ROW', 'server-id = 1'),
  });
  if (logging.status === 'failed') return [logging];

  const format = requirement('The binary log holds rows', variables.binlog_format === 'ROW', 'failed', {
    title: 'The binary log holds statements',
    detail: `binlog_format is ${variables.binlog_format}. Open connections keep the old format until they reconnect.`,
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
