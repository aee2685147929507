import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptOf, splitChange, visiblePieces } from './visible-text.ts';

const shown = (text) =>
  visiblePieces(text)
    .map((piece) => (piece.standIn ? `<${piece.text}>` : piece.text))
    .join('');

test.each([
  ['Walnut desk lamp', 'Walnut desk lamp'],
  ['기계식 키보드', '기계식 키보드'],
  [' lamp  ', '<·>lamp<··>'],
  ['a\r\n\tb\0', 'a<\\r><\\n><\\t>b<\\x00>'],
  ['no\u00a0break\u200b', 'no<\\u{a0}>break<\\u{200b}>'],
  ['\u202egnp.exe', '<\\u{202e}>gnp.exe'],
])('every character of %j can be seen', (text, expected) => {
  expect(shown(text)).toBe(expected);
});

test('a change is marked in whole words and numbers', () => {
  expect(splitChange('19.90', '24.90')).toEqual(['', '19', '.90']);
  expect(splitChange('Oak desk lamp', 'Oak floor lamp')).toEqual(['Oak ', 'desk', ' lamp']);
  expect(splitChange('lamp ', 'lamp')).toEqual(['lamp', ' ', '']);
});

test('marking loses no text, and what is left unmarked is the same on both sides', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '1', ' ', '\n', '.', '😀', '한') });
  await fc.assert(
    fc.property(text, text, (left, right) => {
      const [mine, theirs] = [splitChange(left, right), splitChange(right, left)];
      expect(mine.join('')).toBe(left);
      expect([mine[0], mine[2]]).toEqual([theirs[0], theirs[2]]);
    }),
    { seed: 1 },
  );
});

test.each([
  ['2026-01-31T09:00:07.000Z', '2026-01-31 09:00:41', '07', '41'],
  ['2026-01-31T09:10:00+09:00', '2026-01-31 11:00:00.000000', '09:10', '11:00'],
  ['2026-01-31T09:00:00.12Z', '2026-01-31 09:00:00.125', '12', '125'],
  ['2026-01-30T00:00:00Z', '2026-01-31', '30', '31'],
  ['2026-01-31T09:00:00+09:00', '2026-01-31 09:00:00', '+09:00', ''],
  ['2026-01-31T09:00:00', '2026-01-31 09:00:00', 'T', ' '],
])('between the times %s and %s, only what matters is marked', (left, right, ...marked) => {
  expect([splitChange(left, right)[1], splitChange(right, left)[1]]).toEqual(marked);
});

const excerpt = (value, against) => {
  const { head, change, tail } = excerptOf(value, against, { limit: 48, lead: 8 });
  return [...head, ...change, ...tail].map(({ text }) => text).join('');
};

test.each([
  ['far into a text', `${'word '.repeat(200)}old`, `${'word '.repeat(200)}new`],
  ['far into one word', `${'a'.repeat(600)}b`, `${'a'.repeat(600)}c`],
  ['far into a huge value', `${'ab '.repeat(100_000)}1`, `${'ab '.repeat(100_000)}2`],
  ['in their length', 'a'.repeat(600), 'a'.repeat(601)],
  ['in a zero-width space', 'la\u200bmp', 'lamp'],
  ['in a variation selector', '\u2764\ufe0f', '\u2764'],
  ['in how an accent is composed', 'caf\u00e9', 'cafe\u0301'],
  ['in how Hangul is composed', '한', '한'.normalize('NFD')],
])('values that differ %s never look the same', (_, left, right) => {
  const appearance = (text) => text.normalize('NFKC').replace(/\p{Default_Ignorable_Code_Point}/gu, '');
  expect(appearance(excerpt(left, right))).not.toBe(appearance(excerpt(right, left)));
});
