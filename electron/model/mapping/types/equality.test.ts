import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { utf8 } from '../../../../shared/bytes.ts';
import { parseType } from '../../../stores/sql/mysql/column-types.ts';
import { parseJson } from '../../codecs/json.ts';
import { bareBytes, bareValue } from '../held.ts';
import { Zone } from '../zone.ts';
import { columnType } from './index.ts';

const typeOf = (declared, zone = 'Asia/Seoul') =>
  columnType({ name: 'c', declared, type: parseType(declared) }, new Zone(zone));
const bare = (text) => bareValue(utf8(text));
const inDocument = (json) => ({ value: parseJson(json), bare: false });

describe.each([
  [
    'decimal(10,2)',
    '1.50',
    ['1.5', '15e-1', '+01.500'],
    ['1.500000000000000000001', '1,5', ' 1.5', '', '-1.5', '1e999999999'],
  ],
  [
    'bigint unsigned',
    '18446744073709551615',
    ['1.8446744073709551615e19'],
    ['18446744073709551614', '1.8446744073709552e19'],
  ],
  ['int', '0', ['-0', '0.0', '0e5'], ['false', 'null', '0x0', '.']],
  ['tinyint(1)', '1', ['true', 'TRUE', 'True'], ['false', 'yes', '2']],
  ['tinyint unsigned', '1', ['true'], ['false']],
  ['tinyint(1)', '2', ['2'], ['true']],
  ['float', '3.140000104904175', ['3.14', '3.1400001'], ['3.15', '3.1401', 'NaN']],
  ['float', '1234565', ['1234560', '1234565'], ['1234570']],
  ['double', '0.1', ['0.10000000000000001', '1e-1'], ['0.1000000000000001']],
  [
    'datetime(6)',
    '2026-01-31 09:00:00.678900',
    [
      '2026-01-31T00:00:00Z',
      '2026-01-31T00:00:01Z',
      '2026-01-30T19:00:00.679-05:00',
      '2026-01-31T09:00',
      'Sat Jan 31 2026 09:00:00 GMT+0900 (Korean Standard Time)',
      '1769817600678',
      '1769817600678900',
      '1769817600.6789',
      '[2026,1,31,9,0,0,678900000]',
      '2026-01-31T09:00:00.6789+09:00[Asia/Seoul]',
    ],
    ['2026-01-31T09:00:00Z', '2026-01-31 09:00:02', '1769817600677', '[2026,1,31,9,1]', '2026-02-31 09:00:00', '2026'],
  ],
  ['datetime', '1972-03-01 09:00:00', ['68256000000', '68256000'], ['68256000001']],
  ['datetime', '0000-00-00 00:00:00', ['0000-00-00 00:00:00'], ['0', '1970-01-01 00:00:00']],
  ['timestamp', '1769817600', ['2026-01-31 09:00:00', '2026-01-31T00:00:00.000Z'], ['2026-01-31 00:00:00']],
  [
    'date',
    '2026-01-31',
    ['[2026,1,31]', '2026-01-30T15:00:00Z', '2026-01-31T00:00:00.000Z', '1769785200000'],
    ['2026-01-30', '2026-01-31T09:00:01Z'],
  ],
  ['time', '-100:30:00', ['-PT100H30M', '-361800'], ['100:30:00']],
  ['time(3)', '09:30:00.500', ['9:30:00.5', '[9,30,0,500000000]'], ['09:30:00', '09:30:01']],
  ['varchar(9)', 'é', ['é'], ['e', 'É', 'é ', 'e\u0301']],
  ["set('a','b','c')", 'a,c', ['c,a', '["c","a"]'], ['a', 'a,b,c', 'A,C']],
  [
    'json',
    '{"a": 1.50, "b": [1, 2]}',
    ['{"b":[1,2],"a":1.5}'],
    ['{"a":1.5,"b":[2,1]}', '{"a":"1.5","b":[1,2]}', '{"a":1.5,"b":[1,2],"c":null}', '{'],
  ],
  [
    'binary(16)',
    '0123456789abcdef',
    ['30313233-3435-3637-3839-616263646566'],
    ['30313233-3435-3637-3839-616263646567'],
  ],
])('%s holding %s', (declared, cell, equal, different) => {
  const matches = (text) => typeOf(declared).match(bare(text), utf8(cell)) !== undefined;
  test('equals every other spelling of it', () => expect(equal.filter((text) => !matches(text))).toEqual([]));
  test('equals no other value', () => expect(different.filter(matches)).toEqual([]));
});

