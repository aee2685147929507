import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareNames } from '../../../../shared/keys/order.ts';
import { inSlices } from '../slices.ts';
import { SortedNames } from './sorted-names.ts';
import { Tree } from './tree.ts';

const name = fc.string({ unit: fc.constantFrom(':', 'a', 'b', '0', '1', '9', '/', '\xff'), maxLength: 7 });
const settings = { seed: 7, numRuns: 200 };

test('numbers in names sort by size', () => {
  expect(['k:10', 'k:9', 'k:104', 'k:2:x', 'k:2'].sort(compareNames)).toEqual(['k:2', 'k:2:x', 'k:9', 'k:10', 'k:104']);
});

test('a snapshot holds each name once, in order, whatever was added, repeated and removed', async () => {
  const round = fc.record({ added: fc.array(name), changes: fc.array(fc.tuple(name, fc.boolean())) });
  const property = fc.asyncProperty(fc.array(round), async (rounds) => {
    const names = new SortedNames();
    const expected = new Set();
    for (const { added, changes } of rounds) {
      for (const each of added) [names, expected].map((set) => set.add(each));
      for (const [each, present] of changes) {
        names.set(each, present);
        expected[present ? 'add' : 'delete'](each);
      }
      expect(await names.snapshot()).toEqual([...expected].sort(compareNames));
      expect(names.size).toBe(expected.size);
    }
  });
  await fc.assert(property, settings);
});

test('every key is in the tree once, under folders that have names and exact counts', async () => {
  const property = fc.asyncProperty(
    fc.uniqueArray(name, { maxLength: 60, size: 'max' }),
    fc.constantFrom(':', '::'),
    async (names, separator) => {
      const tree = await inSlices(Tree.of(names.toSorted(compareNames), separator, () => true));
      const rows = tree.rows(0, tree.length);
      expect(rows.flatMap((row) => row.name ?? []).sort()).toEqual(names.toSorted());
      const folders = rows.filter((row) => 'prefix' in row);
      expect(new Set(folders.map(({ prefix }) => prefix)).size).toBe(folders.length);
      for (const { prefix, parentLength, count } of folders) {
        expect(prefix.slice(parentLength).replaceAll(separator, '')).not.toBe('');
        expect(count).toBe(names.filter((each) => each.startsWith(prefix) && each !== prefix).length);
      }
    },
  );
  await fc.assert(property, settings);
});
