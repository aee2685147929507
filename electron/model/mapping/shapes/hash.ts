import { itemAt } from '../../../../shared/batches.ts';
import { type Bytes, isAscii, showBytes, utf8 } from '../../../../shared/bytes.ts';
import { firstItems } from '../../../../shared/pairs.ts';
import type { MappingSettings } from '../../../../shared/settings/mapping.ts';
import { attempt } from '../../codecs/codec.ts';
import { guess } from '../../codecs/decode.ts';
import type { Binding, Bindings } from '../bindings.ts';
import { showValue } from '../held.ts';
import { decodeName, encodeName, showName } from '../name-encoding.ts';
import type { Style } from '../style.ts';
import { decodeItem } from './collection.ts';
import { extra, withMember } from './document-tree.ts';
import { emptyRecord, type Opened, type Shape, type Stored } from './shape.ts';
import { readValue, type ValueWriter, valueWriter } from './single-value.ts';

export function pairsOf(stored: Stored | null | undefined): Map<Bytes, Bytes> {
  const pairs = new Map<Bytes, Bytes>();
  if (!Array.isArray(stored)) return pairs;
  for (let at = 0; at < stored.length; at += 2) pairs.set(itemAt(stored, at), itemAt(stored, at + 1));
  return pairs;
}

/** Null removes the field. */
function setField(hash: Bytes[], field: Bytes, value: Bytes | null): void {
  let at = 0;
  while (at < hash.length && hash[at] !== field) at += 2;
  if (value === null) hash.splice(at, 2);
  else if (at < hash.length) hash[at + 1] = value;
  else hash.push(field, value);
}

interface FieldWriter {
  /** Undefined if its name cannot be encoded. */
  field: Bytes | undefined;
  write: ValueWriter;
}

/** What all new hashes of one style share. */
interface Frame {
  /** Spring Data Redis needs `_class` to read a hash back. */
  typeNames: Bytes[];
  writers: Map<Binding, FieldWriter>;
}

/** What the fields of a hash stand for, whatever their values. */
interface FieldOrder {
  fields: Bytes[];
  found: (Binding | undefined)[];
  /** Two of them name one column. */
  hasRivals: boolean;
  lacking: Binding[];
  unmapped: string[];
}

const KEPT_ORDERS = 32;

function hasOrder(stored: Bytes[], { fields }: FieldOrder): boolean {
  if (stored.length !== fields.length * 2) return false;
  for (let at = 0; at < fields.length; at++) if (fields[at] !== stored[at * 2]) return false;
  return true;
}

const extraField = (name: string, raw: Bytes) => ({
  name,
  show() {
    const { content } = guess(raw);
    return content.kind === 'bytes' ? showBytes(content.bytes) : showValue(content.value);
  },
});

