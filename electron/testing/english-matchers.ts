import { chai } from 'vitest';
import { Localized } from '../../shared/messages/message.ts';

/** `value` with each message in it as its English. What holds no message keeps its identity. */
function inEnglish(value, seen = new Map()) {
  if (value instanceof Localized) return String(value);
  if (!Array.isArray(value) && value?.constructor !== Object) return value;
  if (seen.has(value)) return seen.get(value);
  seen.set(value, value);
  for (const [key, inner] of Object.entries(value)) {
    const english = inEnglish(inner, seen);
    if (Object.is(english, inner)) continue;
    if (seen.get(value) === value) seen.set(value, Array.isArray(value) ? [...value] : { ...value });
    seen.get(value)[key] = english;
  }
  return seen.get(value);
}

// Tests state what the user reads, so these matchers compare a message as its English.
for (const name of ['toBe', 'toEqual', 'toStrictEqual', 'toMatchObject', 'toMatch', 'toContain', 'toContainEqual'])
  chai.Assertion.overwriteMethod(
    name,
    (matcher) =>
      function (...expected) {
        chai.util.flag(this, 'object', inEnglish(chai.util.flag(this, 'object')));
        return matcher.apply(this, inEnglish(expected));
      },
  );
