import * as fc from 'fast-check';
import { DateTime } from 'luxon';
import { expect, test } from 'vitest';
import { utf8 } from '../../../../shared/bytes.ts';
import { parseType } from '../../../stores/sql/mysql/column-types.ts';
import { bareValue } from '../held.ts';
import { Zone } from '../zone.ts';
import { columnType } from './index.ts';
import { parseTimeText } from './moment.ts';

const padded = (most: number, width = 2) => fc.nat(most).map((number) => String(number).padStart(width, '0'));

test('ISO text is the instant that Luxon reads, and a day that does not exist is none', async () => {
  const parts = fc.tuple(padded(9999, 4), padded(13), padded(32), padded(23), padded(61), padded(61), padded(999, 3));
  const property = fc.property(
    parts,
    fc.constantFrom('Z', '+09:00', '-0330', '+05'),
    ([y, m, d, h, min, s, ms], zone) => {
      const text = `${y}-${m}-${d}T${h}:${min}:${s}.${ms}${zone}`;
      const expected = DateTime.fromISO(text);
      expect(parseTimeText(text)?.nanos).toBe(expected.isValid ? BigInt(expected.toMillis()) * 1_000_000n : undefined);
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 2000 });
});

test.each(['datetime', 'datetime(3)', 'datetime(6)'])(
  'the shortcut for a %s agrees with reading the time',
  async (declared) => {
    const type = columnType({ name: 'at', declared, type: parseType(declared) }, new Zone('Asia/Seoul'));
    const fraction = { 'datetime(3)': '.120', 'datetime(6)': '.120000' }[declared] ?? '';
    const wall = fc
      .tuple(
        fc.constantFrom('2024-02', '2026-02', '2026-00'),
        fc.constantFrom('00', '28', '29'),
        fc.constantFrom('08', '09'),
      )
      .map(([month, day, hour]) => `${month}-${day} ${hour}:00:00${fraction}`);
    const property = fc.property(wall, wall, (text, cell) => {
      const isSame = text === cell && parseTimeText(cell) !== undefined;
      const ms = Date.parse(`${text.replace(' ', 'T')}+09:00`);
      const instants = parseTimeText(text) ? [String(ms), new Date(ms).toISOString()] : [];
      for (const value of [text.replace(' ', 'T'), ...instants]) {
        expect(type.match(bareValue(value), cell) !== undefined).toBe(isSame);
      }
    });
    await fc.assert(property, { seed: 9, numRuns: 500 });
  },
);

const PIECES = [
  '2026-01-31',
  '0000-00-00',
  '9999-12-31',
  '0001-01-01',
  '23:59:59',
  '838:59:59',
  '1769850000',
  '999999999',
];
const texts = fc.string({
  unit: fc.constantFrom(...PIECES, '[2026,1,31', '+99:99', '.9999999', ...'T Z+-.,:e09]'),
  maxLength: 5,
});

test.each([
  ['date', '2026-01-31'],
  ['datetime', '2026-01-31 23:59:59'],
  ['datetime(6)', '2026-01-31 23:59:59.000000'],
  ['timestamp', '1769850000'],
  ['time', '23:59:59'],
])('any text is a %s that equals it, or is refused with a reason', async (declared, cell) => {
  const type = columnType({ name: 'at', declared, type: parseType(declared) }, new Zone('Asia/Seoul'));
  const property = fc.property(texts, (text) => {
    const value = bareValue(utf8(text));
    type.match(value, cell);
    let saved: string;
    try {
      saved = type.toCell(value);
    } catch (error) {
      return void expect(error).toMatchObject({ code: 'invalid' });
    }
    expect(type.match(value, saved)).toBeTruthy();
  });
  await fc.assert(property, { seed: 9, numRuns: 3000 });
});
