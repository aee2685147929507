import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { utf8 } from '../../../../shared/bytes.ts';
import { Mapping } from '../mapping.ts';

const COLUMNS = { id: 'int', name: 'varchar(9)', unit_price: 'decimal(5,2)', seen_at: 'datetime' };
const columns = Object.entries(COLUMNS).map(([name, declared]) => ({
  name,
  declared,
  dataType: /\w+/.exec(declared)[0],
}));
const table = { name: 't', columns, uniqueKeys: [['id']] };

test('the shortcut confirms only documents that the full comparison finds equal', async () => {
  const mapping = new Mapping('t', { key: '{id}', layout: 'json' }, table, { serverZone: 'Asia/Seoul' });
  const names = ['a', '"a"', 'a\\n', 'a\n', '1', 'é', 'null', null];
  const document = fc.record({
    name: fc.constantFrom(...names.map((name) => JSON.stringify(name)), '1', '"\\u00e9"'),
    price: fc.constantFrom('1.5', '1.50', '1.', '15', '1', '"1.5"', 'null', '["java.math.BigDecimal",1.5]'),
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
  await fc.assert(property, { seed: 3, numRuns: 5000 });
  expect(confirmed).toBeGreaterThan(50);
});
