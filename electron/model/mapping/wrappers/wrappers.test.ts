import { expect, test } from 'vitest';
import { laravel, python, rails } from '../../../testing/serialized.ts';
import { decode } from '../../codecs/decode.ts';
import { parseJson, stringifyJson } from '../../codecs/json.ts';
import { isLazy, isNotFoundMarker, isTypeMarker, unwrapped } from './index.ts';

function everywhere(wrapped) {
  const value = unwrapped(wrapped);
  if (Array.isArray(value)) return value.map(everywhere);
  if (!(value instanceof Map)) return value === undefined ? 'not loaded' : value;
  return new Map([...value].filter(([name]) => !isTypeMarker(name)).map(([name, item]) => [name, everywhere(item)]));
}
const plain = (value) => JSON.parse(stringifyJson(everywhere(value)));
const read = (bytes) => plain(decode(bytes).content.value);

test.each(Object.keys(rails))("Rails %s's models are their columns and loaded associations", (version) => {
  const { model, created, changed, parent, children, unloaded, relation } = rails[version];
  const printed_at = expect.stringMatching(/^2026-01-31.09:00:00/);
  const book = { id: 1, author_id: 1, title: 'Pen', price: 1.5, state: 1, printed_at };
  const author = { id: 1, name: '한강' };
  expect([model, created, relation, unloaded].map(read)).toEqual([book, book, [book], author]);
  expect(read(changed)).toEqual({ ...book, title: 'Ink', state: 0 });
  expect(read(parent)).toEqual({ ...book, author });
  expect(read(children)).toEqual({ ...author, books: [{ ...book, author: 'not loaded' }] });
});

const ANN = { id: 1, name: 'Ann' };
const BOOK = { id: 1, author_id: 1, state: 1, cover: 'a.png' };

test.each([
  ['created', { ...BOOK, note: 'a.png', author: ANN }],
  ['parent', { ...BOOK, author: ANN }],
  ['children', { ...ANN, books: [{ ...BOOK, author: 'not loaded' }] }],
  ['queryset', [ANN]],
  ['values', [{ name: 'Ann' }]],
  ['sqlalchemy', { id: 1, players: [{ id: 1, team_id: 1 }] }],
  ['expired', 'not loaded'],
  ['pydantic', { price: 1.5 }],
])('Python: %s', (name, expected) => expect(read(python[name])).toEqual(expected));

test("Eloquent: a model keeps the application's own properties, and a page its total", () => {
  const model = { ...ANN, books: [{ id: 7, author_id: 1 }], note: 'own' };
  expect([laravel.model, laravel.igbinaryModel].map(read)).toEqual([model, model]);
  expect(read(laravel.filtered)).toEqual([{ id: 2, name: 'Bo', note: 'own' }]);
  expect(read(laravel.page)).toEqual({
    items: [{ ...ANN, note: 'own' }],
    perPage: 1,
    currentPage: 1,
    total: 2,
    lastPage: 2,
  });
});

const BAG = '"@class":"org.hibernate.collection.spi.PersistentBag"';
const MS = 1769850000000;
const typeOrm = (query, row) =>
  JSON.stringify({ identifier: 'a', query, time: MS, duration: 1, result: JSON.stringify([row]) });

test.each([
  ['["java.util.ArrayList",[["java.math.BigDecimal",1.5]]]', [1.5]],
  [`{${BAG},"initialized":true,"bag":[1],"storedSnapshot":[2]}`, [1]],
  [`{${BAG},"initialized":false,"bag":null}`, 'not loaded'],
  ['{"id":1,"hibernateLazyInitializer":{}}', { id: 1 }],
  [`{"value":{"face":"::-)"},"expires":${MS}}`, { face: ':-)' }],
  ['{"value":{"id":1}}', { id: 1 }],
  [`{"value":[1],"metadata":{"createdTime":${MS},"ttl":5}}`, [1]],
  ['{"json":{"id":1},"meta":{"values":{"at":["Date"]}}}', { id: 1 }],
  [typeOrm('SELECT `P`.`id` AS `P_id` FROM `p` `P`', { P_id: 1 }), [{ id: 1 }]],
  [typeOrm('SELECT `P`.`id` AS `P_id`, `C`.`id` AS `C_id`', { P_id: 1, C_id: 2 }), [{ P_id: 1, C_id: 2 }]],
  ['{"type":"Buffer","data":[1,255]}', 'Af8='],
  ['[{"String":"a","Valid":true},{"Int64":0,"Valid":false}]', ['a', null]],
  ['{"ID":0,"Name":"","CreatedAt":"0001-01-01T00:00:00Z","DeletedAt":null}', 'not loaded'],
  [
    '{"$type":"System.Collections.Generic.List`1","$values":[{"$id":"2","n":1},{"$ref":"2"}]}',
    [{ n: 1 }, 'not loaded'],
  ],
  [
    '{"date":"2026-01-31 09:00:00.000000","timezone_type":3,"timezone":"Asia/Seoul"}',
    '2026-01-31T09:00:00.000000+09:00',
  ],
  ['[{"@class":"app\\\\Post","_attributes":{"id":1},"_oldAttributes":{"id":1},"_related":[]},null]', { id: 1 }],
  ['{"@class":"Doctrine\\\\ORM\\\\PersistentCollection","collection":[],"initialized":false}', 'not loaded'],
])('%s', (json, expected) => expect(plain(parseJson(json))).toEqual(expected));

test("Symfony's wrapper for metadata", () =>
  expect(read('O:1:"\xa9":1:{s:6:"\x01\0\x02\x03\x04\x05";a:1:{s:2:"id";i:1;}}')).toEqual({ id: 1 }));

test('a proxy that was not loaded keeps its id', () => {
  const proxy = unwrapped(
    parseJson(
      '{"@class":"org.hibernate.proxy.pojo.bytebuddy.SerializableProxy","entityName":"shop.User","id":8,"identifierGetterMethodName":"getUserNo"}',
    ),
  );
  expect([isLazy(proxy), plain(proxy)]).toEqual([true, { userNo: 8 }]);
});

test.each([
  '{"value":"dark"}',
  '{"value":"token","expires":"2026-01-31"}',
  `{"id":1,"value":{},"expires":${MS}}`,
  '{"Code":"a","Valid":true}',
  '{"String":"a","Valid":true,"ID":1}',
  '{"type":"Buffer","data":[256]}',
  '{"attributes":{},"relations":{},"wasRecentlyCreated":true}',
  '{"@class":"App\\\\Collection","items":[],"title":"Spring"}',
  '{"_state":"new","id":1}',
  '{"duration":5,"result":"[]"}',
  '{"json":{},"meta":{"page":1}}',
  '{"ID":1,"CreatedAt":"0001-01-01T00:00:00Z"}',
  '[{"id":1},null]',
])('%s is left as the very object that it is', (json) => {
  const value = parseJson(json);
  expect(unwrapped(value)).toBe(value);
});

test('a placeholder for a row that was not found', () =>
  expect(['*', 'null', '{}', '0'].map(isNotFoundMarker)).toEqual([true, true, false, false]));
