import { idsUpTo, lately, pick, plantedIds, type SampleTable, scatter } from './sample-table.ts';

export const CUSTOMERS = 10_000;

const NAMES = ['Customer', 'Shopper', '고객', 'Clienta', '손님'];
const CITIES = ['서울', '부산', '제주', 'Lisbon', 'Montréal', 'São Paulo', 'Zürich', 'Austin'];

export const customer = (id: number) => ({
  id,
  name: `${pick(id, NAMES)} ${id}`,
  email: `customer${id}@example.com`,
  tier: pick(id, ['basic', 'basic', 'basic', 'basic', 'silver', 'silver', 'gold']),
  city: pick(id, CITIES),
  newsletter: scatter(id, 2),
  joined_on: new Date(Date.UTC(2021, 0, 1 + scatter(id, 1400))),
  updated_at: lately(id),
});

export type Customer = ReturnType<typeof customer>;

/** As Spring and Jackson write it: a class name, a nested object, and a date as an array. */
export const customerJson = ({ joined_on: joined, ...row }: Customer): string =>
  JSON.stringify({
    '@class': 'com.example.shop.Customer',
    id: row.id,
    name: row.name,
    email: row.email,
    tier: row.tier,
    address: { city: row.city },
    newsletter: row.newsletter === 1,
    joinedOn: [joined.getUTCFullYear(), joined.getUTCMonth() + 1, joined.getUTCDate()],
    updatedAt: row.updated_at,
  });

export const customers: SampleTable<Customer> = {
  mapping: {
    name: 'customers',
    settings: {
      key: 'customer:{id}',
      layout: 'json',
      fields: {
        id: 'id',
        name: 'name',
        email: 'email',
        tier: 'tier',
        'address.city': 'city',
        newsletter: 'newsletter',
        joinedOn: 'joined_on',
        updatedAt: 'updated_at',
      },
      truth: 'sql',
      coverage: 'full',
      sync: { feed: 'poll', column: 'updated_at' },
    },
  },
  rows: () => idsUpTo(CUSTOMERS).map(customer),
  fillRedis(redis, rows) {
    for (const row of rows) redis.set(`customer:${row.id}`, customerJson(row));

    const spoil = (ids: number[], json: (row: Customer) => string) => {
      for (const row of rows.filter(({ id }) => ids.includes(id))) redis.set(`customer:${row.id}`, json(row));
    };
    spoil(plantedIds(11, 100, 6), (row) => customerJson({ ...row, tier: row.tier === 'basic' ? 'silver' : 'basic' }));
    // UTF-8 that was read as Latin-1.
    const korean = rows.filter(({ id, city }) => id % 10 === 5 && city === '서울').slice(0, 3);
    spoil(
      korean.map(({ id }) => id),
      (row) => customerJson({ ...row, city: Buffer.from(row.city).toString('latin1') }),
    );
    spoil([404], (row) => customerJson(row).slice(0, 80));
    redis.del(plantedIds(42, 100, 9).map((id) => `customer:${id}`));
  },
};
