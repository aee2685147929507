import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairsOf } from '../../../../shared/pairs.ts';
import { hashLayout } from './hash.ts';

const pair = fc.tuple(fc.constantFrom(...'abcd'), fc.constantFrom(...'abx'));
const hash = fc.uniqueArray(pair, { selector: ([field]) => field, minLength: 1 });

test('the writes turn any hash into any other, and touch no field that stays', async () => {
  const property = fc.property(fc.option(hash), hash, (before, after) => {
    const fields = new Map(before);
    for (const [name, , ...words] of hashLayout.writes({ key: 'k' }, before?.flat() ?? null, after.flat())) {
      if (name === 'HDEL') for (const field of words) expect(fields.delete(field)).toBe(true);
      for (const [field, value] of name === 'HSET' ? pairsOf(words) : []) {
        expect(fields.get(field)).not.toBe(value);
        fields.set(field, value);
      }
      expect(fields.size).toBeGreaterThan(0);
    }
    expect(Object.fromEntries(fields)).toEqual(Object.fromEntries(after));
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
