import { hash } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { showBytes, utf8 } from '../../../../shared/bytes.ts';
import { KeyGroups } from './key-groups.ts';

const hex = (n, length = 32) => hash('sha256', String(n)).slice(0, length);
const uuid = (n) => hex(n).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
const word = (n) => hex(n, 9).replace(/./g, (digit) => 'ghijklmnopqrstuv'[Number.parseInt(digit, 16)]);
const token = (n) => hash('sha256', String(n), 'base64').replace(/\W/g, '').slice(0, 40);
const java = (name) => `\xac\xed\0\x05t\0${String.fromCharCode(name.length)}${name}`;

function grouped(keys) {
  const groups = new KeyGroups();
  for (const key of keys) groups.add(key);
  return groups.list();
}
const many = (count, spell) => Array.from({ length: count }, (_, at) => spell(at + 1));
const sizes = (keys) => Object.fromEntries(grouped(keys).map(({ pattern, keys }) => [pattern, keys]));

const FAMILIES = [
  ['product:*', (n) => `product:${n}`],
  [':1:post_detail_*', (n) => `:1:post_detail_${n}`],
  ['v2:order:*:lines', (n) => `v2:order:${n}:lines`],
  ['productsByCategory::*', (n) => `productsByCategory::${n}`],
  ['recentOrdersOfCustomer*', (n) => `recentOrdersOfCustomer${n}`],
  ['app_cache:rooms.*.schedule', (n) => `app_cache:rooms.${n}.schedule`],
  ['app_cache:*', (n) => `app_cache:${token(n)}`],
  ['tagged:*:item:*', (n) => `tagged:${hex(0, 40)}:item:${n}`],
  ['spring:session:sessions:*', (n) => `spring:session:sessions:${uuid(n)}`],
  ['sess:*', (n) => `sess:${hash('sha256', String(n), 'base64url').slice(0, 32)}`],
  ['q:*', (n) => `q:${hex(n)}`],
  ['user:email:*', (n) => `user:email:${word(n)}.x_${n}@mail.example.org`],
  ['rate:*', (n) => `rate:192.0.${n % 7}.${n}`],
  ['views/products/*/*', (n) => `views/products/${n}-20260131090000/${hex(n)}`],
  ['profile:*:cart', (n) => `profile:${word(n)}:cart`],
  ['follow:*', (n) => `follow:${word(n)}:${word(-n)}`],
  ['member_*', (n) => `member_${word(n)}`],
  ['{tenant*}:quota', (n) => `{tenant${n}}:quota`],
  ['*account:*', (n) => java(`account:${n}`)],
  ['blob:*', (n) => `blob:\xff${hash('md5', String(n), 'latin1')}`],
  ['상품:*', (n) => utf8(`상품:${n}`)],
];

test.each(FAMILIES)('keys like %s are one family', (pattern, spell) => {
  expect(sizes(many(300, spell))).toEqual({ [pattern]: 300 });
});

test('families stay apart in one Redis, also beyond the groups that are tracked', () => {
  const keys = many(2500, (n) => FAMILIES.map(([, spell]) => spell(n))).flat();
  const singles = ['blocked_ips', 'config', 'product:count', 'page:about'];
  expect(sizes([...keys, ...singles])).toEqual({
    ...Object.fromEntries(FAMILIES.map(([pattern]) => [pattern, 2500])),
    ...Object.fromEntries(singles.map((key) => [key, 1])),
  });
});

test('a token or an address is never spelled out, even in a family of one', () => {
  const keys = ['sess:Zk3x-Qwerty_plmOKn8uHb-asdFgh', `reset:${hex(1)}:tries:1`, 'cart:ann@example.org:line:1'];
  expect(sizes(keys)).toEqual({ 'sess:*': 1, 'reset:*:tries:*': 1, 'cart:*:line:*': 1 });
});

test('names with nothing in common make a bounded list, and leave a real family whole', () => {
  const noise = many(9000, (n) => `${word(n)}:${word(-n)}:${n % 2 ? word(n + 0.5) : n}`);
  const found = sizes([...noise, ...many(500, (n) => `product:${n}`)]);
  expect(Object.keys(found).length).toBeLessThanOrEqual(200);
  expect(found['product:*']).toBe(500);
});

test('every key is counted once, and matches the pattern of a family', () => {
  const unit = fc.constantFrom(...'ab17:./_-*@{\\ \n\xff', 'user', '::', hex(1), uuid(1));
  const matches = (glob, text) => new RegExp(`^${glob.split('*').map(RegExp.escape).join('.*')}$`, 's').test(text);
  fc.assert(
    fc.property(fc.uniqueArray(fc.string({ unit, maxLength: 6 }), { maxLength: 400, size: 'max' }), (keys) => {
      const groups = grouped(keys);
      expect(groups.reduce((sum, group) => sum + group.keys, 0)).toBe(keys.length);
      expect(groups.filter(({ pattern, example }) => !matches(pattern, showBytes(example)))).toEqual([]);
      expect(keys.filter((key) => !groups.some(({ pattern }) => matches(pattern, showBytes(key))))).toEqual([]);
    }),
    { seed: 1, numRuns: 40 },
  );
});
