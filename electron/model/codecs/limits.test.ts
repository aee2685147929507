import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { dialects, go, igbinary, java, kryo, laravel, php, pickle, python, rails } from '../../testing/serialized.ts';
import { attempt, DecodeError, LimitError, MAX_BYTES } from './codec.ts';
import { decode, guess } from './decode.ts';
import { encode } from './encode.ts';
import { parseJson, stringifyJson } from './json.ts';

const DOCUMENT = '{"id":1281148133983686752,"tags":["a",null,true],"price":9.9,"é":{"n":-300}}';
const SAMPLES = {
  java: Object.values(java),
  kryo: Object.values(kryo),
  php: Object.values(php),
  pickle: Object.values(pickle).flat(),
  igbinary: Object.values(igbinary),
  marshal: [...Object.values(rails['6.1']), ...Object.values(rails['7.0']), rails['7.2'].children],
  fastjson2: [dialects.literals, dialects.references, dialects.date],
  'lz4+php': laravel['lz4+php'],
  'lz4+pickle': [python.djangoLz4],
  'lzf+igbinary': laravel['lzf+igbinary'],
  snappy: [python.snappy, go.large.slice(0, -1)],
  msgpack: [encode({ kind: 'value', value: parseJson(DOCUMENT) }, 'msgpack')],
  json: [Buffer.from(DOCUMENT).toString('latin1')],
};

test.each(Object.entries(SAMPLES))('damaged %s gives a value or a reason, never a crash', async (encoding, samples) => {
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.uint8Array({ maxLength: 2 })), {
    minLength: 1,
    maxLength: 3,
  });
  await fc.assert(
    fc.property(fc.constantFrom(...samples), damage, (sample, edits) => {
      const bytes = edits.reduce((each, [position, removed, added]) => {
        const at = position % (each.length + 1);
        return each.slice(0, at) + String.fromCharCode(...added) + each.slice(at + removed);
      }, sample);
      const { content } = attempt(() => decode(bytes, encoding)) ?? guess(bytes);
      if (content.kind === 'value') expect(() => JSON.parse(stringifyJson(content.value))).not.toThrow();
      encode(content, encoding, bytes);
    }),
    { seed: 3, numRuns: 2000 },
  );
});

test.each(Object.entries(SAMPLES))('%s that is cut short is never taken for whole', (encoding, samples) => {
  for (const sample of samples) {
    for (const length of new Set([0, sample.length >> 1, sample.length - 1])) {
      expect(() => decode(sample.slice(0, length), encoding)).toThrow(DecodeError);
    }
  }
});

const OBJECT_ARRAY = '\xac\xed\x00\x05ur\x00\x02[L\0\0\0\0\0\0\0\0\x02\0\0xp';

test.each([
  ['json', '['.repeat(100_000)],
  ['msgpack', '\xdd\x00\x0f\xff\xff'.repeat(100_000)],
  ['php', 'a:1:{i:0;'.repeat(100_000)],
  ['igbinary', `\0\0\0\x02${'\x14\x01\x06\0'.repeat(100_000)}`],
  ['marshal', `\x04\x08${'[\x06'.repeat(100_000)}`],
  ['fastjson2', 'Set['.repeat(100_000)],
  ['pickle', `\x80\x02N${'\x85'.repeat(100_000)}.`],
  ['java', OBJECT_ARRAY + '\0\0\0\x01uq\x00\x7e\0\0'.repeat(100_000)],
])('deep %s is refused', (encoding, bytes) => expect(() => decode(bytes, encoding)).toThrow(/levels deep/));

test('a length that the data cannot hold allocates nothing', () => {
  expect(() => decode(`${OBJECT_ARRAY}\x7f\xff\xff\xff`)).toThrow('cut short');
  expect(() => decode('\xdf\xff\xff\xff\xff', 'msgpack')).toThrow('cut short');
});

test('back-references cannot make a small value enormous', () => {
  const doubling = `\x80\x02X\xe8\x03\0\0${'x'.repeat(1000)}${'q\x00h\x00\x86'.repeat(60)}.`;
  expect(() => decode(doubling)).toThrow(LimitError);
  const lists = Array.from({ length: 60 }, (_, at) => `[${`{"$ref":"$[${at}]"},`.repeat(2)}1]`);
  expect(() => decode(`[[1L],${lists}]`, 'fastjson2')).toThrow(LimitError);
});

test('neither can compression', () => {
  const bomb = gzipSync(Buffer.alloc(MAX_BYTES + 1), { level: 1 }).toString('latin1');
  expect(() => decode(bomb)).toThrow('more than 64 MB');
  expect(() => decode(`\0a${'\xe0\xff\0'.repeat(300_000)}`, 'lzf')).toThrow('more than 64 MB');
  expect(() => decode('\xff\xff\xff\xff\x0f\0a', 'snappy')).toThrow('more than 64 MB');
  let layered = Buffer.from('a');
  for (let layer = 0; layer < 10; layer++) layered = gzipSync(layered);
  expect(() => decode(layered.toString('latin1'))).toThrow(LimitError);
});
