import { LosslessNumber } from 'lossless-json';
import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import type { MappingSettings } from '../../../../shared/settings/mapping.ts';
import type { Binding } from '../bindings.ts';
import { scalarText } from '../held.ts';
import { parseDecimal } from '../types/decimal.ts';
import { NOTHING, type Opened, type Shape, type Slot, type Stored } from './shape.ts';
import { readValue, valueWriter } from './single-value.ts';

/** A score must be a number, so a time with no example to follow becomes epoch milliseconds. */
const EPOCH_MS = new LosslessNumber('1000000000000');

const opened = (stored: Stored, binding: Binding, slot: Slot, isNull: boolean): Opened => ({
  stored,
  slots: new Map([[binding, slot]]),
  extras: [],
  isNull,
});

/** One column, in a string or a hash field. */
export function valueShape(binding: Binding, settings: MappingSettings): Shape {
  const isPlain = (settings.encoding?.value ?? 'text') === 'text';
  return {
    open(stored) {
      const slot = readValue(stored as Bytes, binding, binding.name ?? binding.column.name, settings);
      return opened(stored, binding, slot, slot.held.value === null || slot.held.value === settings.nullAs);
    },
    confirmEqual: (stored, row) => (isPlain && stored === row[binding.position] ? NOTHING : undefined),
    write: (current, _stale, row, style) =>
      valueWriter(binding, current?.slots.get(binding), style, settings)(row[binding.position] ?? null),
  };
}

/** One column, as a sorted-set score. */
export function scoreShape(binding: Binding): Shape {
  return {
    open(stored) {
      // Redis 7.0 prints 9.9 as 9.9000000000000004; the shortest text of that double is what was meant.
      const score = Number(stored);
      const value = Number.isFinite(score) ? new LosslessNumber(String(score)) : String(stored);
      return opened(stored, binding, { name: binding.column.name, held: { value, bare: false } }, false);
    },
    confirmEqual: (stored, row) => (stored === row[binding.position] ? NOTHING : undefined),
    write(current, _stale, row, style) {
      const cell = row[binding.position] ?? null;
      if (cell === null) return null;
      const examples = style.examplesOf(binding, current?.slots.get(binding)).map(({ held }) => held.value);
      const fallback = binding.kind === 'time' ? new LosslessNumber('0') : EPOCH_MS;
      const value = binding.type.spell(cell, { examples: examples.length > 0 ? examples : [fallback], bare: false });
      const text = value === undefined ? undefined : scalarText(value);
      return text !== undefined && parseDecimal(text) ? utf8(text) : undefined;
    },
  };
}
