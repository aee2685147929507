import { LosslessNumber } from 'lossless-json';
import type { DocumentDifference } from '../../../shared/findings.ts';
import type { Value } from '../codecs/codec.ts';
import { wrappedValue } from '../codecs/jackson.ts';
import { stringifyJson } from '../codecs/json.ts';
import { sameNumber } from './types/decimal.ts';

const DOTTED_CLASS = /^(?:\w+\.)+[A-Z][\w$`+]*(?:$|[,[])/;

/** In a JSON column `@type` may be data, as in JSON-LD, unless it names a class. */
const namesClass = (name: string, value: Value): boolean =>
  name === '@class' ||
  name === '_class' ||
  ((name === '@type' || name === '$type') && DOTTED_CLASS.test(String(value)));

/** `value` without Jackson's type wrappers and type names, at any depth. */
export function withoutTypes(value: Value): Value {
  const inner = wrappedValue(value);
  if (inner !== undefined) return withoutTypes(inner);
  if (Array.isArray(value)) return value.map(withoutTypes);
  if (!(value instanceof Map)) return value;
  return new Map(
    [...value].filter(([name, item]) => !namesClass(name, item)).map(([name, item]) => [name, withoutTypes(item)]),
  );
}

/** Every place where two documents differ. Member order does not count, and numbers are exact. */
export function* documentDifferences(
  redis: Value | undefined,
  sql: Value | undefined,
  path = '',
): Generator<DocumentDifference> {
  if (redis instanceof Map && sql instanceof Map) {
    for (const name of new Set([...redis.keys(), ...sql.keys()])) {
      yield* documentDifferences(redis.get(name), sql.get(name), path ? `${path}.${name}` : name);
    }
  } else if (Array.isArray(redis) && Array.isArray(sql)) {
    for (let index = 0; index < Math.max(redis.length, sql.length); index++) {
      yield* documentDifferences(redis[index], sql[index], `${path}[${index}]`);
    }
  } else if (!sameScalar(redis, sql)) {
    const json = (value: Value | undefined) => (value === undefined ? undefined : stringifyJson(value));
    yield { path, redis: json(redis), sql: json(sql) };
  }
}

const sameScalar = (a: Value | undefined, b: Value | undefined): boolean =>
  a instanceof LosslessNumber && b instanceof LosslessNumber ? sameNumber(a.value, b.value) : a === b;

export const sameDocument = (a: Value, b: Value): boolean => documentDifferences(a, b).next().done === true;
