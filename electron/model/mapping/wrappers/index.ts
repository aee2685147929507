import type { Bytes } from '../../../../shared/bytes.ts';
import type { Value } from '../../codecs/codec.ts';
import { wrappedValue } from '../../codecs/jackson.ts';
import { CIRCULAR } from '../../codecs/objects.ts';
import { DOTNET } from './dotnet.ts';
import { GO } from './go.ts';
import { JAVA } from './java.ts';
import { NODE } from './node.ts';
import { PHP, yiiEntry } from './php.ts';
import { PYTHON } from './python.ts';
import { RUBY } from './ruby.ts';
import { classOf, LAZY, NOT_LOADED, names, type Wrapper } from './wrapper.ts';

const FRAMEWORKS = [JAVA, PHP, PYTHON, RUBY, GO, NODE, DOTNET];
const BY_MEMBER = new Map(FRAMEWORKS.flatMap(({ byMember = {} }) => Object.entries(byMember)));
const BY_CLASS = FRAMEWORKS.flatMap(({ byClass = [] }) => byClass);

function inside(value: Value): ReturnType<Wrapper> {
  const typed = wrappedValue(value);
  if (typed !== undefined) return typed;
  if (Array.isArray(value)) return value.length === 2 ? yiiEntry(value) : undefined;
  if (!(value instanceof Map)) return undefined;
  for (const name of value.keys()) {
    const held = BY_MEMBER.get(name)?.(value);
    if (held !== undefined) return held;
  }
  const type = classOf(value);
  return type ? BY_CLASS.find(([pattern]) => pattern.test(type))?.[1](value) : undefined;
}

/**
 * `value` without the wrappers that frameworks put around it; its members keep theirs. A model becomes its attributes
 * and loaded relations, a collection a list, and a placeholder null. Undefined for a relation that was not loaded or
 * that leads back to its owner, and `value` itself if nothing wraps it.
 */
export function unwrapped(value: Value): Value | undefined {
  if (typeof value !== 'object') return value === CIRCULAR ? undefined : value;
  const held = inside(value);
  if (held === undefined) return value;
  return held === NOT_LOADED ? undefined : unwrapped(held);
}

/** Whether an unwrapped value stands for a record that was not loaded. It holds only that record's id. */
export const isLazy = (value: Value | undefined): boolean => value instanceof Map && value.get(LAZY) === true;

const TYPE_MARKERS = names(`@class _class @type $type $id __typename __class__ __type__ json_class ${LAZY}`);

/** Whether a member of this name is a serializer's note on the object, and none of the application's data. */
export const isTypeMarker = (name: string): boolean => TYPE_MARKERS.has(name);

const NOT_FOUND = names('* null NULL nil <nil> None __NULL__ __null__ undefined "undefined" ""').add('');

/** Whether a whole value, where a document is expected, is one that caches store to remember that there is no row. */
export const isNotFoundMarker = (bytes: Bytes): boolean => bytes.length < 12 && NOT_FOUND.has(bytes);