test('in the hour that occurs twice, a reading equals both of its instants', () => {
  const type = typeOf('datetime', 'America/New_York');
  const matches = (text) => Boolean(type.match(bare(text), '2026-11-01 01:30:00'));
  expect(['2026-11-01T05:30:00Z', '2026-11-01T06:30:00Z', '2026-11-01T07:30:00Z'].map(matches)).toEqual([
    true,
    true,
    false,
  ]);
});

test('inside a document, binary is base64 and JSON may be nested, quoted or carry Jackson types', () => {
  expect(typeOf('blob').match(inDocument('"/wA="'), '\xff\x00')).toBe('base64');
  const spellings = ['{"a":[1]}', '"{\\"a\\":[1]}"', '{"@class":"java.util.HashMap","a":["java.util.ArrayList",[1]]}'];
  for (const json of spellings) expect(typeOf('json').match(inDocument(json), '{"a": [1]}')).toBe('document');
});

test.each([
  ['decimal(5,2)', '1.005', /more than 2 decimals/],
  ['int', '1.5', /whole number/],
  ['int', '12abc', /not a number/],
  ['date', '2026-01-31T10:00:00', /not a day/],
  ['json', '{oops', /not JSON/],
])('%s refuses %s with its reason', (declared, text, reason) => {
  expect(() => typeOf(declared).toCell(bare(text))).toThrow(reason);
});

const instants = fc.date({ min: new Date('1901-01-01'), max: new Date('2200-01-01'), noInvalidDate: true });
// From here on an epoch's length tells its unit, and no zone has an offset in seconds.
const modern = fc.date({ min: new Date('1975-01-01'), max: new Date('2037-01-01'), noInvalidDate: true });
const sqlTime = (date) => date.toISOString().slice(0, 19).replace('T', ' ');
const TIME_SPELLINGS = [
  '"2026-01-31 09:00:00"',
  '"2026-01-31T00:00:00.000Z"',
  '"2026-01-31T09:00:00+09:00"',
  '"2026-01-31T09:00:00.123456-0500"',
  '1769817600',
  '1769817600000',
  '"1769817600000000"',
  '1769817600.000000000',
  '[2026,1,31,9,0]',
  '"Sat Jan 31 2026 09:00:00 GMT+0900 (Korean Standard Time)"',
];
const KINDS = {
  bigint: [fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(String), ['1', '"1"']],
  'decimal(30,4)': [
    fc.bigInt(10_000n, 10n ** 29n).map((units) => String(units).replace(/\d{4}$/, '.$&')),
    ['1.5', '"1.5"'],
  ],
  'tinyint(1)': [fc.constantFrom('0', '1', '2'), ['true', '"True"', '0']],
  double: [fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => String(number + 0)), ['1.5']],
  datetime: [instants.map((date) => sqlTime(date).replace(/ ../, ' 12')), TIME_SPELLINGS],
  timestamp: [
    modern.map((date) => String(Math.floor(date / 86_400_000) * 86_400 + 43_200 + date.getUTCSeconds())),
    TIME_SPELLINGS,
  ],
  date: [
    modern.map((date) => sqlTime(date).slice(0, 10)),
    ['"2026-01-31"', '[2026,1,31]', '1769785200000', '"2026-01-31T00:00:00.000Z"'],
  ],
  time: [modern.map((date) => sqlTime(date).slice(11)), ['"09:30:00"', '"PT9H30M"', '[9,30]', '34200']],
  'varchar(50)': [fc.string({ unit: 'binary' }).map(utf8), ['"x"', '12', 'true']],
  blob: [fc.uint8Array().map((bytes) => Buffer.from(bytes).toString('latin1')), ['"AA=="']],
  json: [fc.array(fc.integer()).map((list) => JSON.stringify({ list })), ['{"a":1}', '"{\\"a\\":1}"']],
};

