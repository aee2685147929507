import type { Check } from '../../../../shared/engines.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { joined, msg } from '../../../../shared/messages/message.ts';
import { dependenciesOf } from '../../../model/mapping/dependencies.ts';
import type { Mapping } from '../../../model/mapping/mapping.ts';
import type { Database } from '../../../stores/sql/database.ts';
import * as wal from '../../../stores/sql/postgres/replication.ts';
import { checkRelated, requirement } from '../checks.ts';

const thenRestart = (statement: string) => joined([statement, msg('wal.thenRestart')], '\n');

export function assertPassed(checks: Check[]): void {
  const { detail, fix } = checks.find(({ status }) => status === 'failed') ?? {};
  if (detail) throw new KeyrowError('refused', fix ? msg('wal.lacks', { detail, fix }) : detail);
}

/** What any reader of the log needs. */
export function checkServer(facts: wal.WalFacts): Check[] {
  if (facts.isStandby) {
    return [{ title: msg('wal.unsupported'), status: 'failed', detail: msg('wal.needsPrimary') }];
  }
  return [
    requirement(msg('wal.isLogical'), facts.level === 'logical', 'failed', {
      title: msg('wal.isNotLogical'),
      detail: msg('wal.level', { level: facts.level }),
      fix: thenRestart(wal.FIXES.level),
    }),
    requirement(msg('wal.mayReplicate'), facts.mayReplicate, 'failed', {
      title: msg('wal.mayNotReplicate'),
      detail: msg('wal.needsReplication'),
      fix: wal.FIXES.role(facts.role),
    }),
    requirement(msg('wal.commitsDoNotWait'), !facts.awaitsReaders, 'failed', {
      title: msg('wal.commitsWouldWait'),
      detail: msg('wal.nameStandbys'),
      fix: wal.FIXES.standbys,
    }),
  ];
}

/** Whether a table can be published without harm to the application, and by whom. */
export function checkPublication(sql: Database, publication: wal.Publication, facts: wal.WalFacts): Check[] {
  const { parts } = publication;
  const { table } = publication.table;
  if (parts.length === 0 || !parts.every(({ isLogged }) => isLogged)) {
    return [
      { title: msg('wal.notLogged', { table }), status: 'failed', detail: msg('wal.onlyPlainTables', { table }) },
    ];
  }
  const unidentified = parts.filter(({ identity }) => identity.length === 0);
  if (unidentified.length > 0) {
    const detail = msg('wal.wouldBreakUpdates', { table });
    return [
      { title: msg('wal.noIdentity', { table }), status: 'failed', detail, fix: wal.FIXES.identity(unidentified) },
    ];
  }
  const mayPublish = !sql.readOnly && facts.mayCreate && parts.every(({ isOwned }) => isOwned);
  return [
    requirement(msg('wal.canPublish', { table }), mayPublish || wal.isPublished(publication), 'failed', {
      title: msg('wal.cannotPublish', { table }),
      detail: msg(sql.readOnly ? 'wal.readOnly' : 'wal.needsOwner'),
      fix: wal.createPublication(publication, facts),
    }),
  ];
}

async function checkTables(sql: Database, mapping: Mapping, facts: wal.WalFacts, slot?: string): Promise<Check[]> {
  const checks = new Map<string, Check>();
  for (const { table, route, isOwn } of dependenciesOf(mapping)) {
    const publication = await wal.describePublication(sql, table.location, slot);
    const needed = isOwn ? mapping.identity.columns : (route?.start ?? []);
    const lacking = publication.parts.filter(
      ({ identity }) => identity.length > 0 && needed.some(({ name }) => !identity.includes(name)),
    );
    const found = checkPublication(sql, publication, facts);
    if (lacking.length > 0) {
      const title = msg('wal.oldValuesLacking', { table: table.name });
      const detail = msg('wal.costsPass', { columns: needed.map(({ name }) => name).join(', ') });
      found.push({ title, status: 'warning', detail, fix: wal.FIXES.identity(lacking) });
    }
    for (const check of found) checks.set(String(check.title), check);
  }
  return [...checks.values()];
}

/** What following a mapping through the log needs, each with the statement that provides it. */
export async function checkWal(sql: Database, mapping: Mapping, slot?: string): Promise<Check[]> {
  const facts = await wal.walFacts(sql);
  const server = checkServer(facts);
  const limits = [
    requirement('', facts.hasFreeSlot, 'warning', {
      title: msg('wal.noFreeSlot'),
      detail: msg('wal.needsSlot'),
      fix: thenRestart(wal.FIXES.slots),
    }),
    requirement('', !slot || facts.limitsSlots, 'warning', {
      title: msg('wal.unlimited'),
      detail: msg('wal.mayFillDisk'),
      fix: wal.FIXES.limit,
    }),
  ].filter(({ status }) => status !== 'passed');
  return [
    ...server,
    ...limits,
    ...(await checkTables(sql, mapping, facts, slot)),
    ...(await checkRelated(sql, mapping)),
  ];
}
