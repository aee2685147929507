import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fromArray, utf8 } from '../bytes.ts';
import { joinWords, quote, splitBlock, splitWords } from './words.ts';

test.for([
  ['  SET\ta  b ', ['SET', 'a', 'b']],
  [String.raw`SET "u:\x92\xb5x" "a\n\"b\" \q\\x41"`, ['SET', 'u:\x92\xb5x', 'a\n"b" q\\x41']],
  [String.raw`SET 'it\'s' '\n"'`, ['SET', "it's", '\\n"']],
  ['SET "" \'\'', ['SET', '', '']],
  [String.raw`SET a"b c" d\n`, ['SET', 'ab c', 'd\\n']],
  ['SET 상품 "값"', ['SET', utf8('상품'), utf8('값')]],
])('%s is split as redis-cli splits it', ([line, words]) => {
  expect(splitWords(line)).toEqual(words);
});

test.for(['SET a "b', "SET a 'b", 'SET "a"b', String.raw`SET a 'b\'`])('%s is refused with its line number', (line) => {
  expect(() => splitBlock(`PING\n\n${line}`)).toThrow(/^Line 3: a quote/);
});

test('blank lines, comments and Windows line ends are passed over', () => {
  expect(splitBlock("# it's a note\r\nGET a\r\n\r\nGET #b\r\n")).toEqual([
    ['GET', 'a'],
    ['GET', '#b'],
  ]);
});

test('any bytes, once shown, can be typed back', async () => {
  const word = fc.oneof(fc.uint8Array().map(fromArray), fc.string({ unit: 'binary' }).map(utf8), fc.string());
  await fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(splitWords(joinWords(words))).toEqual(words);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('text stays readable, while control and direction characters are escaped', () => {
  expect(quote(utf8('값 \x1b[2J\u202e'))).toBe(String.raw`"값 \x1b[2J\xe2\x80\xae"`);
});
