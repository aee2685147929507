import { type Bytes, textOf, utf8 } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { MappingSettings } from '../../../../shared/settings/mapping.ts';
import { DecodeError, type Value } from '../../codecs/codec.ts';
import { decode } from '../../codecs/decode.ts';
import { encode } from '../../codecs/encode.ts';
import { parseJson, spliceJson, stringifyJson } from '../../codecs/json.ts';
import type { Binding, Bindings } from '../bindings.ts';
import type { Style } from '../style.ts';
import { isNotFoundMarker, isTypeMarker, unwrapped } from '../wrappers/index.ts';
import { DocumentTree, extra, type Path, parsedText, pathTo, unwrap, withMember } from './document-tree.ts';
import { emptyRecord, type Opened, type Row, type Shape, type Stored } from './shape.ts';
import { Skeletons } from './skeleton.ts';

interface Document {
  root: Value;
  chain: string;
  /** Its JSON text, unless a serializer of another kind holds the members. */
  text?: string;
}

function readDocument(stored: Stored, explicitChain: string | undefined, parse = parseJson): Document {
  const { content, encoding: chain } = decode(stored as Bytes, explicitChain);
  const text = content.kind === 'bytes' ? textOf(content.bytes) : content.value;
  if (text === undefined) throw new DecodeError(msg('mapping.notJson'));
  return typeof text === 'string' ? { root: parse(text), chain, text } : { root: text, chain };
}

/** Ids in a string may be joined by commas, which is no JSON. */
const parseValues = (text: string): Value => (/^\s*[[{"]/.test(text) ? parseJson(text) : text);

/** The member at a dotted name. What lies beside it goes to the record's extras. */
function memberAt(root: Value, at: string, into: Opened): Value {
  let [value, prefix] = [root, ''];
  for (const step of at.split('.')) {
    const branch = unwrapped(typeof value === 'string' ? parsedText(value) : value) ?? null;
    if (branch === null) return null;
    if (!(branch instanceof Map) || !branch.has(step))
      throw new DecodeError(msg('mapping.hasNoMember', { prefix: prefix + step }));
    for (const [name, member] of branch) {
      if (name !== step && !isTypeMarker(name)) into.extras.push(extra(prefix + name, member));
    }
    [value, prefix] = [branch.get(step) ?? null, `${prefix}${step}.`];
  }
  into.isWrapped = true;
  return value;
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

  const wholeList = bindings.findRelation('');
  const parse = wholeList?.bindings.isSingleValue ? parseValues : parseJson;
  const isTuple = bindings.all.some(({ name = '' }) => /^\d+(\.|$)/.test(name));

  function open(stored: Stored): Opened {
    const opened = emptyRecord(stored);
    const isMarker =
      isNotFoundMarker(stored as Bytes) || (settings.nullAs !== undefined && stored === utf8(settings.nullAs));
    let root = isMarker ? null : readDocument(stored, explicitChain, parse).root;
    if (wholeList) {
      const list = unwrapped(root);
      return { ...opened, related: new Map([[wholeList, list]]), isWrapped: list !== unwrap(root, []).value };
    }
    if (settings.at && !settings.rows) root = memberAt(root, settings.at, opened);
    let { value, path } = tree.enter(root, [], opened);
    // A query's result holds its one row in a list.
    if (Array.isArray(value) && value.length <= 1 && !isTuple) {
      ({ value, path } = tree.enter(value[0] ?? null, path, opened));
      opened.isWrapped = true;
    }
    if (value === null) return { ...opened, isNull: true };
    if (!(value instanceof Map || (isTuple && Array.isArray(value)))) {
      throw new DecodeError(Array.isArray(value) ? msg('mapping.holdsList') : msg('mapping.holdsSingleValue'));
    }
    tree.collect(value, path, opened);
    return opened;
  }
  const skeletons = (explicitChain ?? 'text') === 'text' ? new Skeletons(bindings, open) : undefined;

  return {
    open,

    confirmEqual: (stored, row) => skeletons?.confirm(stored as Bytes, row),

    write(current, stale, row, style) {
      const existing = current && !current.isNull ? current : undefined;
      if (settings.at || (existing ?? style.samples[0])?.isWrapped) return undefined;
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
