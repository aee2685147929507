import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { utf8 } from '../../../shared/bytes.ts';
import { jackson, java, kryo, php, pickle } from '../../testing/serialized.ts';
import { decode } from './decode.ts';
import { encode } from './encode.ts';
import { parseJson, stringifyJson } from './json.ts';

const text = (string) => ({ kind: 'bytes', bytes: utf8(string) });
const value = (json) => ({ kind: 'value', value: parseJson(json) });
const shown = (bytes, encoding) => stringifyJson(decode(bytes, encoding).content.value);
const SCALARS = Object.keys(kryo).filter((name) => name !== 'object');

test.each([
  ['java', java],
  ['kryo', kryo],
])('%s scalars are written byte for byte as the JVM writes them', (encoding, samples) => {
  const siblings = {
    unicode: 'string',
    sentence: 'empty',
    int: 'bigInt',
    long: 'minLong',
    decimal: 'zero',
    zero: 'hugeDecimal',
  };
  for (const name of SCALARS) {
    const { content } = decode(samples[name], encoding);
    expect(encode(content, encoding, samples[siblings[name] ?? name]), name).toBe(samples[name]);
  }
  expect(encode(text('user:1'), encoding)).toBe(samples.string);
  expect(encode(value('42'), encoding)).toBe(samples.smallLong);
  expect(encode(text('-42'), encoding, samples.bigInt)).toBe(samples.int);
});

test('what the application could not read as before is not written', () => {
  for (const [content, encoding, like] of [
    [decode(java.object).content, 'java', java.object],
    [text('2026-01-31'), 'java', java.localDate],
    [text('abc'), 'java', java.nullValue],
    [value('2147483648'), 'java', java.int],
    [value('1.5'), 'kryo', kryo.long],
    [value('0.1234567890123'), 'kryo', kryo.float],
    [text('abc'), 'php', php.object],
    [value('[1]'), 'php'],
    [value('1'), 'pickle', pickle.decimal[0]],
    [value('0.12345678901234567890123'), 'msgpack'],
    [value('18446744073709551616'), 'msgpack'],
    [value('{}'), 'gzip'],
  ]) {
    expect(encode(content, encoding, like)).toBeUndefined();
  }
});

test('PHP and JSON scalars keep their kind and wrapper', () => {
  expect(encode(text('a";b 한글'), 'php')).toBe(php.string);
  expect([php.int, php.float].map((like) => encode(text('7'), 'php', like))).toEqual(['i:7;', 'd:7;']);
  expect(encode(text('2.50'), 'json', jackson.decimal)).toBe('["java.math.BigDecimal",2.50]');
  expect(encode(value('7'), 'json', jackson.string)).toBe('"7"');
});

test('MessagePack keeps the bytes of what did not change, and the types of what did', () => {
  const old = '\x84\x01\xcd\x00\x05\xa1f\xca\x3f\x80\x00\x00\xa1t\xd6\xff\x00\x00\x00\x00\xa1b\xc4\x01\x00';
  expect(encode(value('{"1":5,"f":2,"t":"1970-01-01T09:00:01+09:00","b":"/w=="}'), 'msgpack', old)).toBe(
    '\x84\x01\xcd\x00\x05\xa1f\xca\x40\x00\x00\x00\xa1t\xd6\xff\x00\x00\x00\x01\xa1b\xc4\x01\xff',
  );
});

test('any text and any long come back from every writable chain', async () => {
  const chains = fc.constantFrom(
    'java',
    'kryo',
    'php',
    'msgpack',
    'json',
    'gzip+java',
    'zlib+php',
    'zstd+kryo',
    'brotli+msgpack',
  );
  const scalars = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 80, size: 'max' }).map((string) => JSON.stringify(string)),
    fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(String),
  );
  await fc.assert(
    fc.property(chains, scalars, (chain, json) => shown(encode(value(json), chain), chain) === json),
    { seed: 1, numRuns: 500 },
  );
  const long = JSON.stringify('é'.repeat(40_000));
  for (const chain of ['java', 'kryo']) expect(shown(encode(value(long), chain), chain)).toBe(long);
});

test('any document comes back from MessagePack, whatever it replaces', async () => {
  await fc.assert(
    fc.property(fc.json(), fc.json(), (json, other) => {
      const like = encode(value(`[${other}]`), 'msgpack');
      const written = encode(value(`[${json}]`), 'msgpack', like);
      fc.pre(written !== undefined);
      expect(JSON.parse(shown(written, 'msgpack'))).toEqual(JSON.parse(`[${json}]`));
    }),
    { seed: 2, numRuns: 300 },
  );
});