describe.each(Object.entries(KINDS))('%s', (declared, [cells, examples]) => {
  test('what is written for a cell equals it, and equals no other cell', async () => {
    const zones = fc.constantFrom('UTC', 'Asia/Seoul', 'America/New_York', 'Asia/Kathmandu');
    const property = fc.property(
      cells,
      cells,
      fc.constantFrom(...examples),
      zones,
      fc.boolean(),
      (cell, other, json, zone, isBare) => {
        const type = typeOf(declared, zone);
        const example = isBare ? bareValue(bareBytes(parseJson(json))).value : parseJson(json);
        const value = type.spell(cell, { examples: [example], bare: isBare });
        const held = isBare ? bareValue(bareBytes(value)) : { value, bare: false };
        expect(type.match(held, cell)).toBeDefined();
        if (other !== cell) expect(type.match(held, other)).toBeUndefined();
      },
    );
    await fc.assert(property, { seed: 20, numRuns: 300 });
  });
});

test.for([
  ['tinyint(1)', ['0', '1', '7']],
  ['decimal(10,2)', ['1.50', '-0.07']],
  ['varchar(9)', ['', 'true', '[1]', '새']],
  ['date', ['2026-03-29', '0987-01-01', '0000-00-00']],
  ['datetime', ['2026-03-29 02:30:00', '2026-01-01 00:00:00', '0000-00-00 00:00:00']],
  ['datetime(3)', ['2026-10-25 02:30:00.500', '2026-01-01 00:00:00.000']],
  ['timestamp', ['1767225600']],
])('%s keeps its cells only where spelling them would change nothing', ([declared, cells]) => {
  const type = typeOf(declared, 'Europe/Berlin');
  const spellings = ['1', 'True', '1.5', 'x', '1767225600000', '2026-01-02', '2026-02-31', '2026-01-02T03:04:05Z'];
  const times = ['2026-01-02 03:04:05', '2026-01-02 03:04:05.678', '0000-00-00 00:00:00', '2026-01-02 00:00:00'];
  const values = [...spellings, ...times];
  const kept = [[], ...values.flatMap((first) => values.map((second) => [first, second]))].filter(type.keepsCells);
  expect(kept.length > 0).toBe(declared !== 'timestamp');
  for (const examples of kept) {
    expect(cells.map((cell) => bareBytes(type.spell(utf8(cell), { examples, bare: true })))).toEqual(cells.map(utf8));
  }
});

test.each([
  '2026-01-31 09:00:00 +0900 KST',
  '2026-01-31 00:00:00 +0000 UTC',
  'Sat Jan 31 09:00:00 KST 2026',
  'Fri Jan 30 19:00:00 EST 2026',
  'Sat Jan 31 09:00:00 CST 2026',
  'Sat Jan 31 09:00:00 2026',
  'Sat, 31 Jan 2026 00:00:00 GMT',
  'Sat Jan 31 2026 09:00:00 GMT+0900',
  'Jan 31, 2026 9:00:00 AM',
  'Jan 31, 2026, 9:00:00\u202fAM',
  '1/31/2026 9:00:00 AM',
  '2026/01/31 09:00:00',
  '2026/1/31 9:00:00',
  '/Date(1769817600000)/',
])('the default text %s is read, and written alike', (text) => {
  const type = typeOf('datetime');
  const spelled = (cell) => type.spell(cell, { examples: [text], bare: true });
  expect(type.toCell(bare(text))).toBe('2026-01-31 09:00:00');
  expect(type.match(bare(text), '2026-01-31 21:00:00')).toBeUndefined();
  expect(spelled('2026-01-31 09:00:00')).toBe(text);
  for (const cell of ['2026-07-04 00:05:09', '2026-12-01 12:30:00'])
    expect(type.toCell(bare(spelled(cell)))).toBe(cell);
});

test("Go's text keeps its fraction, and loses its monotonic reading", () =>
  expect(typeOf('datetime(3)').toCell(bare('2026-01-31 09:00:00.25 +0900 KST m=+0.000012'))).toBe(
    '2026-01-31 09:00:00.250',
  ));

test('a BIT is also its bytes', () => {
  const type = typeOf('bit(9)');
  expect([type.toCell(bare('\x01\x02')), type.toCell(bare('12'))]).toEqual(['258', '12']);
  expect(type.spell('3', { examples: [Uint8Array.of(1, 2)], bare: false })).toEqual(Uint8Array.of(0, 3));
});

test('a JSON column keeps an @type that names no class', () =>
  expect(typeOf('json').toCell(inDocument('[{"@type":"Person"},{"@type":"shop.Tag"}]'))).toBe(
    '[{"@type":"Person"},{}]',
  ));
