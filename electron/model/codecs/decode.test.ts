import zlib from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { messageOfIssue } from '../../../shared/messages/message.ts';
import { chainSchema, encodingSchema } from '../../../shared/settings/encoding.ts';
import { jackson, java, kryo, php, pickle } from '../../testing/serialized.ts';
import { DecodeError } from './codec.ts';
import { decode, guess } from './decode.ts';
import { wrappedValue } from './jackson.ts';
import { parseJson, stringifyJson } from './json.ts';
import { opaqueReason } from './objects.ts';

const shown = (bytes, encoding) => stringifyJson(decode(bytes, encoding).content.value);
const packed = (pack, bytes) => pack(Buffer.from(bytes, 'latin1')).toString('latin1');
const all = (names, json) => Object.fromEntries(names.split(' ').map((name) => [name, json]));

const JVM_SCALARS = {
  string: '"user:1"',
  empty: '""',
  letter: '"a"',
  unicode: '"한글😀\\u0000"',
  sentence: `"${'word '.repeat(20)}"`,
  int: '-42',
  bigInt: '2147483647',
  long: '1281148133983686752',
  minLong: '-9223372036854775808',
  short: '-300',
  byte: '-7',
  double: '9.9',
  float: '3.14',
  boolean: 'true',
  char: '"é"',
  decimal: '-1234.50',
  zero: '0',
  hugeDecimal: '123456789012345678901234567890.5',
  bigInteger: '-18446744073709551616',
};

describe('what real serializers wrote', () => {
  test.each(
    Object.entries({
      ...JVM_SCALARS,
      ...all('date calendar', '"2026-01-31T09:00:00.123Z"'),
      ...all('timestamp instant', '"2026-01-31T09:00:00.123456Z"'),
      sqlDate: '"2026-01-31T00:00:00Z"',
      localDate: '"2026-01-31"',
      localTime: '"09:30:15"',
      localDateTime: '"2026-01-31T09:00:00"',
      offsetDateTime: '"2026-01-31T14:45:00.123456+05:45"',
      zonedDateTime: '"2026-01-31T18:00:00.123456+09:00"',
      duration: '"-25:00:00.500"',
      year: '2026',
      yearMonth: '"2026-01"',
      zone: '"Asia/Seoul"',
      period: '"P1Y2M3D"',
      uuid: '"f81d4fae-7dec-11d0-a765-00a0c91e6bf6"',
      atomic: '5',
      bytes: '"Af8="',
      ints: '[1,2]',
      strings: '["a",null]',
      ...all('arrayList linkedList listOf asList vector hashSet treeSet unmodifiableList', '["a","b"]'),
      enumSet: '["OPEN"]',
      emptyList: '[]',
      singletonList: '["a"]',
      ...all('hashMap linkedHashMap treeMap concurrentMap mapOf hashtable singletonMap', '{"a":1}'),
      numberKeys: '{"2":"b","10":"j"}',
      record: '{"@class":"shop.Fixtures$Point","x":1,"y":2}',
      object:
        '{"@class":"shop.Fixtures$Product","id":1281148133983686752,"active":true,"weight":3.14,"alias":"pen","name":"pen","note":null,"price":22.00,"status":"OPEN"}',
      cycle: '{"@class":"shop.Fixtures$Node","name":"loop","next":"(circular reference)"}',
      nullValue: 'null',
    }),
  )('Java: %s', (name, json) => expect(shown(java[name])).toBe(json));

  test.each(Object.entries(JVM_SCALARS))('Kryo: %s', (name, json) => expect(shown(kryo[name], 'kryo')).toBe(json));

  test.each(
    Object.entries({
      string: '"a\\";b 한글"',
      int: '9223372036854775807',
      float: '9.9',
      huge: '1.0E+25',
      true: 'true',
      null: 'null',
      list: '["a","b"]',
      map: '{"10":"j","2":"b","__proto__":[]}',
      object: '{"@class":"Product","name":"펜","price":9.9,"stock":3}',
      enum: '"Open"',
      shared: '["a",P,P,[P]]'.replaceAll('P', '{"@class":"stdClass","x":1}'),
      utc: '"2026-01-31T09:00:00.123456Z"',
      zoned: '"2026-01-31T09:00:00.000000+09:00"',
      offset: '"2026-01-31T09:00:00.000000-05:00"',
    }),
  )('PHP: %s', (name, json) => expect(shown(php[name], 'php')).toBe(json));

  test.each(
    Object.entries({
      scalars: '[null,true,7,300,-70000,18446744073709551616,-1180591620717411303424,9.9,"한글😀","Af8=",""]',
      dict: '{"10":1,"2":[1,2],"__proto__":[3]}',
      ordered: '{"b":1,"a":2}',
      default: '{"a":[1]}',
      decimal: '22.00',
      naive: '"2026-01-31T09:00:00.123456"',
      utc: '"2026-01-31T09:00:00.123456Z"',
      offset: '"2026-01-31T09:00:00.123456-05:00"',
      zoneinfo: '"2026-01-31T09:00:00.123456+09:00"',
      pytz: '["2026-01-31T09:00:00.123456+09:00","2026-01-31T09:00:00.123456Z"]',
      date: '"2026-01-31"',
      time: '"09:00:00.123456"',
      timedelta: '"25:00:00"',
      uuid: '"f81d4fae-7dec-11d0-a765-00a0c91e6bf6"',
      object: '{"@class":"__main__.Point","x":1,"y":2}',
      slots: '{"@class":"__main__.Slotted","x":1}',
      model: '"id":7,"name":"pen","price":1.50',
      enum: '"open"',
      shared: '[["a"],["a"]]',
      cycle: '["(circular reference)"]',
    }),
  )('pickle, in every protocol: %s', (name, json) => {
    for (const bytes of pickle[name])
      expect(shown(bytes)).toEqual(name === 'model' ? expect.stringContaining(json) : json);
  });

  test('an object that only its own code can read is unreadable, not a guess', () => {
    for (const bytes of [java.custom, java.sqlTime, ...pickle.command]) {
      expect(() => decode(bytes)).toThrow(/Only the application can read a/);
    }
    expect(() => decode(kryo.object, 'kryo')).toThrow('shop.Fixtures$Product');
  });

  test('such an object inside another spoils only itself', () => {
    const { value } = decode('\x80\x02]K\x01acshop\nMoney\nK\x02N\x86Ra.').content;
    expect(value.map(opaqueReason)).toEqual([undefined, 'Only the application can read a shop.Money']);
  });
});

