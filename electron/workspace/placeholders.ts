import { KeyrowError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/message.ts';

export type LookUp = (name: string) => string | undefined;

const MAX_LENGTH = 2 ** 16;

/** `${…}` and what it holds, which may be two more levels of them. */
export const BRACED = /\$\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}/;

/** The value of a shell's `NAME`, `NAME:-default`, `NAME:+instead` or `NAME:?error`, with or without the colon. */
export function shellValue(inBraces: string, lookUp: LookUp, expand: (text: string) => string): string | undefined {
  const [, name, colon, operator, word = ''] = /^([\w.]+)(?:(:?)([-=+?])(.*))?$/s.exec(inBraces) ?? [];
  const value = name && lookUp(name);
  const isSet = colon ? Boolean(value) : value !== undefined;
  if (operator === '+') return isSet ? expand(word) : '';
  if (isSet) return value;
  return operator && operator !== '?' ? expand(word) : undefined;
}

/** For settings that name each other. Each is worked out once, and has no value inside itself. */
export function resolving(valueFor: LookUp): LookUp {
  const values = new Map<string, string | undefined>();
  return (name) => {
    if (values.has(name)) return values.get(name);
    values.set(name, undefined);
    const value = valueFor(name);
    if (value && value.length > MAX_LENGTH) throw new KeyrowError('invalid', msg('project.valueTooLong', { name }));
    values.set(name, value);
    return value;
  };
}
