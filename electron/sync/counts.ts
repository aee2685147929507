import type { Comparison } from '../compare/comparison.ts';
import type { Binding } from '../mapping/bindings.ts';
import { scalarText } from '../mapping/held.ts';
import type { Row } from '../mapping/shapes/shape.ts';
import { isLess, parseDecimal } from '../mapping/types/decimal.ts';

const isNumber = ({ kind }: Binding) => kind === 'integer' || kind === 'decimal' || kind === 'float';

/** An increment takes an absent field for zero, so losing a zero loses nothing. */
export function isWorthKeeping(binding: Binding, row: Row): boolean {
  const cell = row[binding.position] ?? null;
  return cell !== null && !(isNumber(binding) && parseDecimal(cell)?.digits === '');
}

/** The row's numbers that the record lacks or contradicts. If its key started again, increments would replace them. */
export const countsAtStake = ({ row, differences }: Comparison): Binding[] =>
  row ? differences.filter((binding) => isNumber(binding) && isWorthKeeping(binding, row)) : [];

/** Whether saving the record would replace one of those. */
export const replacesCount = (comparison: Comparison): boolean =>
  countsAtStake(comparison).some((binding) => comparison.opened?.slots.has(binding));

/** The columns that saving the record would lower. */
export const loweredCounts = (comparison: Comparison): Binding[] =>
  countsAtStake(comparison).filter((binding) => {
    const slot = comparison.opened?.slots.get(binding);
    const count = parseDecimal(slot && scalarText(slot.held.value));
    const saved = parseDecimal(comparison.row?.[binding.position] ?? undefined);
    return !!count && !!saved && isLess(count, saved);
  });
