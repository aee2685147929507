import { describe, expect, test } from 'vitest';
import { dialects, go, igbinary, laravel, php, python, rails } from '../../testing/serialized.ts';
import { decode, guess } from './decode.ts';
import { encode } from './encode.ts';
import { parseJson, stringifyJson } from './json.ts';

const textOf = ({ content }) => (content.kind === 'bytes' ? content.bytes : stringifyJson(content.value));
const shown = (bytes, encoding?) => textOf(decode(bytes, encoding));
const words = (count) => 'word '.repeat(count);
const body = (count) => `{"body":"${words(count)}"}`;

describe('Ruby', () => {
  test.each(Object.keys(rails))("Rails %s's entries are detected, compressed or not", (version) => {
    const { count, text, nothing, long, row } = rails[version];
    expect(long.length).toBeLessThan(400);
    expect([count, text, nothing, long, row].map((bytes) => shown(bytes))).toEqual([
      '3',
      '"한글"',
      'null',
      `"${words(400)}"`,
      '{"id":1,"name":"pen"}',
    ]);
  });

  const TIME = '"2026-01-31T09:00:00.123456Z"';
  test.each(
    Object.entries({
      scalars:
        '[true,false,0,122,123,-124,70000,-70000,1099511627776,-1180591620717411303424,9.9,1e+25,"name","name","Af8="]',
      shared: `[["a"],1.5,${TIME},"2026-01-31",2,["a"]]`,
      decimals: '[22.5,-0.001,1200,0]',
      times: `[${TIME},${TIME},${TIME},"1970-01-01T00:00:01.000000005Z","2026-01-31T00:00:00Z"]`,
      oldDate: '"1000-01-01"',
      containers: '[["1"],{"a":1},{"a":1},{"@class":"Point","x":1,"y":2},"a"]',
      legacy: '"한글"',
    }),
  )('Marshal: %s', (name, json) => expect(shown(rails['6.1'][name])).toBe(json));
});

describe('igbinary', () => {
  test.each(Object.keys(php).filter((name) => name !== 'huge'))('reads as serialize() does: %s', (name) =>
    expect(shown(igbinary[name])).toBe(shown(php[name], 'php')),
  );

  test('numbers of every width, and what is written only once', () => {
    expect(shown(igbinary.numbers)).toBe('[0,255,256,-1,-70000,1099511627776,-9223372036854775808,false,""]');
    const [product, point, time] = [shown(php.object), '{"@class":"stdClass","x":1}', shown(php.utc)];
    expect(shown(igbinary.repeated)).toBe(
      `[${[product, '{"name":"name"}', product, '[]', '"Open"', '"Open"', time, point, point]}]`,
    );
  });
});

describe('pickle', () => {
  test.each([
    ['drf', '{"id":1,"name":"Ann"}'],
    ['drfList', '[{"id":1,"name":"Ann"}]'],
    ['subclass', '{"@class":"__main__.Settings","a":1}'],
    ['safe', '"<b>"'],
    ['address', '"10.0.0.1"'],
    ['rows', '[{"id":1,"team_id":1}]'],
    ['flask', '{"id":1}'],
    ['dogpile', '{"id":1}'],
  ])('%s', (name, json) => expect(shown(python[name])).toBe(json));

  test('an object with one argument and a state is no enum member', () =>
    expect(() => decode(python.money)).toThrow('Only the application can read a __main__.Money'));
});

describe('compression', () => {
  test.each(['lz4+php', 'lz4+igbinary', 'lzf+php', 'lzf+igbinary', 'lz4+text', 'lzf+text'])("phpredis's %s", (name) => {
    const chain = name.replace('+text', '');
    expect(laravel[name].map((bytes) => guess(bytes).encoding)).toEqual([chain, chain, chain]);
    expect(laravel[name].map((bytes) => shown(bytes, chain))).toEqual([body(80), '{"id":1}', '7']);
  });

  test.each([
    ['an LZ4 frame of linked blocks', python.lz4Frame, decode, 'lz4', body(20_000)],
    ["Python's LZ4 block", python.lz4Block, guess, 'lz4', body(20_000)],
    ["Redisson's LZ4", dialects.LZ4Codec, guess, 'lz4', body(40)],
    ["Redisson's Snappy", dialects.SnappyCodecV2, guess, 'snappy', body(40)],
    ['a Snappy stream', python.snappyFrames, decode, 'snappy', `{"body":"${words(38)}w"}`],
    [
      'S2',
      go.s2,
      guess,
      'snappy',
      Array.from({ length: 40 }, (_, line) => `${words(line * line)}${line % 10}\n`).join(''),
    ],
  ])('%s', (_, bytes, read, encoding, text) =>
    expect(read(bytes)).toEqual({ content: { kind: 'bytes', bytes: text }, encoding }),
  );

  test("one chain reads all of django-redis's values", () => {
    const values = [python.djangoLz4, python.djangoLz4Small, '7'];
    expect(values.map((bytes) => shown(bytes, decode(values[0]).encoding))).toEqual([body(40), 'true', '7']);
  });

  test("and all of go-redis/cache's", () => {
    const chain = 'go-redis+msgpack';
    expect([go.small, go.large, go.count].map((bytes) => guess(bytes).encoding)).toEqual([chain, chain, chain]);
    expect([go.large, go.count, go.text].map((bytes) => shown(bytes, chain))).toEqual([
      `{"ID":1,"Bio":"${words(40)}","Nick":{"String":"a","Valid":true}}`,
      '3',
      'plain',
    ]);
    expect(encode(decode(go.small, chain).content, chain, go.small)).toBe(go.small);
  });

  test('what libraries frame in several ways is not written', () => {
    for (const chain of ['lz4', 'lzf', 'snappy']) expect(encode({ kind: 'bytes', bytes: 'a' }, chain)).toBeUndefined();
  });
});

describe('fastjson2', () => {
  test('its literals need no setting', () => {
    expect(shown(dialects.literals)).toContain(
      '"id":100,"numbers":{"@type":"java.util.HashMap","7":[1.5,2.5,3,4,1.0E30,1.50]},"roles":["a"],"sorted":[2],"text":"1L Set["',
    );
    expect(shown(dialects.set)).toBe('[3]');
    expect(shown(dialects.date)).toContain('"at":1769850000123');
  });

  test('references are followed', () => {
    const { parent, twice } = JSON.parse(shown(dialects.references));
    expect(parent).toBe('(circular reference)');
    expect(twice).toEqual([twice[0], twice[0], twice[0]['a.b']]);
    expect(twice[2].n).toBe(1);
  });

  test.each(['{"@type":"shop.Tag","name":"1L,"}', '3L', 'Set[ the table', '[1L, of milk]'])('%s stays text', (bytes) =>
    expect(guess(bytes).encoding).toBe('text'),
  );

  test('a number is written with its suffix, and a document not at all', () => {
    expect(encode({ kind: 'value', value: parseJson('4') }, 'fastjson2', dialects.count)).toBe('4L');
    expect(encode(decode(dialects.literals).content, 'fastjson2', dialects.literals)).toBeUndefined();
  });
});

test('a whole number in a MessagePack float keeps every digit', () =>
  expect(shown('\xca\x4f\0\0\0', 'msgpack')).toBe('2147483648'));
