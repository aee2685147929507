import type { ChainableCommander } from 'ioredis';
import { PRODUCTS } from './products.ts';
import { idsUpTo, pick, plantedIds, type SampleTable, scatter } from './sample-table.ts';

const REMARKS = [
  'Sturdy and well made.',
  '배송이 빨라요.',
  'Smaller than it looks.',
  '선물용으로 좋아요 🎁',
  'Would buy again.',
];

export const reviews: SampleTable<{ id: number; product_id: number; stars: number; body: string }> = {
  rows: () =>
    idsUpTo(3000).map((id) => ({
      id,
      product_id: 1 + scatter(id, PRODUCTS),
      stars: 2 + scatter(id, 4),
      body: pick(id, REMARKS),
    })),
  fillRedis(redis, rows) {
    for (const { id, product_id, stars, body } of rows)
      redis.hset(`review:${id}`, { productId: product_id, stars, body });
    for (const id of plantedIds(13, 170, 4)) redis.hset(`review:${id}`, { stars: 1 });
    fillLooseKeys(redis);
  },
};

/** Keys of the other types, which no table has. */
function fillLooseKeys(redis: ChainableCommander): void {
  for (const id of idsUpTo(200)) {
    const session = JSON.stringify({ customerId: id, locale: pick(id, ['ko-KR', 'en-US', 'pt-PT']) });
    redis.set(`session:${scatter(id, 2 ** 24).toString(16)}`, session, 'EX', 1800 + scatter(id, 7200));
  }
  for (const id of idsUpTo(40)) {
    redis.rpush('queue:emails', JSON.stringify({ template: 'receipt', order: 3960 + id }));
    redis.sadd(`wishlist:${1 + (id % 8)}`, 1 + scatter(id, PRODUCTS));
    redis.xadd('events:search', '*', 'query', pick(id, ['kettle', '찻잔', 'lamp']), 'results', scatter(id, 90));
  }
}
