import { LosslessNumber } from 'lossless-json';
import { labelled, type Message, msg } from '../../../../shared/messages/message.ts';
import { attempt, DecodeError, type Value } from '../../codecs/codec.ts';
import { parseJson } from '../../codecs/json.ts';
import { opaqueReason } from '../../codecs/objects.ts';
import type { Bindings } from '../bindings.ts';
import { scalarText } from '../held.ts';
import type { Relation } from '../relations.ts';
import { isLazy, isTypeMarker, unwrapped } from '../wrappers/index.ts';
import { DocumentTree, parsedText, unwrap } from './document-tree.ts';
import { emptyRecord, type Opened } from './shape.ts';

const trees = new WeakMap<Bindings, DocumentTree>();

/** Spring Data Redis names the items of a list `[0]`, `[1]`. */
const INDEX = /^\[?(\d+)\]?$/;

const unreadable = (member: string, problem: Message) => new DecodeError(member ? labelled(member, problem) : problem);

/** The values of a map by id, or for one whose values are plain, its entries as `key` and `value`. */
export function itemsOfMap(map: Map<string, Value>, asValues = false): Value[] {
  const entries = [...map].filter(([name]) => !isTypeMarker(name));
  const isIndexed = entries.every(([name]) => name[0] === '[' && INDEX.test(name));
  if (isIndexed) entries.sort(([a], [b]) => Number(a.slice(1, -1)) - Number(b.slice(1, -1)));
  if (asValues || isIndexed || entries.every(([, item]) => unwrapped(item) instanceof Map)) {
    return entries.map(([, item]) => item);
  }
  return entries.map(([key, value]) => new Map<string, Value>().set('key', key).set('value', value));
}

function itemsOf({ bindings, join, name }: Relation, value: Value): Value[] {
  if (Array.isArray(value)) return value;
  if (value instanceof Map) {
    const isOneRow = join.byItemIds && [...value.keys()].some((member) => bindings.find(member)?.isId);
    return isOneRow ? [value] : itemsOfMap(value, bindings.isSingleValue);
  }
  const text = bindings.isSingleValue ? scalarText(value) : undefined;
  if (text !== undefined) return text === '' ? [] : text.split(/, ?/);
  throw unreadable(name, msg('mapping.singleValueNotList'));
}

function openItem({ bindings, name }: Relation, cached: Value): Opened {
  const item = emptyRecord([]);
  const [binding] = bindings.all;
  if (bindings.isSingleValue && binding) {
    item.slots.set(binding, { name: '', held: { value: unwrapped(cached) ?? null, bare: false } });
    return { ...item, isWrapped: typeof cached === 'object' && !(cached instanceof LosslessNumber) };
  }
  const value = typeof cached === 'string' ? parsedText(cached) : cached;
  const inner = unwrapped(value) ?? null;
  const reason = opaqueReason(inner);
  if (reason || !(inner instanceof Map || Array.isArray(inner))) {
    throw unreadable(name, reason ?? msg('mapping.holdsSingleValue'));
  }
  const tree = trees.get(bindings) ?? new DocumentTree(bindings);
  trees.set(bindings, tree);
  tree.collect(inner, [], item);
  item.isPartial = isLazy(inner);
  item.isWrapped ||= inner !== unwrap(cached, []).value;
  if (item.slots.size === 0 && !item.related && !item.isPartial && item.extras.length > 0) {
    throw unreadable(name, msg('mapping.noMappedFields'));
  }
  return item;
}

/** What a relation's member holds, as records of the related table. Throws `DecodeError` if it holds something else. */
export function openItems(relation: Relation, member: Value): Opened[] {
  const isText = typeof member === 'string' && (relation.kind === 'many' || !relation.bindings.isSingleValue);
  const value = isText ? (unwrapped(attempt(() => parseJson(member)) ?? member) ?? null) : member;
  if (value === null || (isText && member === 'null')) return [];
  return (relation.kind === 'one' ? [value] : itemsOf(relation, value)).map((item) => openItem(relation, item));
}
