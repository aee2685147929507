import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDecimal, sameNumber } from './decimal.ts';

test('the shortcuts for plain numbers agree with reading them', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'0001.-e'), maxLength: 5 });
  const property = fc.property(text, text, text, (start, end, otherEnd) => {
    for (const [a, b] of [
      [start, start + end],
      [start + end, start],
      [start + end, start + otherEnd],
    ]) {
      const [x, y] = [parseDecimal(a), parseDecimal(b)];
      expect(sameNumber(a, b)).toBe(x !== undefined && JSON.stringify(x) === JSON.stringify(y));
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 10_000 });
});
