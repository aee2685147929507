import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { changePacker, changeUnpacker } from './packed-change.ts';
import { RecordChange } from './record-change.ts';
import { Reversal } from './reversal.ts';

// So few values that cells and fields often coincide, within a record and from one to the next.
const bytes = fc.constantFrom('', '0', '1', 'a', '\xff"\\');
const hash = fc.uniqueArray(fc.tuple(bytes, bytes), { selector: ([field]) => field, minLength: 1, maxLength: 3 });
const stored = fc.oneof(
  fc.constant(null),
  bytes,
  hash.map((pairs) => pairs.flat()),
  fc.tuple(bytes, bytes).map(([x, y]) => ['x', x, 'y', y]),
);
const states = fc
  .record({
    ref: fc.record({ key: bytes, member: bytes }, { requiredKeys: ['key'] }),
    id: fc.tuple(bytes),
    cells: fc.option(fc.tuple(fc.option(bytes), fc.option(bytes))),
    before: stored,
    after: stored,
    ttlMs: fc.constantFrom(undefined, null, 0, 5000),
    expiresAt: fc.constantFrom(undefined, 1e12),
    fieldExpiries: fc.constantFrom(undefined, [['a', 1e12]]),
  })
  .map(({ cells, ...rest }) => ({ ...rest, row: cells && [...rest.id, ...cells] }));

test('any batch of records and reversals comes back from its JSON as it was', async () => {
  const mapping = { identity: { columns: ['id'] } };
  const property = fc.property(fc.array(fc.tuple(states, fc.boolean()), { maxLength: 30 }), (batch) => {
    const changes = batch.map(([one, isReversed]) => {
      const change = new RecordChange(mapping, one);
      return isReversed ? new Reversal(change) : change;
    });
    const json = JSON.stringify(changes.map(changePacker()));
    expect(JSON.parse(json).map(changeUnpacker(mapping))).toEqual(changes);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
