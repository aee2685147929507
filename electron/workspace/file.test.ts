import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../features/demo/servers/scratch.ts';
import { parseWorkspaceFile, readWorkspaceFile } from './file.ts';
import { withSettings } from './file-edit.ts';

const parse = (text) => parseWorkspaceFile('keyrow.yaml', text);
const HEAD = 'version: 1\nredis: redis://127.0.0.1\n';

test.each([
  [`${HEAD}sqll: x`, 'line 3: sqll is not a known setting'],
  [
    `${HEAD}mappings:\n  p:\n    tabel: t\n    key: k`,
    /line 5: mappings.p.tabel is not a known.*\n.*line 4: mappings.p.table is missing/,
  ],
  [
    `${HEAD}mappings:\n  p:\n    table: t\n    key: k\n    truth: both`,
    'line 7: mappings.p.truth must be one of: sql, redis',
  ],
  [`${HEAD}mappings:\n  p:\n    table: t\n    key: {id}`, /line 6: .*quotes/],
  [`${HEAD}mappings:\n  - p`, 'line 3: mappings must be a block'],
  ['version: 1\nredis:\n  url: x\n  readonly: true', 'line 4: redis.readonly is not a known setting'],
  ['version: 1\nredis:\n  url: x\n  readOnly: yes', 'line 4: redis.readOnly must be true or false'],
  ['version: 1\nredis:\n  url: x\n  ssh:\n    host: h\n    pasword: x', 'line 6: redis.ssh.pasword is not a known'],
  ['version: 1\nredis:\n  tls: true', 'line 2: redis.url is missing'],
  [`${HEAD}rateLimit: "50"`, 'line 3: rateLimit must be written without quotes'],
  ['version: 1\nredis:\n  url: x\n  readOnly: "true"', 'line 4: redis.readOnly must be written without quotes'],
  ['version: 1', 'redis is missing'],
  ['redis: x', 'version must be given'],
  ['version: 2\nnew: true', 'line 1: version 2 needs a newer Keyrow'],
  [`${HEAD}mappings:\n\tp: 1`, /line 4: .*spaces, not tabs/],
  [`${HEAD}redis: y`, /line 3: .*given twice/],
  [`${HEAD}sql:`, 'line 3: sql has no value'],
  ['version: 1\nredis:\n\u00a0\u00a0url: x', /line 3: .*no-break space/],
  ['version:\u00a01\nredis: x', /line 1: .*no-break space/],
  ['# nothing\n', 'holds no settings'],
])('a mistake is named with its line: %j', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

test.each([
  'sql: "mysql://a:s3cret@h',
  'sql: mysql://a:s3cret@h: x',
  'sql: *s3cret',
  'sql: [s3cret',
  'sql: "\\s3cret"',
  'sql: |s3cret',
  'sql: !s3cret!a b',
  'sql: { url: mysql://a:x,s3cret@h/db }',
  'sql: { url: x, ssh: { host: h, password: a,s3cret } }',
  'mysql://a:s3cret@h/db: x',
])('an error does not repeat a password: %s', (line) => {
  expect(() => parse(HEAD + line)).toThrow(expect.objectContaining({ message: expect.not.stringContaining('s3cret') }));
});

test('a file that is missing, huge or not UTF-8 is refused with the reason', async () => {
  const path = join(scratchFolder(), 'keyrow.yaml');
  await expect(readWorkspaceFile(path)).rejects.toThrow('there is no such file');
  writeFileSync(path, HEAD + '#'.repeat(2 ** 20));
  await expect(readWorkspaceFile(path)).rejects.toThrow('larger than 1 MB');
  writeFileSync(path, HEAD, 'utf16le');
  await expect(readWorkspaceFile(path)).rejects.toThrow('not UTF-8');
});

const COMMENTED = `# The shop
version: 1
redis: redis://127.0.0.1:6379/0      # local

mappings:
    # Read on every page
    products:
        table: products              # aligned
        key: 'product:{id}'
        ignore: [a, b]
        encoding: {value: gzip}
    carts:
        table: carts
        key: "cart:{user_id}"
`;

test.each([
  ['as typed', (text) => text],
  ['from Windows', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['whose lines end in CR', (text) => text.replaceAll('\n', '\r')],
])('an edit changes only its own lines, in a file %s', (_, saved) => {
  const file = parse(saved(COMMENTED));
  const { products, carts } = file.settings.mappings;
  const edit = (mappings, renamed?) => withSettings(file, { ...file.settings, mappings }, renamed).text;

  expect(edit({ products: { ...products, key: 'p:{id}', truth: 'sql' }, carts })).toBe(
    saved(COMMENTED.replace('product:{id}', 'p:{id}').replace('gzip}\n', 'gzip}\n        truth: sql\n')),
  );
  expect(edit({ goods: products, carts }, { from: 'products', to: 'goods' })).toBe(
    saved(COMMENTED.replace('products:', 'goods:')),
  );
  expect(edit({ products })).toBe(saved(COMMENTED.slice(0, COMMENTED.indexOf('    carts:'))));
});

test('a comment survives a URL becoming a block and back', () => {
  const file = parse(COMMENTED);
  const locked = withSettings(file, { ...file.settings, redis: { url: file.settings.redis, readOnly: true } });
  expect(locked.text).toContain('# local');
  expect(withSettings(locked, file.settings).text).toContain('redis: redis://127.0.0.1:6379/0 # local\n');
});

test.each(['', 'mappings:\n', 'mappings: {}\n'])('the first mapping is written as a block after %j', (tail) => {
  const file = parse(HEAD + tail);
  const { text } = withSettings(file, { ...file.settings, mappings: { 2026: { table: 't', key: '{id}' } } });
  expect(text).toBe(`${HEAD}mappings:\n  "2026":\n    table: t\n    key: "{id}"\n`);
});

test('an edit that an anchor would carry to another mapping is refused', () => {
  const file = parse(`${HEAD}mappings:\n  a: &base\n    table: t\n    key: a\n  b:\n    <<: *base\n    key: b\n`);
  const { a, b } = file.settings.mappings;
  expect(b).toEqual({ table: 't', key: 'b' });
  expect(() => withSettings(file, { ...file.settings, mappings: { a: { ...a, table: 'u' }, b } })).toThrow('anchors');
});
