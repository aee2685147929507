import { expect, test } from 'vitest';
import { Zone } from '../../../model/mapping/zone.ts';
import { parseType } from '../../../stores/sql/mysql/column-types.ts';
import { PollCursor } from './poll-cursor.ts';

const NOW = Date.parse('2026-10-25T00:59:59Z') / 1000;

const cursorOn = (declared, highest, { zone = 'UTC', autoIncrement = false } = {}) =>
  new PollCursor({ type: parseType(declared), autoIncrement }, new Zone(zone), 3000, {
    seen: { highest, at: NOW },
    earlier: highest,
  });

test.each([
  ['timestamp', `${NOW - 60}.250`, String(NOW - 63)],
  ['datetime', '2026-10-25 00:00:01.999999', '2026-10-24 23:59:58'],
  ['date', '2026-10-25', '2026-10-24'],
  ['int', String(NOW - 60), String(NOW - 63)],
  ['bigint', `${NOW - 60}123`, `${NOW - 63}000`],
  ['bigint', `${NOW - 60}123456`, `${NOW - 63}000000`],
])('a %s is read again from one overlap before %s', (declared, highest, from) => {
  expect(cursorOn(declared, highest).from(NOW + 1)).toBe(from);
});

test('a row dated in the future does not carry the cursor past the last poll', () => {
  expect(cursorOn('datetime', '2099-01-01 00:00:00').from(NOW + 500)).toBe('2026-10-25 00:59:56');
});

test('when the clocks go back, so does the cursor', () => {
  const cursor = cursorOn('datetime', '2026-10-25 02:59:59', { zone: 'Europe/Berlin' });
  expect(cursor.from(NOW + 2)).toBe('2026-10-25 01:59:58');
});

test('a counter is read from its value of an overlap ago, even with the digits of a time', () => {
  const cursor = cursorOn('bigint', '5000000000', { autoIncrement: true });
  const bounds = [2, 4, 6, 8].map((seconds) => {
    cursor.advance({ highest: String(5_000_000_000 + seconds), at: NOW + seconds });
    return cursor.from(NOW + seconds);
  });
  expect(bounds).toEqual(['5000000000', '5000000000', '5000000000', '5000000004']);
});

test('a date does not settle while rows may still be given it', () => {
  const cursor = cursorOn('date', '2026-10-25');
  expect(cursor.isSettled({ highest: '2026-10-25', at: NOW + 1 })).toBe(false);
});

test('it settles only after a poll that came a whole overlap after the newest row', () => {
  const highest = String(NOW);
  const cursor = cursorOn('timestamp', highest);
  expect(cursor.isSettled({ highest, at: NOW + 10 })).toBe(false);
  cursor.advance({ highest, at: NOW + 10 });
  expect(cursor.isSettled({ highest, at: NOW + 11 })).toBe(true);
  expect(cursor.isSettled({ highest: String(NOW + 11), at: NOW + 11 })).toBe(false);
});
