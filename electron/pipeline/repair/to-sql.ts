import { itemAt } from '../../../shared/batches.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import type { ChangeView } from '../../../shared/changes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { joined, type Message, msg, sentence } from '../../../shared/messages/message.ts';
import type { Binding } from '../../model/mapping/bindings.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import type { Opened, Slot } from '../../model/mapping/shapes/shape.ts';
import { showCell, showSlot } from '../../model/mapping/shown.ts';
import type { RowCells } from '../../stores/sql/row-write.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { Comparison } from '../compare/comparison.ts';
import type { SqlChange } from '../history/change.ts';
import { namesOf, problemWith } from './naming.ts';
import type { Planned, Policy } from './policy.ts';

interface Edit {
  binding: Binding;
  cell: Bytes | null;
}

function changeOf(
  bound: BoundMapping,
  { ref, row, stored, opened, id = [] }: Comparison,
  edits: Edit[] | null,
): SqlChange {
  const { table, layout, mapping } = bound;
  const expect = row && table.columns.map((column, at): RowCells[number] => [column.name, itemAt(row, at)]);
  const idImage: RowCells = row ? [] : table.idColumns.map((column, at) => [column.name, itemAt(id, at)]);
  // Left out of the statement, an `ON UPDATE` column that agrees with Redis would move on and differ.
  const isPinned = (binding: Binding) =>
    binding.column.stampedOnUpdate && opened?.slots.has(binding) && !edits?.some((edit) => edit.binding === binding);
  const pinned = row && mapping.settings.truth === 'redis' ? mapping.bindings.all.filter(isPinned) : [];
  const set: RowCells | null = edits && [
    ...idImage,
    ...pinned.map(({ column, position }): RowCells[number] => [column.name, row?.[position] ?? null]),
    ...edits.map(({ binding, cell }): RowCells[number] => [binding.column.name, cell]),
  ];
  const before = (binding: Binding) => (row ? showCell(binding, row[binding.position]) : undefined);
  const fields: ChangeView['fields'] = edits
    ? edits.map(({ binding, cell }) => ({
        name: binding.column.name,
        before: before(binding),
        after: showCell(binding, cell),
      }))
    : mapping.bindings.all.map((binding) => ({ name: binding.column.name, before: before(binding) }));
  const removesData = !edits || (!!row && edits.some(({ cell }) => cell === null));
  return {
    side: 'sql',
    view: { ...namesOf(bound, ref), action: !edits ? 'delete' : row ? 'update' : 'insert', fields },
    forward: { id, expect, set },
    basis: { checks: layout.checks(ref, stored), essential: removesData },
  };
}

function editOf(mapping: Mapping, binding: Binding, slot: Slot): Edit {
  const { name, declared, nullable } = binding.column;
  const refuse = (reason: Message) =>
    new KeyrowError(
      'invalid',
      msg('repair.cannotHold', { name, declared, slot: JSON.stringify(showSlot(slot)?.slice(0, 80) ?? null), reason }),
    );
  if (binding.isId) throw refuse(msg('repair.notKeyId'));
  let cell: Edit['cell'];
  try {
    cell = mapping.toCell(binding, slot);
  } catch (error) {
    throw error instanceof KeyrowError ? refuse(error.wording) : error;
  }
  if (cell === null && !nullable) throw refuse(msg('repair.isNotNull'));
  return { binding, cell };
}

function planInsert(bound: BoundMapping, comparison: Comparison, { slots }: Opened): Planned {
  const { mapping } = bound;
  if (slots.size === 0) {
    return problemWith(bound, comparison.ref, 'skipped', msg('repair.nothingToSave'));
  }
  const repeatsId = (binding: Binding, slot: Slot) =>
    binding.isId && mapping.match(binding, slot, comparison.id?.[binding.position] ?? null);
  const edits = mapping.bindings.all.flatMap((binding) => {
    const slot = slots.get(binding);
    if (!slot || binding.column.generated || repeatsId(binding, slot)) return [];
    return binding.column.autoIncrement && !binding.isId && mapping.isNull(binding, slot)
      ? []
      : [editOf(mapping, binding, slot)];
  });
  return { change: changeOf(bound, comparison, edits) };
}

function planUpdate(bound: BoundMapping, comparison: Comparison, opened: Opened, policy: Policy): Planned {
  const { mapping } = bound;
  const row = comparison.row ?? [];
  const edits: Edit[] = [];
  const kept: Message[] = [];
  for (const binding of mapping.differences(opened, row)) {
    const { name, generated, nullable } = binding.column;
    const slot = opened.slots.get(binding);
    const isCount = mapping.settings.counters !== undefined;
    if (generated) kept.push(msg('repair.generatedNeverWritten', { name }));
    else if (
      mapping.isBelowTotal(binding, slot, row[binding.position] ?? null) ||
      (isCount && slot && mapping.isNull(binding, slot))
    ) {
      kept.push(msg('repair.belowSavedTotal', { name }));
    } else if (slot) edits.push(editOf(mapping, binding, slot));
    else if (!nullable || binding.isId) kept.push(msg('repair.absentNotNullable', { name }));
    else if (policy.clears(name)) edits.push({ binding, cell: null });
    else kept.push(msg('repair.clearingNeedsDeletes', { name }));
  }
  return {
    ...(edits.length > 0 && { change: changeOf(bound, comparison, edits) }),
    ...(kept.length > 0 && problemWith(bound, comparison.ref, 'skipped', sentence(joined(kept, '. ')))),
  };
}

export function planToSql(bound: BoundMapping, comparison: Comparison, policy: Policy): Planned {
  const { status, ref, opened } = comparison;
  if (status === 'onlySql') return policy.removes ? { change: changeOf(bound, comparison, null) } : {};
  if (!opened || (status !== 'different' && !(status === 'onlyRedis' && policy.creates))) return {};
  if (opened.isNull && opened.slots.size === 0) {
    return problemWith(bound, ref, 'skipped', msg('repair.cachedNull'));
  }
  try {
    return status === 'different'
      ? planUpdate(bound, comparison, opened, policy)
      : planInsert(bound, comparison, opened);
  } catch (error) {
    if (error instanceof KeyrowError) return problemWith(bound, ref, 'failed', error.wording);
    throw error;
  }
}
