import { expect, test } from 'vitest';
import { PackedList } from './packed-list.ts';

test('a list too large for memory reads back whole, from any offset', () => {
  const itemAt = (at) => String(at % 10).repeat(2 ** 20 + at);
  const list = new PackedList({ packer: () => (item) => item, unpacker: () => (data) => data });
  for (let at = 0; at < 90; at++) list.push(itemAt(at));
  const { total, rows } = list.page({ offset: 61, limit: 100 });
  expect([total, rows.map((item, at) => item === itemAt(61 + at))]).toEqual([90, Array(29).fill(true)]);
});
