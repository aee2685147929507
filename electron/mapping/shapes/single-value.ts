import { type Bytes, textOf, utf8 } from '../../../shared/bytes.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { attempt, type Content, type Decoded } from '../../codecs/codec.ts';
import { announcesFormat, decode } from '../../codecs/decode.ts';
import { encode } from '../../codecs/encode.ts';
import { wrappedValue } from '../../codecs/jackson.ts';
import type { Binding } from '../bindings.ts';
import { bareBytes, bareValue } from '../held.ts';
import type { Style } from '../style.ts';
import type { Slot } from './shape.ts';

/** Text and binary columns may themselves hold PHP or gzip data, so for them a header proves less. */
function detect(raw: Bytes, { kind }: Binding): Decoded {
  const asIs: Decoded = { content: { kind: 'bytes', bytes: raw }, encoding: 'text' };
  if (kind === 'text' && textOf(raw) !== undefined) return asIs;
  if (kind !== 'binary') return decode(raw);
  const decoded = attempt(() => decode(raw));
  return decoded?.content.kind === 'value' && decoded.content.value instanceof Uint8Array ? decoded : asIs;
}

/** Reads a Redis value that holds one column: a string, or one field of a hash. */
export function readValue(raw: Bytes, binding: Binding, name: string, settings: MappingSettings, field?: Bytes): Slot {
  const explicit = settings.encoding?.value;
  if (explicit === undefined && !announcesFormat(raw)) {
    return { name, held: bareValue(raw), source: { chain: 'text', raw, field } };
  }
  const isMarker = settings.nullAs !== undefined && raw === utf8(settings.nullAs);
  const { content, encoding } =
    explicit === undefined ? detect(raw, binding) : decode(raw, isMarker ? 'text' : explicit);
  const source = { chain: encoding, raw, field };
  if (content.kind === 'bytes') return { name, held: bareValue(content.bytes), source };
  const inner = wrappedValue(content.value);
  if (inner === undefined) return { name, held: { value: content.value, bare: false }, source };
  const wrapper = Array.isArray(content.value) ? String(content.value[0]) : undefined;
  return { name, held: { value: inner, bare: false }, source, wrapper };
}

/** Gives the bytes for a cell: null to leave it out, undefined if it cannot be written in the application's encoding. */
export type ValueWriter = (cell: Bytes | null) => Bytes | null | undefined;

/** Writes a column as the application does, going first by the record's `own` value. */
export function valueWriter(
  binding: Binding,
  own: Slot | undefined,
  style: Style,
  settings: MappingSettings,
): ValueWriter {
  const { nullAs } = settings;
  const all = style.examplesOf(binding, own);
  const slots = nullAs === undefined ? all : all.filter(({ held }) => held.value !== nullAs);
  const examples = slots.map(({ held }) => held.value);
  const [example] = slots;
  const model = example ?? own ?? style.samples[0]?.slots.values().next().value;
  const chain = model?.source?.chain ?? settings.encoding?.value ?? 'text';
  const bare = model?.held.bare ?? !/json|java|kryo|msgpack|php|pickle/.test(chain);
  const keepsCells = bare && chain === 'text' && binding.type.keepsCells?.(examples);

  function writeNull() {
    const isEmptyNull = binding.kind !== 'text' && binding.kind !== 'binary' && binding.kind !== 'set';
    const marker = nullAs ?? (isEmptyNull && style.uses(binding, '') ? '' : undefined);
    return marker === undefined ? null : encode({ kind: 'bytes', bytes: utf8(marker) }, chain);
  }

  return (cell) => {
    if (cell === null) return writeNull();
    if (keepsCells) return cell;
    const value = binding.type.spell(cell, { examples, bare });
    if (value === undefined) return undefined;
    const content: Content = bare
      ? { kind: 'bytes', bytes: bareBytes(value) }
      : { kind: 'value', value: example?.wrapper ? [example.wrapper, value] : value };
    return encode(content, chain, example?.source?.raw);
  };
}
