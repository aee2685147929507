import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { utf8 } from '../../../../shared/bytes.ts';
import { parseType } from '../../../stores/sql/mysql/column-types.ts';
import { Mapping } from '../mapping.ts';
import { RelatedComparison } from '../related-comparison.ts';

const COLUMNS = { id: 'int', name: 'varchar(9)', unit_price: 'decimal(5,2)', seen_at: 'datetime' };
const columns = Object.entries(COLUMNS).map(([name, declared]) => ({
  name,
  declared,
  type: parseType(declared),
}));
const table = { name: 't', columns, uniqueKeys: [['id']] };

test('the shortcut confirms only documents that the full comparison finds equal', async () => {
  const mapping = new Mapping('t', { key: '{id}', layout: 'json' }, table, { serverZone: 'Asia/Seoul' });
  const names = ['a', '"a"', 'a\\n', 'a\n', '1', 'é', 'null', null];
  const document = fc.record({
    name: fc.constantFrom(...names.map((name) => JSON.stringify(name)), '1', '"\\u00e9"', '"\ud800"', 'true'),
    price: fc.constantFrom(
      '1.5',
      '1.50',
      '1.',
      '15',
      '1',
      '10',
      '"1.5"',
      '"1.50"',
      '""',
      '"null"',
      '[1,5]',
      'null',
      '["java.math.BigDecimal",1.5]',
    ),
    time: fc.constantFrom('1769817600000', '1769817601000', '"2026-01-31T00:00:00Z"', '[2026,1,31,9,0]', '[2026,1,31]'),
  });
  const row = fc.tuple(
    fc.constantFrom(...names),
    fc.constantFrom('1.50', '10.00', null),
    fc.constant('2026-01-31 09:00:00'),
  );
  let confirmed = 0;
  const property = fc.property(document, row, ({ name, price, time }, cells) => {
    const stored = utf8(`{"@class":"a.B","name":${name},"other":{"name":"x"},"unitPrice":${price},"seenAt":${time}}`);
    const whole = ['1', ...cells].map((cell) => cell && utf8(cell));
    if (!mapping.shape.confirmEqual(stored, whole)) return;
    confirmed++;
    expect(mapping.differences(mapping.shape.open(stored), whole)).toEqual([]);
  });
  await fc.assert(property, { seed: 3, numRuns: 20_000 });
  expect(confirmed).toBeGreaterThan(50);
});

test('the shortcut confirms only lists that the full comparison finds equal, and names the same unmapped fields', async () => {
  const settings = { key: '{id}', layout: 'json', ignore: ['unit_price', 'seen_at'] };
  const items = { table: 't', join: { id: 'id' }, many: true, fields: { name: 'name' }, orderBy: 'name', limit: 2 };
  const mapping = new Mapping('t', { ...settings, related: { items } }, table, { serverZone: 'UTC' });
  const name = fc.constantFrom('a', 'b', null);
  const item = fc.oneof(
    fc.record({ name }),
    fc.record({ name, more: name }),
    fc.constant({ name: { String: 'a', Valid: false } }),
  );
  let confirmed = 0;
  const property = fc.property(
    fc.option(fc.array(item, { maxLength: 3 })),
    fc.array(name, { maxLength: 3 }),
    (cached, names) => {
      const stored = utf8(JSON.stringify({ name: 'x', items: cached }));
      const related = [names.map((each, at) => Object.assign([String(at), each], { rank: at + 1 }))];
      const row = Object.assign(['1', 'x'], { related });
      const unmapped = mapping.confirmEqual(stored, row);
      if (!unmapped) return;
      confirmed++;
      const full = new RelatedComparison(mapping);
      full.compareRelations(mapping.bindings, mapping.shape.open(stored), row);
      expect([full.differences, [...full.notCompared]]).toEqual([[], unmapped]);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 5000 });
  expect(confirmed).toBeGreaterThan(50);
});
