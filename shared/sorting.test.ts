import { expect, test } from 'vitest';
import { keepPlaces, sortRows } from './sorting.ts';

const itself = (row) => row;

test('numbers held as text sort by size, before other text, and rows without a value stay last', () => {
  const ascending = ['-5', '1.25', '1.5', '9007199254740992', '9007199254740993', 'item:9', 'item:10'];
  const rows = [undefined, ...ascending.toReversed()].map((value) => ({ value }));
  const sorted = (descending) => sortRows(rows, ({ value }) => value, descending).map(({ value }) => value);
  expect(sorted(false)).toEqual([...ascending, undefined]);
  expect(sorted(true)).toEqual([...ascending.toReversed(), undefined]);
});

test('rows that were shown keep their order, and newcomers follow them', () => {
  expect(keepPlaces(['c', 'gone', 'b'], ['a', 'b', 'c'], itself)).toEqual(['c', 'b', 'a']);
});
