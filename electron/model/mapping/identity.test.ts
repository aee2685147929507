import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { utf8 } from '../../../shared/bytes.ts';
import { parseType } from '../../stores/sql/mysql/column-types.ts';
import { Identity } from './identity.ts';
import { canCoincide } from './overlap.ts';
import { Zone } from './zone.ts';

const COLUMNS = {
  id: 'bigint',
  name: 'varchar(40)',
  site: 'varchar(40)',
  day: 'date',
  hour: 'datetime',
  uid: 'binary(16)',
  price: 'float',
};
const columns = Object.entries(COLUMNS).map(([name, declared]) => ({
  name,
  declared,
  type: parseType(declared),
}));
const identityOf = (key, settings = {}, table = { isView: true }) =>
  new Identity({ key, ...settings }, { name: 't', columns, uniqueKeys: [], ...table }, new Zone('UTC'));
const idsOf = (template, key, settings?) => identityOf(template, settings).idsOf({ key: utf8(key) });

test("only a column's own spelling is an id", () => {
  expect(idsOf('p:{id}', 'p:-12')).toEqual([['-12']]);
  for (const key of ['p:12abc', 'p:99999999999999999999', 'p:007', 'p:1:views', 'p:', 'p:+1', 'p:-0', 'p:1\n'])
    expect(idsOf('p:{id}', key)).toEqual([]);
  expect(idsOf('v:{day:yyyyMMdd}', 'v:20260131')).toEqual([['2026-01-31']]);
  expect(idsOf('v:{day:yyyyMMdd}', 'v:20260231')).toEqual([]);
  expect(idsOf('v:{day}', 'v:2026-1-31')).toEqual([]);
  expect(idsOf('v:{hour:yyyy-MM-dd:HH}', 'v:2026-01-31:09')).toEqual([['2026-01-31 09:00:00']]);
  expect(idsOf('u:{uid}', 'u:30313233-3435-3637-3839-61626364656a')).toEqual([['0123456789abcdej']]);
  expect(idsOf('u:{uid}', 'u:30313233-3435-3637-3839-61626364656A')).toEqual([]);
  expect(idsOf('u:{name}', 'u:ann:sessions', { idPattern: '[a-z]+' })).toEqual([]);
  expect(idsOf('{name}', 'keyrow:state')).toEqual([]);
});

test('braces and glob characters in the fixed text are literal', () => {
  expect(identityOf('cart:{{{id}}}').refOf(['7'])).toEqual({ key: 'cart:{7}' });
  expect(identityOf('v[1]*:{id}').glob).toBe('v\\[1\\]\\*:*');
});

test('a row whose id the key cannot spell has no record', () => {
  expect(identityOf('v:{hour:yyyyMMddHH}').refOf(['2026-01-31 09:30:00'])).toBeUndefined();
  expect(identityOf('u:{name}').refOf([null])).toBeUndefined();
});

test('the key of any id leads back to that id', async () => {
  const identity = identityOf('{site}:{name}-{id}');
  const text = fc.string({ unit: fc.constantFrom('a', ':', '-', '1', '서') }).map(utf8);
  const property = fc.property(fc.tuple(text, text, fc.integer().map(String)), (id) => {
    expect(identity.idsOf(identity.refOf(id))).toContainEqual(id);
  });
  await fc.assert(property, { seed: 7 });
});

test('a record is found by its key, its member or its bare id', () => {
  const identity = identityOf('rank:{day:yyyyMMdd}', { member: 'p{id}' });
  for (const text of ['rank:20260131 p7', '20260131,7', '2026-01-31, 7']) {
    expect(identity.refNamed(text)).toEqual({ key: 'rank:20260131', member: 'p7' });
  }
  expect(identity.refNamed('p7')).toBeUndefined();
});

test.each([
  ['p:{sku}', /no column "sku"/],
  ['p:{id', /stray \{/],
  ['p:{id:yyyy}', /"yyyy" is no format for id/],
  ['p:{day:YYYYMMDD}', /not a date format/],
  ['p:{price}', /cannot be part of a key/],
  ['p:{name}', /may be the same in several rows of t. Use \{id\}/],
  ['keyrow:{id}', /own state/],
])('%s is refused with its cause', (key, cause) => {
  expect(() => identityOf(key, {}, { uniqueKeys: [['id']] })).toThrow(cause);
});

test.each([
  ['p:{id}', 'p:{name}', true],
  ['p:{id}', 'p:1{id}', true],
  ['{name}:{id}', 'p:{id}', true],
  ['p:{id}', 'p:{id}:views', false],
  ['u:{name}', 'u:{name}:sessions', false],
  ['p:{id}', 'p:x{id}', false],
])('whether %s and %s can name one key is %s', (a, b, expected) => {
  expect(canCoincide(identityOf(a).key, identityOf(b).key)).toBe(expected);
});

test.each([
  ['[\\w:]+', 'u:cart:{id}', true],
  ['.+', 'u:cart:{id}', true],
  ['(?:[a-z]{2,9}|\\.)+', 'u:{id}', false],
  ['[a-z]+|7', 'u:{id}', true],
])('with idPattern %s, whether u:{name} and %s can name one key is %s', (idPattern, other, expected) => {
  expect(canCoincide(identityOf('u:{name}', { idPattern }).key, identityOf(other).key)).toBe(expected);
});
