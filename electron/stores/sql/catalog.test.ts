import { expect } from 'vitest';
import { applied, compare, reconciling, rowsOf } from '../../testing/records.ts';
import { postgresTest, test } from '../../testing/test.ts';

for (const [product, each] of Object.entries({ MySQL: test, PostgreSQL: postgresTest })) {
  each(
    `on ${product}, a table of another schema is compared and written, and its namesake is not`,
    async ({ world, open }) => {
      const table = `${world.database}_sales.orders`;
      await world.query(`CREATE SCHEMA ${world.database}_sales; CREATE TABLE ${table} (id INT PRIMARY KEY, total INT);
      CREATE TABLE orders (id INT PRIMARY KEY, total INT); INSERT INTO ${table} VALUES (1, 5); INSERT INTO orders VALUES (1, 7)`);
      await world.redis.hset('order:1', 'total', 7);
      const workspace = await open({ orders: { table, key: 'order:{id}', truth: 'redis' } });
      expect((await compare(workspace)).drift).toEqual({ 'order:1': 'different total' });
      await world.redis.hset('order:1', 'total', 8);
      await applied(reconciling(workspace));
      expect(await rowsOf(world, `SELECT total FROM ${table} UNION ALL SELECT total FROM orders`)).toEqual(['8', '7']);
      const twice = {
        table: `${world.dialect === 'mysql' ? world.database : 'public'}.orders`,
        key: 'o:{id}',
        truth: 'redis',
      };
      const both = await open({ twice, orders: { ...twice, table: 'orders', key: 'order:{id}' } });
      await expect(reconciling(both)).rejects.toThrow(/both write/);
      await expect(compare(await open({ gone: { table: `${table}s`, key: 'o:{id}' } }))).rejects.toThrow(/no table/);
    },
  );
}
