import { type Counts, type Finding, isDrift, type Status } from '../../../shared/findings.ts';
import { joined, type Message, msg } from '../../../shared/messages/message.ts';
import { fieldName, showCell, showSlot } from '../../model/mapping/shown.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { Comparison } from './comparison.ts';

export const REPLICA_NOTE = msg('mapping.sqlServerReplica');

/** In the order in which they are told. */
export const COUNTED: (keyof Counts)[] = [
  'equal',
  'different',
  'onlyRedis',
  'onlySql',
  'unreadable',
  'unsettled',
  'skipped',
];

export const statusName = (status: keyof Counts): string => String(msg(`status.${status}`));

export function reasonOf(
  { onReplica, mapping }: BoundMapping,
  comparison: Comparison,
  status: Status,
): Message | undefined {
  const { opened, row, differences } = comparison;
  const below = differences.filter((binding) =>
    mapping.isBelowTotal(binding, opened?.slots.get(binding), row?.[binding.position] ?? null),
  );
  const reasons = [
    comparison.reason,
    below.length > 0 && msg('mapping.belowSavedTotal', { below: below.map(({ column }) => column.name).join(', ') }),
    onReplica && isDrift(status) && REPLICA_NOTE,
  ];
  const given = reasons.flatMap((reason) => reason || []);
  return given.length > 1 ? joined(given, '. ') : given[0];
}

export function findingOf(bound: BoundMapping, comparison: Comparison, status: Status): Finding {
  const { ref, opened, row, differences, related = [], ttlMs } = comparison;
  const fields = differences.map((binding) => {
    const slot = opened?.slots.get(binding);
    return {
      field: fieldName(binding, slot),
      column: binding.column.name,
      redis: showSlot(slot),
      sql: showCell(binding, row?.[binding.position]),
    };
  });
  return {
    ...ref,
    ...bound.mapping.identity.labelOf(ref),
    status,
    fields: [
      ...fields,
      ...related.map(({ field, column, problem, redis, sql }) => ({ field, column, problem, redis, sql })),
    ],
    reason: reasonOf(bound, comparison, status),
    ttlMs,
  };
}

/** A finding as scripts read it, from `diff --json` and from an export. */
export const findingLine = (
  mapping: string,
  { status, label, memberLabel, fields, reason, ttlMs, cause }: Finding,
) => ({
  type: 'finding',
  mapping,
  status,
  key: label,
  member: memberLabel,
  fields: fields.map(({ field, column, problem, redis = null, sql }) => ({ field, column, problem, redis, sql })),
  reason,
  ttlMs,
  cause,
});
