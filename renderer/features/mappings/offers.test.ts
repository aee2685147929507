import { expect, test } from 'vitest';
import { linksAmong, offersFor } from './offers.ts';

const table = (name, columns, key = ['id']) => ({
  name,
  columns: columns.split(' ').map((column) => ({ name: column })),
  uniqueKeys: [key],
});

const tables = [
  table('orders', 'id buyer customer_id'),
  table('users', 'id'),
  table('shop_customers', 'id'),
  table('order_lines', 'id order_id sku quantity price'),
  table('order_tags', 'orderId tagId', ['orderId', 'tagId']),
  table('tags', 'id'),
  table('receipts', 'order_id', ['order_id']),
];

test('a table is offered its declared keys, and the parents, children and links that names suggest', () => {
  const links = linksAmong(tables, [{ table: 'orders', columns: ['buyer'], parent: 'users', parentColumns: ['id'] }]);
  const offers = offersFor('orders', tables, links);
  expect(offers.filter(({ declared }) => declared).map(({ name }) => name)).toEqual(['user']);
  expect(offers.map(({ name, settings }) => [name, settings])).toEqual([
    ['user', { table: 'users', join: { buyer: 'id' } }],
    ['customer', { table: 'shop_customers', join: { customer_id: 'id' } }],
    ['lines', { table: 'order_lines', join: { id: 'order_id' }, many: true }],
    ['tags', { table: 'order_tags', join: { id: 'orderId' }, many: true }],
    [
      'tags',
      { table: 'tags', through: { table: 'order_tags', join: { id: 'orderId' } }, join: { tagId: 'id' }, many: true },
    ],
    ['receipt', { table: 'receipts', join: { id: 'order_id' } }],
  ]);
});
