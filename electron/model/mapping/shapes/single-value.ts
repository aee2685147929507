import { type Bytes, textOf, utf8 } from '../../../../shared/bytes.ts';
import type { MappingSettings } from '../../../../shared/settings/mapping.ts';
import { chainOf } from '../../codecs/chain.ts';
import { attempt, type Content, type Decoded, type Value } from '../../codecs/codec.ts';
import { announcesFormat, decode, isReadable } from '../../codecs/decode.ts';
import { encode } from '../../codecs/encode.ts';
import { wrappedValue } from '../../codecs/jackson.ts';
import { json } from '../../codecs/json-serializer.ts';
import { isScalar } from '../../codecs/scalars.ts';
import type { Binding } from '../bindings.ts';
import { bareBytes, bareValue } from '../held.ts';
import type { Style } from '../style.ts';
import { unwrapped } from '../wrappers/index.ts';
import type { Slot } from './shape.ts';

/** Text and binary columns may themselves hold PHP or gzip data, so for them a header proves less. */
function detect(raw: Bytes, { kind }: Binding): Decoded {
  const asIs: Decoded = { content: { kind: 'bytes', bytes: raw }, encoding: 'text' };
  if (kind === 'text' && textOf(raw) !== undefined)
    return isReadable(raw) ? asIs : (attempt(() => decode(raw)) ?? asIs);
  if (kind !== 'binary') return decode(raw);
  const decoded = attempt(() => decode(raw));
  return decoded?.content.kind === 'value' && decoded.content.value instanceof Uint8Array ? decoded : asIs;
}

const isText = ({ kind }: Binding) => kind === 'text' || kind === 'json' || kind === 'binary';

/** A JSON column may itself hold what looks like a wrapper. For a number, `{"value":3}` can only be Keyv's. */
function inside(value: Value, binding: Binding): Value {
  if (binding.kind === 'json') return value;
  const only = value instanceof Map && value.size === 1 && !isText(binding) ? value.get('value') : undefined;
  const inner = unwrapped(only ?? value) ?? null;
  return isScalar(inner) || binding.kind !== 'text' ? inner : value;
}

/** The serializer that plain text shows by its form, where the column could not mean that text. */
function impliedChain(raw: Bytes, binding: Binding): string | undefined {
  if (raw.endsWith('L')) return !isText(binding) && /^-?\d+L$/.test(raw) ? 'fastjson2' : undefined;
  const document = raw[0] === '{' && binding.kind !== 'json' ? attempt(() => json.read(raw)) : undefined;
  return document !== undefined && isScalar(inside(document, binding)) ? 'json' : undefined;
}

/** Reads a Redis value that holds one column: a string, or one field of a hash. */
export function readValue(raw: Bytes, binding: Binding, name: string, settings: MappingSettings, field?: Bytes): Slot {
  const chain = settings.encoding?.value ?? impliedChain(raw, binding);
  if (chain === undefined && !announcesFormat(raw)) {
    return { name, held: bareValue(raw), source: { chain: 'text', raw, field } };
  }
  const isMarker = settings.nullAs !== undefined && raw === utf8(settings.nullAs);
  const { content, encoding } = chain === undefined ? detect(raw, binding) : decode(raw, isMarker ? 'text' : chain);
  const source = { chain: encoding, raw, field };
  if (content.kind === 'bytes') return { name, held: bareValue(content.bytes), source };
  const typed = wrappedValue(content.value);
  const wrapper = typed !== undefined && Array.isArray(content.value) ? String(content.value[0]) : undefined;
  const outer = typed === undefined ? content.value : typed;
  const value = inside(outer, binding);
  return { name, held: { value, bare: false }, source: { ...source, isWrapped: value !== outer }, wrapper };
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
  const bare = model?.held.bare ?? (chainOf(chain).inner ?? 'text') === 'text';
  const keepsCells = bare && chain === 'text' && binding.type.keepsCells?.(examples);

  function writeNull() {
    const isEmptyNull = binding.kind !== 'text' && binding.kind !== 'binary' && binding.kind !== 'set';
    const marker = nullAs ?? (isEmptyNull && style.uses(binding, '') ? '' : undefined);
    return marker === undefined ? null : encode({ kind: 'bytes', bytes: utf8(marker) }, chain);
  }

  return (cell) => {
    // Only the library that made an envelope can fill in the rest of it.
    if (model?.source?.isWrapped) return undefined;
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
