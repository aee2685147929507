import type { Value } from '../../codecs/codec.ts';

export type Members = Map<string, Value>;

export const NOT_LOADED = Symbol('unloaded');
export const LAZY = '@lazy';

/** What a wrapper holds; undefined if `members` are not shaped exactly as that wrapper is. */
export type Wrapper = (members: Members) => Value | typeof NOT_LOADED | undefined;

/** Wrappers by the name of a member that each always has, and by the name of their class. */
export interface Wrappers {
  byMember?: Record<string, Wrapper>;
  byClass?: [RegExp, Wrapper][];
}

export const names = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

export function classOf(value: Value | undefined): string {
  const type = value instanceof Map ? value.get('@class') : undefined;
  return typeof type === 'string' ? type : '';
}

export const member =
  (name: string): Wrapper =>
  (members) =>
    members.get(name);

/** The members of an object. Anything else has none, such as the empty list that is PHP's empty map. */
export const membersOf = (value: Value | undefined): Members => (value instanceof Map ? value : new Map());

export const hasOnly = (members: Members, allowed: Set<string>): boolean =>
  members.size <= allowed.size && [...members.keys()].every((name) => allowed.has(name));

/**
 * A model as one object: its class, then each of `parts`, then its own members but for `bookkeeping`. A second member
 * of one name stays too, so that it is reported as not compared.
 */
export function flattened(model: Members, bookkeeping: Set<string>, ...parts: (Value | undefined)[]): Members {
  const flat: Members = new Map(model.has('@class') ? [['@class', classOf(model)]] : []);
  const add = (value: Value, name: string) => {
    if (name !== '@class') flat.set(flat.has(name) ? `${name} (2)` : name, value);
  };
  for (const part of parts) membersOf(part).forEach(add);
  for (const [name, value] of model) if (!bookkeeping.has(name)) add(value, name);
  return flat;
}

/** Stands for a record that was not loaded, of which only the id is known. */
export const lazyRecord = (type: Value | undefined, idName: string, id: Value): Members =>
  new Map([
    ['@class', type ?? null],
    [idName, id],
    [LAZY, true],
  ]);
