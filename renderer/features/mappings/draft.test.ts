import { expect, test } from 'vitest';
import { readDraft, toDraft, usualTemplate } from './draft.ts';

const products = { table: 'products', key: 'product:{id}' };

test('settings that are not edited come back as they were, the engine and an empty nullAs too', () => {
  const settings = {
    ...products,
    layout: 'json',
    fields: { 'price.amount': 'price' },
    ignore: ['note'],
    truth: 'sql',
    coverage: 'partial',
    where: 'active = 1',
    timezone: 'Asia/Seoul',
    nullAs: '',
    encoding: { value: 'gzip+java' },
    ttl: '1h',
    sync: { feed: 'poll', column: 'updated_at' },
  };
  expect(readDraft(toDraft(settings))).toEqual({ settings, problems: {} });
});

test('blank inputs, and those that the layout hides, are left out of the file', () => {
  const draft = { ...products, member: '{id}', value: 'price', where: '', ignore: [], encoding: { key: '' } };
  expect(readDraft({ ...draft, fields: [['', '']] }).settings).toStrictEqual(products);
});

test('a wrong setting is named and nothing can be saved', () => {
  const twice = [
    ['price', 'price'],
    ['price', 'cost'],
  ];
  expect(readDraft({ ...products, fields: twice })).toEqual({ problems: { fields: 'price is listed twice' } });
  expect(readDraft({ ...products, layout: 'string', fields: [] })).toEqual({ problems: { value: 'Fill this in' } });
  expect(readDraft({ ...products, ttl: '60', fields: [] }).problems.ttl).toMatch(/duration with its unit/);
});

test.each([
  ['products', ['id'], 'product:{id}'],
  ['categories', ['id'], 'category:{id}'],
  ['addresses', ['user_id', 'kind'], 'address:{user_id}:{kind}'],
  ['status', ['code'], 'status:{code}'],
])('%s starts from its usual template', (name, key, template) => {
  expect(usualTemplate({ name, uniqueKeys: [key], columns: [] })).toBe(template);
});
