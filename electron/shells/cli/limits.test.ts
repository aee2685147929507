import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { MAX_BYTES } from '../../model/codecs/codec.ts';
import { addProducts, PRODUCTS } from '../../testing/records.ts';
import { test } from '../../testing/test.ts';

test('a record beyond a limit is unreadable, with the limit as its reason, and the others are compared', async ({
  world,
}) => {
  await addProducts(world, 4, { cached: false });
  const huge = Buffer.alloc(MAX_BYTES + 1, ' ');
  await world.redis.set('product:1', huge);
  await world.redis.set('product:2', gzipSync(huge, { level: 1 }));
  await world.redis.set('product:3', `{"name":${'['.repeat(100_000)}`);
  await world.redis.set('product:4', '{"name":"lamp 4","price":9.9,"stock":5}');
  await world.writeConfig({ products: { ...PRODUCTS, layout: 'json' } });

  const { lines } = await world.keyrow(['diff', '--json', '--settle', '0s']);
  expect(lines.pop()).toMatchObject({ equal: 1, unreadable: 3 });
  expect(Object.fromEntries(lines.map(({ key, reason }) => [key, reason]))).toEqual({
    'product:1': expect.stringMatching(/larger than 64 MB/i),
    'product:2': expect.stringMatching(/expands to more than 64 MB/i),
    'product:3': expect.stringMatching(/more than 200 levels/),
  });
});