describe("Jackson's wrappers", () => {
  test('are seen through', () => {
    const inner = (text) => stringifyJson(wrappedValue(parseJson(text)));
    expect([jackson.decimal, jackson.date, jackson.arrayList, jackson.nullValue].map(inner)).toEqual([
      '-1234.50',
      '1769850000123',
      '["a","b"]',
      'null',
    ]);
    expect(['["shop.Offer",{"id":1}]', '["shop.Order$Status","OPEN"]'].map(inner)).toEqual(['{"id":1}', '"OPEN"']);
  });

  test.each([
    '["a.b","c"]',
    '["shop.Offer","shop.Order"]',
    '["java.util.List","java.util.Map"]',
    '["report.PDF",3]',
    '{}',
  ])('%s is no wrapper', (text) => expect(wrappedValue(parseJson(text))).toBeUndefined());
});

describe('MessagePack', () => {
  test.each([
    ['\x82\xa210\xcf\xff\xff\xff\xff\xff\xff\xff\xff\x02\xd0\x80', '{"10":18446744073709551615,"2":-128}'],
    ['\x81\xa9__proto__\x93\xc0\xc3\xca\x40\x48\xf5\xc3', '{"__proto__":[null,true,3.14]}'],
    ['\xd7\xff\x1d\x6f\x28\x00\x69\x7d\xc4\x90', '"2026-01-31T09:00:00.123456Z"'],
  ])('keeps digits, order and microseconds', (bytes, json) => expect(shown(bytes, 'msgpack')).toBe(json));
});

describe('detection', () => {
  test.each(['', 'x^2', '(a)', 'a:1:{ not PHP', 'O:', 'i:5;', '{"a":1}', '\xa2k1', '\x03user:\xb1'])(
    'leaves %j alone',
    (bytes) => expect(decode(bytes)).toEqual({ content: { kind: 'bytes', bytes }, encoding: 'text' }),
  );

  test.each([
    ['gzip', zlib.gzipSync],
    ['zlib', zlib.deflateSync],
    ['zstd', zlib.zstdCompressSync],
    ['brotli', zlib.brotliCompressSync],
  ])('takes %s off anything', (name, pack) => {
    const read = name === 'brotli' ? guess : decode;
    expect(read(packed(pack, '{"a":1}'))).toEqual({ content: { kind: 'bytes', bytes: '{"a":1}' }, encoding: name });
    expect(read(packed(pack, java.string)).encoding).toBe(`${name}+java`);
    expect(guess(packed(pack, '\x81\xa1a\x01')).encoding).toBe(`${name}+msgpack`);
    expect(() => decode(packed(pack, java.object).slice(0, -9), name)).toThrow(DecodeError);
  });

  test('a guess tries formats without a header, but not on text', () => {
    const guessed = ['\xa2k1', kryo.string, php.int, '1', 'plain', '\xed\x95\x9c', '\xff\xfe'].map(guess);
    expect(guessed.map((each) => each.encoding)).toEqual(['msgpack', 'kryo', 'php', 'text', 'text', 'text', 'text']);
  });

  test('damaged data behind a header is unreadable, not text', () => {
    for (const bytes of [packed(zlib.deflateSync, java.object), packed(zlib.gzipSync, java.object), java.object]) {
      expect(() => decode(bytes.slice(0, -9))).toThrow(DecodeError);
    }
  });

  test('text turns it off', () => expect(decode(java.string, 'text').content.bytes).toBe(java.string));

  test('a chain allows for what cache libraries store beside it', () => {
    expect(decode(pickle.decimal[2], 'zlib+pickle').encoding).toBe('pickle');
    expect(decode('42', 'zlib+pickle').content).toEqual({ kind: 'bytes', bytes: '42' });
    expect(shown(java.nullValue, 'json')).toBe('null');
    expect(() => decode('plain', 'gzip')).toThrow('Not valid gzip');
    expect(() => decode('plain', 'gzip+java')).toThrow('Not valid Java serialization');
  });
});

test('a mistyped encoding is explained', () => {
  const problem = (schema, input) => messageOfIssue(schema.safeParse(input).error.issues[0]);
  expect(chainSchema.parse(' GZIP + Java')).toBe('gzip+java');
  expect(problem(chainSchema, 'lzo')).toMatch(/"lzo" is not an encoding; use text, json/);
  expect(problem(chainSchema, 'java+gzip')).toMatch(/java must come last/);
  expect(problem(encodingSchema, 'java')).toMatch(/\{ value: gzip\+java \}/);
});
