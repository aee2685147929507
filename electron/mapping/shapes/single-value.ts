import { type Bytes, textOf, utf8 } from '../../../shared/bytes.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { attempt, type Content, type Decoded } from '../../codecs/codec.ts';
import { decode } from '../../codecs/decode.ts';
import { encode } from '../../codecs/encode.ts';
import { wrappedValue } from '../../codecs/jackson.ts';
import type { Binding } from '../bindings.ts';
import { bareBytes, bareValue } from '../held.ts';
import type { Style } from '../style.ts';
import type { Edit, Slot } from './shape.ts';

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

/** The bytes for one column: null to leave it out, undefined if it cannot be written in the application's encoding. */
export function writeValue(
  { binding, cell }: Edit,
  own: Slot | undefined,
  style: Style,
  settings: MappingSettings,
): Bytes | null | undefined {
  const { nullAs } = settings;
  const examples = style.examplesOf(binding, own).filter(({ held }) => held.value !== nullAs);
  const model = examples[0] ?? own ?? style.samples[0]?.slots.values().next().value;
  const chain = model?.source?.chain ?? settings.encoding?.value ?? 'text';

  if (cell === null) {
    const isEmptyNull = binding.kind !== 'text' && binding.kind !== 'binary' && binding.kind !== 'set';
    const marker = nullAs ?? (isEmptyNull && style.uses(binding, '') ? '' : undefined);
    return marker === undefined ? null : encode({ kind: 'bytes', bytes: utf8(marker) }, chain);
  }
  const bare = model?.held.bare ?? !/json|java|kryo|msgpack|php|pickle/.test(chain);
  const value = binding.type.spell(cell, { examples: examples.map(({ held }) => held.value), bare });
  if (value === undefined) return undefined;
  const [example] = examples;
  const content: Content = bare
    ? { kind: 'bytes', bytes: bareBytes(value) }
    : { kind: 'value', value: example?.wrapper ? [example.wrapper, value] : value };
  return encode(content, chain, example?.source?.raw);
}
