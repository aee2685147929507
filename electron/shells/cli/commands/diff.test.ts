import { readdir } from 'node:fs/promises';
import { expect } from 'vitest';
import { addOrders, cacheOrders } from '../../../testing/orders.ts';
import { addProducts } from '../../../testing/records.ts';
import { postgresTest, test } from '../../../testing/test.ts';

const diff = (world, ...args) =>
  world.keyrow(['diff', '--redis', world.redisUrl, '--sql', world.sqlUrl, '--settle', '0s', ...args]);

for (const [database, on] of Object.entries({ MySQL: test, PostgreSQL: postgresTest })) {
  on(`two URLs give the drift and the mappings that were guessed, on ${database}`, async ({ world }) => {
    await addProducts(world, 20);
    await addOrders(world, 30);
    await cacheOrders(world);
    await world.query('UPDATE order_lines SET quantity = 9 WHERE id = 72');
    await world.redis.set('session:1', 'x');
    const files = await readdir(world.folder);

    expect(await diff(world, '--json')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/orders: order:\{id\} against orders.*keyrow suggest --redis URL/s),
      lines: [
        { type: 'finding', mapping: 'orders', key: 'order:7', fields: [{ field: 'lines[id=72].quantity' }] },
        { type: 'summary', mapping: 'orders', equal: 29, different: 1 },
        { type: 'summary', mapping: 'products', equal: 20 },
      ],
    });
    await cacheOrders(world);
    expect(await diff(world)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Guessed 2 mappings.*orders: 30 equal.*these keys: session:\* \(1\)/s),
    });
    expect(await readdir(world.folder)).toEqual(files);
  });
}

test('a diff of URLs fails where nothing could be guessed, or its options clash', async ({ world }) => {
  const refusal = (text) => ({ status: 2, stderr: expect.stringContaining(text) });
  await world.redis.set('session:1', 'x');
  expect(await diff(world)).toMatchObject(refusal('session:* (1)'));
  expect(await diff(world, '--config', 'keyrow.yaml')).toMatchObject(refusal('either --redis and --sql, or --config'));
  expect(await diff(world, 'redis://:secret@host')).toMatchObject(refusal('No mapping "redis://***@host"'));
  expect(await diff(world, 'redis://:secret#host')).toMatchObject(refusal('No mapping "redis://:***'));
  expect(await world.keyrow(['diff', '--config', 'redis://:secret@host'])).toMatchObject(refusal('redis:/***@host'));
  expect(await world.keyrow(['diff', '--sql', world.sqlUrl])).toMatchObject(refusal('both --redis and --sql'));
});
