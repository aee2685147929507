import type { Value } from './codec.ts';

const PLATFORM_CLASS =
  /^(?:(?:java\.(?:lang|math|util|time|sql|net)|org\.joda\.time|kotlin\.collections)\.(?:[a-z]+\.)*[A-Z][\w$]*|\[+(?:[BCDFIJSZ]|L[\w$.]+;))$/;
const ANY_CLASS = /^(?:[a-z_][a-z\d_]*\.)+[A-Z][\w$]*$/;
const ENUM_CONSTANT = /^[A-Z][A-Z\d_]*$/;
export const NULL_VALUE = 'org.springframework.cache.support.NullValue';

/**
 * What one of Jackson's type wrappers, `["java.math.BigDecimal",1.5]`, holds; undefined if `value` is no wrapper.
 * An application's own class counts only around an object, a list or an enum constant, so that a list of two names
 * stays a list. Spring Cache's placeholder for a cached null is null.
 */
export function wrappedValue(value: Value): Value | undefined {
  if (value instanceof Map) return value.size === 1 && value.get('@class') === NULL_VALUE ? null : undefined;
  if (!Array.isArray(value) || value.length !== 2) return undefined;
  const [type, inner] = value;
  if (typeof type !== 'string') return undefined;
  if (type === NULL_VALUE) return null;
  if (PLATFORM_CLASS.test(type)) return typeof inner === 'string' && PLATFORM_CLASS.test(inner) ? undefined : inner;
  const typed =
    inner instanceof Map || Array.isArray(inner) || (typeof inner === 'string' && ENUM_CONSTANT.test(inner));
  return typed && ANY_CLASS.test(type) ? inner : undefined;
}