/** A hash with a field for each column. */
export function hashShape(bindings: Bindings, settings: MappingSettings): Shape {
  const fieldChain = settings.encoding?.field;
  const nameOf = (field: Bytes) => (fieldChain === undefined && isAscii(field) ? field : showName(field, fieldChain));
  const isPlain = [fieldChain, settings.encoding?.value].every((chain) => chain === undefined || chain === 'text');

  function learnOrder(stored: Bytes[]): FieldOrder {
    const fields = firstItems(stored);
    const names = fields.map(nameOf);
    const found = names.map((name) => bindings.find(name));
    const mapped = found.filter((binding) => binding !== undefined);
    return {
      fields,
      found,
      hasRivals: new Set(mapped).size < mapped.length,
      lacking: bindings.required.filter((binding) => !found.includes(binding)),
      unmapped: bindings.unmapped(names.flatMap((name, at) => (found[at] ? [] : { name }))),
    };
  }

  /** Hashes list their fields in few orders, mostly one for each choice of columns that are NULL. */
  const orders: FieldOrder[] = [];

  function orderOf(stored: Bytes[]): FieldOrder {
    for (const order of orders) if (hasOrder(stored, order)) return order;
    if (orders.unshift(learnOrder(stored)) > KEPT_ORDERS) orders.pop();
    return itemAt(orders, 0);
  }

  function meansCell(binding: Binding, raw: Bytes, cell: Bytes | null | undefined): boolean {
    if (cell === null || cell === undefined) return false;
    const held = attempt(() => readValue(raw, binding, '', settings).held);
    return !!held && held.value !== null && !(held.value instanceof Map) && !!binding.type.match(held, cell);
  }

  function newField(binding: Binding, current: Opened | undefined, style: Style): Bytes | undefined {
    const known = style.slotsOf(binding)[0]?.source?.field;
    if (known !== undefined) return known;
    const like = (current ?? style.samples[0])?.slots.values().next().value?.source?.field;
    const chain = fieldChain ?? (like === undefined ? undefined : decodeName(like)?.chain) ?? 'text';
    return encodeName(utf8(style.nameOf(binding)), { chain, like });
  }

  function fieldWriter(binding: Binding, current: Opened | undefined, style: Style): FieldWriter {
    const own = current?.slots.get(binding);
    const field = own?.source?.field ?? newField(binding, current, style);
    return { field, write: valueWriter(binding, own, style, settings) };
  }

  const members = bindings.relations.filter(({ isMember }) => isMember);

  /** A relation lies in one field, or is spread over several, as `lines.[0].quantity`. False if the field is neither. */
  function collectRelated(field: string, raw: Bytes, into: Opened): boolean {
    const relation = members.find(({ name }) => field === name || field.startsWith(`${name}.`));
    if (!relation) return false;
    const steps = field.slice(relation.name.length).split('.').slice(1);
    const value = withMember(into.related?.get(relation) ?? null, steps, decodeItem(raw, settings.encoding?.value));
    into.related = (into.related ?? new Map()).set(relation, value);
    return true;
  }

  const frames = new WeakMap<Style, Frame>();

  function newFrame(style: Style): Frame {
    const pairs = [...pairsOf(style.samples[0]?.stored)];
    const frame = {
      typeNames: pairs.filter(([field]) => /(^|\.)[_@]class$/.test(nameOf(field))).flat(),
      writers: new Map(bindings.all.map((binding) => [binding, fieldWriter(binding, undefined, style)])),
    };
    frames.set(style, frame);
    return frame;
  }

  return {
    open(stored) {
      const opened = emptyRecord(stored);
      const { slots, extras } = opened;
      const hash = stored as Bytes[];
      for (let at = 0; at < hash.length; at += 2) {
        const field = itemAt(hash, at);
        const raw = itemAt(hash, at + 1);
        const name = nameOf(field);
        const binding = bindings.find(name);
        const rival = binding && slots.get(binding);
        if (!binding && collectRelated(name, raw, opened)) continue;
        // Of two names for one column, the exact one is it.
        if (!binding || (rival && name !== binding.column.name)) extras.push(extraField(name, raw));
        else {
          if (rival) extras.push(extra(rival.name, rival.held.value));
          slots.set(binding, readValue(raw, binding, name, settings, field));
        }
      }
      return opened;
    },

    confirmEqual(stored, row) {
      if (members.length > 0 || !Array.isArray(stored)) return undefined;
      const { found, hasRivals, lacking, unmapped } = orderOf(stored);
      for (let at = 0; at < found.length; at++) {
        const binding = found[at];
        if (!binding) continue;
        const raw = stored[at * 2 + 1] as Bytes;
        const cell = row[binding.position];
        if (!(isPlain && raw === cell) && !meansCell(binding, raw, cell)) return undefined;
      }
      for (const { position } of lacking) if (row[position] !== null) return undefined;
      return hasRivals ? undefined : unmapped;
    },

    write(current, stale, row, style) {
      const frame = current ? undefined : (frames.get(style) ?? newFrame(style));
      const stored = (Array.isArray(current?.stored) ? current.stored : (frame?.typeNames ?? [])).slice();
      for (const binding of stale) {
        const { field, write } = frame?.writers.get(binding) ?? fieldWriter(binding, current, style);
        const raw = write(row[binding.position] ?? null);
        if (field === undefined || raw === undefined) return undefined;
        setField(stored, field, raw);
      }
      return stored.length === 0 ? null : stored;
    },
  };
}
