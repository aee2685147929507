import type { Check } from '../../../shared/engines.ts';
import { joined, type Message, msg } from '../../../shared/messages/message.ts';
import type { RelationSettings } from '../../../shared/settings/related.ts';
import { dependenciesOf } from '../../model/mapping/dependencies.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { addIndexStatement, isIndexed } from '../../stores/sql/catalog.ts';
import type { Database } from '../../stores/sql/database.ts';
import { HiddenParent } from '../../stores/sql/failures.ts';
import { FollowedMapping } from './followed-mapping.ts';

export const requirement = (
  title: Message,
  met: boolean,
  otherwise: 'warning' | 'failed',
  finding: Pick<Check, 'title' | 'detail' | 'fix'>,
): Check => (met ? { title, status: 'passed' } : { status: otherwise, ...finding });

/** A warning for each join that no index serves. `lookups` adds the way back, from a changed row to its records. */
export async function checkJoinIndexes(sql: Database, mapping: Mapping, lookups = false): Promise<Check[]> {
  const searches = dependenciesOf(mapping).flatMap(({ table, parent, route, isOwn }) => [
    { table, by: parent?.theirs ?? (isOwn ? [] : (route?.start ?? [])) },
    ...((lookups && route?.steps) || []),
  ]);
  const checks = new Map<string, Check>();
  for (const { table, by } of searches) {
    if (table.isView || by.length === 0) continue;
    if ((await Promise.all(by.map((column) => isIndexed(sql, table, column)))).includes(true)) continue;
    const name = `${table.name}.${by.map((column) => column.name).join('+')}`;
    const detail = msg('changes.withoutIndex', { name });
    checks.set(name, {
      title: msg('sync.hasNoIndex', { name }),
      status: 'warning',
      detail,
      fix: addIndexStatement(sql, table, by),
    });
  }
  return [...checks.values()];
}

const QUOTED = /'[^']*'|"[^"]*"|`[^`]*`/g;
const SUBQUERY_OR_CLOCK =
  /\b(select|(current|utc)_(date|time|timestamp)|localtime(stamp)?)\b|\b(now|curdate|curtime|sysdate|\w+_timestamp)\s*\(\s*\d?\s*\)/i;

const conditionsIn = ({ where, through, related = {} }: Partial<RelationSettings>): (string | undefined)[] => [
  where,
  through?.where,
  ...Object.values(related).flatMap(conditionsIn),
];

/** A warning for each `where` that a row can enter or leave without changing, which no feed of changes can report. */
export const checkConditions = ({ settings }: Mapping): Check[] =>
  conditionsIn(settings).flatMap((where) =>
    where && SUBQUERY_OR_CLOCK.test(where.replace(QUOTED, ''))
      ? {
          title: msg('changes.conditionNotFollowed'),
          status: 'warning',
          detail: msg('changes.conditionReadsMore', { where }),
          fix: 'feed: schedule',
        }
      : [],
  );

/** What stands in the way of following related rows and lists through a log. */
export async function checkRelated(sql: Database, mapping: Mapping): Promise<Check[]> {
  const checks = checkConditions(mapping);
  if (mapping.settings.rows === 'any') {
    const detail = msg('changes.rowsNoKey');
    checks.push({ title: msg('changes.changesNameNoKeys'), status: 'warning', detail });
  }
  return [...checks, ...(await checkJoinIndexes(sql, mapping, true))];
}

/** Nothing, unless a foreign key changes one of the mapping's tables behind the log's back. */
export async function checkCascades(sql: Database, mapping: Mapping, ...advice: Message[]): Promise<Check[]> {
  try {
    const { parents } = await FollowedMapping.open(sql, mapping);
    if (parents.length === 0) return [];
    const names = new Intl.ListFormat('en', { type: 'disjunction' }).format(new Set(parents.map(({ table }) => table)));
    const detail = joined([msg('changes.cascadeCostsPass', { names }), ...advice]);
    return [{ title: msg('changes.foreignKeyCascadesIntoTable'), status: 'warning', detail }];
  } catch (error) {
    if (!(error instanceof HiddenParent)) throw error;
    return [{ title: msg('changes.unreadableParent'), status: 'failed', detail: error.wording, fix: error.fix }];
  }
}
