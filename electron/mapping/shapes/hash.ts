import { itemAt } from '../../../shared/batches.ts';
import { type Bytes, isAscii, showBytes, utf8 } from '../../../shared/bytes.ts';
import { firstItems } from '../../../shared/pairs.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { guess } from '../../codecs/decode.ts';
import type { Binding, Bindings } from '../bindings.ts';
import { showValue } from '../held.ts';
import { decodeName, encodeName, showName } from '../name-encoding.ts';
import type { Style } from '../style.ts';
import type { Opened, Shape, Slot, Stored } from './shape.ts';
import { readValue, writeValue } from './single-value.ts';

export function pairsOf(stored: Stored | null | undefined): Map<Bytes, Bytes> {
  const pairs = new Map<Bytes, Bytes>();
  if (!Array.isArray(stored)) return pairs;
  for (let at = 0; at < stored.length; at += 2) pairs.set(itemAt(stored, at), itemAt(stored, at + 1));
  return pairs;
}

function showExtra(raw: Bytes) {
  const { content } = guess(raw);
  return content.kind === 'bytes' ? showBytes(content.bytes) : showValue(content.value);
}

/** A hash with a field for each column. */
export function hashShape(bindings: Bindings, settings: MappingSettings): Shape {
  const fieldChain = settings.encoding?.field;
  const nameOf = (field: Bytes) => (fieldChain === undefined && isAscii(field) ? field : showName(field, fieldChain));
  const isPlain = [fieldChain, settings.encoding?.value].every((chain) => chain === undefined || chain === 'text');
  const required = bindings.all.filter((binding) => !binding.optional);

  /** Hashes mostly list the same fields in the same order, so the last order met is kept. */
  function orderOf(stored: Bytes[]) {
    const fields = firstItems(stored);
    const found = fields.map((field) => bindings.find(field));
    return {
      fields,
      found,
      isAscii: fields.every(isAscii),
      lacking: required.filter((binding) => !found.includes(binding)),
    };
  }
  let order = orderOf([]);

  function newField(binding: Binding, current: Opened | undefined, style: Style): Bytes | undefined {
    const known = style.slotsOf(binding)[0]?.source?.field;
    if (known !== undefined) return known;
    const like = (current ?? style.samples[0])?.slots.values().next().value?.source?.field;
    const chain = fieldChain ?? (like === undefined ? undefined : decodeName(like)?.chain) ?? 'text';
    return encodeName(utf8(style.nameOf(binding)), { chain, like });
  }

  /** Spring Data Redis needs `_class` to read a hash back. */
  function typeNames(style: Style): Map<Bytes, Bytes> {
    const pairs = [...pairsOf(style.samples[0]?.stored)];
    return new Map(pairs.filter(([field]) => /(^|\.)[_@]class$/.test(nameOf(field))));
  }

  return {
    open(stored) {
      const slots = new Map<Binding, Slot>();
      const extras: Opened['extras'] = [];
      for (const [field, raw] of pairsOf(stored)) {
        const name = nameOf(field);
        const binding = bindings.find(name);
        const rival = binding && slots.get(binding);
        // Of two names for one column, the exact one is it.
        if (!binding || (rival && name !== binding.column.name)) extras.push({ name, show: () => showExtra(raw) });
        else {
          if (rival) extras.push({ name: rival.name, show: () => showValue(rival.held.value) });
          slots.set(binding, readValue(raw, binding, name, settings, field));
        }
      }
      return { stored, slots, extras, isNull: false };
    },

    isVerbatim(stored, row) {
      if (!isPlain || !Array.isArray(stored)) return false;
      if (stored.length !== order.fields.length * 2 || order.fields.some((field, at) => field !== stored[at * 2])) {
        order = orderOf(stored);
      }
      return (
        order.isAscii &&
        order.found.every((binding, at) => !binding || stored[at * 2 + 1] === row[binding.position]) &&
        order.lacking.every((binding) => row[binding.position] === null)
      );
    },

    write(current, edits, style) {
      const pairs = current ? pairsOf(current.stored) : typeNames(style);
      for (const edit of edits) {
        const own = current?.slots.get(edit.binding);
        const field = own?.source?.field ?? newField(edit.binding, current, style);
        const raw = writeValue(edit, own, style, settings);
        if (field === undefined || raw === undefined) return undefined;
        if (raw === null) pairs.delete(field);
        else pairs.set(field, raw);
      }
      const stored: Bytes[] = [];
      for (const [field, raw] of pairs) stored.push(field, raw);
      return stored.length === 0 ? null : stored;
    },
  };
}
