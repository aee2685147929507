import { expect, test } from 'vitest';
import { ORDERS } from '../../../electron/testing/orders.ts';
import { readDraft, toDraft, usualTemplate, withLayout, withRows } from './draft.ts';
import { codeTags, readCodes } from './rows-draft.ts';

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

const { lines, tags } = ORDERS.related;

test.for([
  ORDERS,
  { ...ORDERS, at: 'data', values: { tier: ['A', null, 3], state: { A: true } } },
  { ...ORDERS, related: { lines: { ...lines, fields: {}, ignore: [], where: 'a', orderBy: 'id DESC', limit: 3 } } },
  {
    ...ORDERS,
    related: { n: { ...tags, through: { ...tags.through, where: 'b' } }, m: { ...lines, many: false, count: true } },
  },
  { ...products, layout: 'json', rows: 'list', value: 'id', orderBy: 'id', limit: 5 },
  { ...products, layout: 'string', rows: 'count', ignore: ['at'] },
  { ...products, layout: 'set', related: { '.': tags } },
  { query: 'SELECT 1 AS id', key: 'k:{*}', layout: 'set', rows: 'any' },
])('a record beyond one row comes back as it was: %#', (settings) => {
  expect(readDraft(toDraft(settings))).toEqual({ settings, problems: {} });
});

test('a relation that is half typed or named twice is never saved', () => {
  const draft = toDraft(ORDERS);
  const [customer] = draft.related;
  expect(readDraft({ ...draft, related: [customer, customer] })).toEqual({
    problems: { related: 'customer is listed twice' },
  });
  expect(readDraft({ ...draft, related: [{ ...customer, join: [['id', '']] }] })).toEqual({
    problems: { 'related.customer.join': 'Fill in every entry, or remove it' },
  });
});

test("a key that holds a relation's list stays one when its layout is changed", () => {
  const draft = toDraft({ ...products, layout: 'set', related: { '.': tags } });
  expect(withLayout(draft, 'list')).toEqual({ layout: 'list' });
  expect(withRows(draft, undefined)).toEqual({ rows: undefined });
});

test('codes keep their numbers when they are typed over', () => {
  expect(readCodes(codeTags(['A', 'B']))).toEqual(['A', 'B']);
  expect(readCodes(codeTags([null, 'B', 'a=b']))).toEqual({ 1: 'B', 2: 'a=b' });
});

test('blank inputs, and those that the layout hides, are left out of the file', () => {
  const draft = { ...products, member: '{id}', value: 'price', where: '', encoding: { key: '' } };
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
