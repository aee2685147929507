import type { Bytes } from '../../../shared/bytes.ts';
import type { Shown } from '../../../shared/findings.ts';
import type { Binding, Bindings } from './bindings.ts';
import { showValue } from './held.ts';
import type { Slot } from './shapes/shape.ts';

export const showCell = ({ type }: Binding, cell: Bytes | null | undefined): Shown =>
  cell === null || cell === undefined ? null : type.show(cell);

export const showSlot = (slot: Slot | undefined): Shown | undefined => slot && showValue(slot.held.value);

/** A column's name in Redis. `bindings` is needed for one of a related table. */
export const fieldName = (binding: Binding, slot: Slot | undefined, bindings?: Bindings): string =>
  slot?.name ?? binding.name ?? (bindings?.columns[binding.position] ?? binding.column).name;
