import { itemAt } from '../../../shared/batches.ts';
import type { Bytes } from '../../../shared/bytes.ts';
import type { Binding } from '../../model/mapping/bindings.ts';
import { scalarText } from '../../model/mapping/held.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import { isLess, parseDecimal } from '../../model/mapping/types/decimal.ts';
import type { Comparison } from '../../pipeline/compare/comparison.ts';
import type { GuardedChange } from '../../stores/redis/guarded-change.ts';
import { incrementCommand } from '../../stores/redis/layouts/increments.ts';
import type { Count } from './key-rules.ts';

const isNumber = ({ kind, optional, column }: Binding) =>
  !optional && !column.generated && (kind === 'integer' || kind === 'decimal' || kind === 'float');

const NOT_ZERO = /^[-+0.]*[1-9]/;

export const hasNumbers = ({ bindings }: Mapping): boolean => bindings.all.some(isNumber);

/** The numbers that a record and its row both hold. An increment takes an absent field for zero, so a zero is not at stake. */
export function countsOf({ bindings }: Mapping, { row, opened, differences }: Comparison): Count[] {
  const counts: Count[] = [];
  for (const binding of row ? bindings.all : []) {
    const cell = isNumber(binding) ? row?.[binding.position] : undefined;
    if (!cell || !NOT_ZERO.test(cell)) continue;
    const slot = opened?.slots.get(binding);
    // A record that equals its row byte for byte is not opened.
    const value = opened ? slot && scalarText(slot.held.value) : cell;
    const column = binding.column.name;
    if (value === cell) counts.push({ column, value, isLower: false });
    else if (value !== undefined) {
      const [saved, count] = [parseDecimal(cell), parseDecimal(value)];
      if (!saved || !count) continue;
      const isLower = differences.includes(binding) && (saved.negative ? isLess(saved, count) : isLess(count, saved));
      counts.push({ column, value, isLower });
    }
  }
  return counts;
}

/** The columns for which a record has no field. */
export const absentColumns = ({ bindings }: Mapping, { row, opened }: Comparison): string[] =>
  bindings.required
    .filter((binding) => (opened ? !opened.slots.has(binding) : row?.[binding.position] === null))
    .map(({ column }) => column.name);

/**
 * Adds the row's numbers in `columns` to its record, by increments, so that none of the application's is lost meanwhile.
 * Undefined if Redis cannot increment one of them, as in a document.
 */
export function additionOf(mapping: Mapping, comparison: Comparison, columns: string[]): GuardedChange | undefined {
  const { ref, row, stored } = comparison;
  const { layout } = mapping.settings;
  if (!row || stored === null) return undefined;
  const slots = [...mapping.shape.open(stored).slots].filter(([{ column }]) => columns.includes(column.name));
  if (layout !== 'zset-member' && slots.some(([, { source, held }]) => source?.chain !== 'text' || !held.bare)) {
    return undefined;
  }
  const writes = slots.map(([{ position, kind }, { source }]) =>
    incrementCommand(layout, ref, source?.field ?? ref.key, itemAt(row, position) as Bytes, kind === 'integer'),
  );
  return { key: ref.key, checks: [{ read: ['EXISTS', ref.key], reply: '1' as Bytes }], writes };
}
