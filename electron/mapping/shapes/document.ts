import { type Bytes, textOf, utf8 } from '../../../shared/bytes.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { DecodeError, type Value } from '../../codecs/codec.ts';
import { decode } from '../../codecs/decode.ts';
import { encode } from '../../codecs/encode.ts';
import { parseJson, spliceJson, stringifyJson } from '../../codecs/json.ts';
import type { Binding, Bindings } from '../bindings.ts';
import type { Style } from '../style.ts';
import { DocumentTree, type Path, pathTo, unwrap, withMember } from './document-tree.ts';
import type { Opened, Row, Shape, Stored } from './shape.ts';
import { Skeletons } from './skeleton.ts';

interface Document {
  root: Value;
  chain: string;
  /** Its JSON text, unless a serializer of another kind holds the members. */
  text?: string;
}

function readDocument(stored: Stored, explicitChain: string | undefined): Document {
  const { content, encoding: chain } = decode(stored as Bytes, explicitChain);
  const text = content.kind === 'bytes' ? textOf(content.bytes) : content.value;
  if (text === undefined) throw new DecodeError('Not JSON, and in no encoding that its first bytes tell: set encoding');
  return typeof text === 'string' ? { root: parseJson(text), chain, text } : { root: text, chain };
}

/** A document with a member for each column. JSON is edited in place, so all else keeps its digits, order and spacing. */
export function documentShape(bindings: Bindings, settings: MappingSettings): Shape {
  const tree = new DocumentTree(bindings);
  const explicitChain = settings.encoding?.value?.replace(/json$/, 'text');
  const frames = new WeakMap<Style, Document>();

  function frameFor(style: Style): Document {
    const [sample] = style.samples;
    const chain = explicitChain ?? 'text';
    const like = sample ? readDocument(sample.stored, explicitChain) : undefined;
    const isJson = like ? like.text !== undefined : !/msgpack|php|pickle/.test(chain);
    const frame = {
      root: tree.frameOf(like?.root ?? null),
      chain: like?.chain ?? chain,
      text: isJson ? '' : undefined,
    };
    frames.set(style, frame);
    return frame;
  }

  /** `{ value: undefined }` leaves the member out. */
  function spell(binding: Binding, row: Row, current: Opened | undefined, style: Style): { value?: Value } | undefined {
    const cell = row[binding.position] ?? null;
    const own = current?.slots.get(binding);
    if (cell === null) {
      if (settings.nullAs !== undefined && !style.uses(binding, null)) return { value: settings.nullAs };
      const omitsNulls = !style.uses(binding, null) && style.samples.some((sample) => !sample.slots.has(binding));
      return { value: omitsNulls ? undefined : null };
    }
    const examples = style.examplesOf(binding, own).filter(({ held }) => held.value !== settings.nullAs);
    const value = binding.type.spell(cell, { examples: examples.map(({ held }) => held.value), bare: false });
    const wrapper = examples[0]?.wrapper;
    return value === undefined ? undefined : { value: wrapper ? [wrapper, value] : value };
  }

  function open(stored: Stored): Opened {
    const opened: Opened = { stored, slots: new Map(), extras: [], isNull: false };
    const isMarker = settings.nullAs !== undefined && stored === utf8(settings.nullAs);
    const { value, path } = unwrap(isMarker ? null : readDocument(stored, explicitChain).root, []);
    if (value === null) return { ...opened, isNull: true };
    if (!(value instanceof Map)) {
      throw new DecodeError(`Holds ${Array.isArray(value) ? 'a list' : 'a single value'}, not a document with members`);
    }
    tree.collect(value, path, opened);
    return opened;
  }
  const skeletons = new Skeletons(bindings.all, open);

  return {
    open,

    isVerbatim: (stored, row) => (explicitChain ?? 'text') === 'text' && skeletons.confirms(stored as Bytes, row),

    write(current, stale, row, style) {
      const existing = current && !current.isNull ? current : undefined;
      const document = existing ? readDocument(existing.stored, explicitChain) : (frames.get(style) ?? frameFor(style));
      const changes: { path: Path; value?: Value }[] = [];
      for (const binding of stale) {
        const spelled = spell(binding, row, existing, style);
        if (!spelled) return undefined;
        const known = existing ? existing.slots.get(binding) : style.samples[0]?.slots.get(binding);
        const names = binding.name?.split('.') ?? [style.nameOf(binding)];
        changes.push({ path: known?.path ?? pathTo(document.root, names), ...spelled });
      }

      const like = (existing ?? style.samples[0])?.stored as Bytes | undefined;
      const edited = () => changes.reduce((root, { path, value }) => withMember(root, path, value), document.root);
      if (document.text === undefined) return encode({ kind: 'value', value: edited() }, document.chain, like);
      const splices = changes.map(({ path, value }) => ({
        path,
        json: value === undefined ? value : stringifyJson(value),
      }));
      const text = existing ? spliceJson(document.text, splices) : stringifyJson(edited());
      return encode({ kind: 'bytes', bytes: utf8(text) }, document.chain, like);
    },
  };
}
