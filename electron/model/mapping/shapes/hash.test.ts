import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { utf8 } from '../../../../shared/bytes.ts';
import { parseType } from '../../../stores/sql/mysql/column-types.ts';
import { Mapping } from '../mapping.ts';

const COLUMNS = { id: 'int', name: 'varchar(9)', unit_price: 'decimal(5,2)', seen_at: 'datetime', on: 'tinyint(1)' };
const columns = Object.entries(COLUMNS).map(([name, declared]) => ({ name, declared, type: parseType(declared) }));
const table = { name: 't', columns, uniqueKeys: [['id']] };

const CELLS = [
  ['a', 'é', '', 'null', '"a"', null],
  ['1.50', null],
  ['2026-02-28 09:00:00', '2026-02-29 09:00:00'],
  ['1', null],
];
const FIELDS = {
  name: ['a', 'é', '', 'null', '"a"', '{"value":"a"}'],
  unitPrice: ['1.5', '1.50', '"1.5"', '15', '', 'null'],
  unit_price: ['1.50', '2'],
  seenAt: ['2026-02-28 09:00:00', '2026-02-28T00:00:00Z', '1772236800000', '1772323200000'],
  on: ['1', 'true', 'false', '1L'],
  other: ['x'],
};

test.for([{}, { nullAs: 'null' }, { encoding: { value: 'json' } }])(
  'the shortcut confirms only hashes that the full comparison finds equal, with %j',
  async (settings) => {
    const mapping = new Mapping('t', { key: '{id}', ...settings }, table, { serverZone: 'Asia/Seoul' });
    const fields = Object.entries(FIELDS).map(([name, values]) =>
      fc.tuple(fc.constant(name), fc.constantFrom(...values)),
    );
    const hash = fc.tuple(...fields).chain((pairs) => fc.shuffledSubarray(pairs, { minLength: 2 }));
    const cells = fc.tuple(...CELLS.map((values) => fc.constantFrom(...values)));
    let confirmed = 0;
    const property = fc.property(hash, fc.array(cells, { minLength: 40, maxLength: 40 }), (pairs, rows) => {
      const stored = pairs.flat().map(utf8);
      for (const row of rows.map((own) => ['1', ...own].map((cell) => cell && utf8(cell)))) {
        const unmapped = mapping.confirmEqual(stored, row);
        if (!unmapped) continue;
        confirmed++;
        const opened = mapping.shape.open(stored);
        expect([mapping.differences(opened, row), mapping.unchecked(opened, row)]).toEqual([[], unmapped]);
      }
    });
    await fc.assert(property, { seed: 7, numRuns: 600 });
    expect(confirmed).toBeGreaterThan(3);
  },
);
