import { LosslessNumber } from 'lossless-json';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { ByteReader } from './byte-reader.ts';
import { checkDepth, type Value } from './codec.ts';
import { stringifyJson } from './json.ts';

/** Stands where an object refers to one that contains it. */
export const CIRCULAR = '(circular reference)';
const OPAQUE = '@unreadable';

export const instance = (type: string, members: Iterable<[string, Value]> = []): Map<string, Value> =>
  new Map([['@class', type], ...members]);

/** An object whose meaning only its own code knows. What lies around it can still be read. */
export const opaque = (type: string, members: Iterable<[string, Value]> = []): Map<string, Value> =>
  instance(type, members).set(OPAQUE, String(msg('codecs.onlyApplicationCanRead', { type })));

/** Why `value` is unreadable, if it is such an object: it must never be called different. */
export function opaqueReason(value: Value | undefined): Message | undefined {
  if (!(value instanceof Map) || typeof value.get(OPAQUE) !== 'string') return undefined;
  return msg('codecs.onlyApplicationCanRead', { type: String(value.get('@class')) });
}

export const memberName = (key: Value): string => (typeof key === 'string' ? key : stringifyJson(key));

const lengthOf = (value: Exclude<Value, Value[] | Map<string, Value>>): number =>
  value instanceof LosslessNumber
    ? value.value.length
    : value === null || typeof value === 'boolean'
      ? 0
      : value.length;

/**
 * Copies a graph as a tree, charging `reader` for every item. Back-references let a few bytes stand for an endless
 * or enormous value, which whoever walks the result would otherwise pay for.
 */
export function untangle(root: Value, reader: ByteReader): Value {
  const above = new Set<Value>();
  const charge = (length: number) => reader.countItem(1 + (length >> 6));
  const copy = (value: Value): Value => {
    if (typeof value === 'string' || !(value instanceof Map || Array.isArray(value))) {
      charge(lengthOf(value));
      return value;
    }
    charge(0);
    if (above.has(value)) return CIRCULAR;
    checkDepth(above.add(value).size);
    const tree = Array.isArray(value) ? value.map(copy) : copyMembers(value);
    above.delete(value);
    return tree;
  };
  const copyMembers = (members: Map<string, Value>) => {
    const copied = new Map<string, Value>();
    members.forEach((item, name) => void copied.set(copy(name) as string, copy(item)));
    return copied;
  };
  return copy(root);
}

/** Adds keys and values, given in turn, to `members`. */
export function addPairs(members: Map<string, Value>, pairs: Value[], reader: ByteReader): Map<string, Value> {
  for (let at = 0; at + 1 < pairs.length; at += 2) {
    const key = pairs[at] ?? null;
    members.set(typeof key === 'string' ? key : memberName(untangle(key, reader)), pairs[at + 1] ?? null);
  }
  return members;
}
