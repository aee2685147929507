import { expect, test } from 'vitest';
import { parseWorkspaceFile } from './file.ts';
import { withSettings } from './file-edit.ts';

const HEAD = `version: 1
redis: redis://127.0.0.1:6379/0
sql: mysql://app@127.0.0.1/shop
mappings:
  orders:
    table: orders
    key: "order:{id}"
    layout: json
`;

test('nested settings are written tidily, and keep their comments', () => {
  const file = parseWorkspaceFile(
    'keyrow.yaml',
    `${HEAD}    ignore:
      - note # free text
    values:
      state: { A: OPEN, C: SHUT }
    related:
      # Loaded eagerly.
      buyer: { table: customers, join: { customer_id: id } }
`,
  );
  const { orders } = file.settings.mappings;
  const country = { table: 'countries', join: { country_code: 'code' }, values: { zone: ['EU', 'US'] } };
  const changed = {
    ...orders,
    ignore: ['note', 'etag'],
    values: { state: { A: 'NEW' } },
    related: { customer: { ...orders.related.buyer, related: { country } } },
  };
  expect(withSettings(file, { ...file.settings, mappings: { orders: changed } }).text).toBe(`${HEAD}    ignore:
      - note # free text
      - etag
    values:
      state: { A: NEW }
    related:
      # Loaded eagerly.
      customer:
        table: customers
        join: { customer_id: id }
        related:
          country:
            table: countries
            join: { country_code: code }
            values:
              zone: [ EU, US ]
`);
});
