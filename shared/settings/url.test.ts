// biome-ignore-all lint/suspicious/noTemplateCurlyInString: workspace files name variables this way
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatUrl, parseUrl } from './url.ts';

test.each([
  ['redis', 'redis://localhost', { host: 'localhost', port: '', database: '' }],
  [
    'redis',
    ' REDISS://:p@ss/w#rd:%@[::1]:6380/2/ ',
    { host: '::1', port: '6380', password: 'p@ss/w#rd:%', database: '2', tls: { verify: true } },
  ],
  ['redis', 'valkey://ann:a%40b@h?db=4', { username: 'ann', password: 'a@b', database: '4' }],
  ['redis', 'unix:///run/redis@7.sock', { socket: '/run/redis@7.sock', username: '' }],
  [
    'sql',
    'jdbc:mysql://h:3307/shop?user=app&password=a@b&useSSL=false',
    { username: 'app', password: 'a@b', tls: undefined },
  ],
  [
    'sql',
    'mysql+pymysql://app:what?@h/my%20shop?ssl-mode=REQUIRED&charset=utf8mb4',
    { password: 'what?', database: 'my shop', tls: { verify: true } },
  ],
])('a %s URL is read as people write it: %s', (side, url, parts) => {
  expect(parseUrl(side, url)).toMatchObject(parts);
});

test.each(['multipleStatements=true', 'flags=LOCAL_FILES', 'constructor=1'])(
  'the option %s is refused by name',
  (option) => {
    expect(() => parseUrl('sql', `mysql://h/db?${option}`)).toThrow(`"${option.split('=')[0]}" is not supported`);
  },
);

test('no value of a variable is read as URL syntax', async () => {
  const value = fc.string({
    unit: fc.constantFrom('@', '/', ':', '?', '#', '%40', '&', 'a=', '${PW}', '$&', ' ', '한'),
  });
  const literal = fc.property(value, (password) => {
    expect(parseUrl('sql', 'mysql://app:${PW}@h:1/db', () => password)).toMatchObject({
      password,
      host: 'h',
      database: 'db',
    });
  });
  await fc.assert(literal, { seed: 1 });
});

test('what is formatted parses back', async () => {
  const text = fc.string({ unit: 'grapheme', maxLength: 8 });
  const parts = fc.record({ username: text, password: text, database: text, port: fc.constant('1') });
  const place = fc.constantFrom({ host: '::1', socket: '' }, { host: 'a.b', socket: '' });
  const roundTrip = fc.property(fc.constantFrom('redis', 'sql'), parts, place, (side, login, where) => {
    expect(parseUrl(side, formatUrl(side, { ...login, ...where }))).toMatchObject({ ...login, ...where });
  });
  await fc.assert(roundTrip, { seed: 1 });
});
