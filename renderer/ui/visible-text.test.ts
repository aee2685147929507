import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitChange, visiblePieces } from './visible-text.ts';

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
