import { LosslessNumber } from 'lossless-json';
import { type Bytes, escapeBytes, fromArray, textOf, toArray, utf8 } from '../../../shared/bytes.ts';
import type { Shown } from '../../../shared/findings.ts';
import { attempt, type Value } from '../codecs/codec.ts';
import { parseJson, stringifyJson } from '../codecs/json.ts';

/** A value as Redis holds it for one column. */
export interface RedisValue {
  value: Value;
  /** It is a whole Redis string, which has no types: `value` is its text, or its bytes if they are not UTF-8. */
  bare: boolean;
}

export const bareValue = (bytes: Bytes): RedisValue => ({ value: textOf(bytes) ?? toArray(bytes), bare: true });

/** The text of a string, number or boolean. */
export function scalarText(value: Value): string | undefined {
  if (typeof value === 'string') return value;
  if (value instanceof LosslessNumber) return value.value;
  return typeof value === 'boolean' ? String(value) : undefined;
}

/** A list, whether it is one or is the JSON text of one. */
export function listOf(value: Value): Value[] | undefined {
  const list = typeof value === 'string' && value.startsWith('[') ? attempt(() => parseJson(value)) : value;
  return Array.isArray(list) ? list : undefined;
}

/** A value as a whole Redis string. */
export const bareBytes = (value: Value): Bytes =>
  value instanceof Uint8Array ? fromArray(value) : utf8(scalarText(value) ?? stringifyJson(value));

export function showValue(value: Value): Shown {
  if (value === null) return null;
  return value instanceof Uint8Array ? escapeBytes(fromArray(value)) : (scalarText(value) ?? stringifyJson(value));
}
