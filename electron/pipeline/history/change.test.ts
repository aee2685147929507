import { expect, test } from 'vitest';
import { abridgedView } from './change.ts';

test('a listed value is cut around its change, and a short one is left whole', () => {
  const long = (middle) => `${'a'.repeat(50_000)}${middle}${'z'.repeat(50_000)}`;
  const fields = [
    { name: 'body', before: long('old'), after: long('new') },
    { name: 'new', after: long('') },
    { name: 'n', before: null, after: '1' },
  ];
  const [body, added, short] = abridgedView({ action: 'write', key: 'k', fields }).fields;
  expect([body.before, body.after]).toEqual(['old', 'new'].map((word) => `…${long(word).slice(49_000, 69_000)}…`));
  expect(added).toEqual({ name: 'new', after: `${'a'.repeat(20_000)}…` });
  expect(short).toEqual(fields[2]);
});
