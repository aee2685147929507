// biome-ignore-all lint/suspicious/noTemplateCurlyInString: workspace files name variables this way
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { filled } from '../filled.ts';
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

test.each([
  ['postgres://app:pw@h/shop', { host: 'h', port: '', username: 'app', password: 'pw', tls: undefined }],
  ['postgresql://app@h:6543/shop?schema=sales&sslmode=require', { schema: 'sales', tls: { verify: true } }],
  ['jdbc:postgresql://h/shop?user=app&password=pw&currentSchema=a,b', { username: 'app', schema: 'a,b' }],
  ['jdbc:postgresql://h/shop?ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory', { tls: { verify: false } }],
  ['postgresql+psycopg://app@/shop?host=/run/postgresql', { host: '', socket: '/run/postgresql' }],
  ['postgres://%2Frun%2Fpostgresql/shop', { socket: '/run/postgresql' }],
  ['postgres://h/shop?sslmode=prefer', { tls: undefined, prefersTls: true }],
  ['postgres://h/shop?sslmode=verify-full&sslrootcert=system', { tls: { verify: true, ca: undefined } }],
  [
    'postgres://h/shop?options=-c%20search_path%3Dsales%20-cTimeZone%3DAsia/Seoul',
    { schema: 'sales', timezone: 'Asia/Seoul', ignored: [] },
  ],
  ["host=h port=5433 dbname=shop password='a \\' b;'", { host: 'h', port: '5433', password: "a ' b;" }],
  ['pgsql:host=h;dbname=shop', { host: 'h' }],
  ['Host=h;Port=5432;Database=shop;Username=app;Search Path=sales', { username: 'app', schema: 'sales' }],
])('a PostgreSQL URL is read as its drivers read it: %s', (url, parts) => {
  const read = parseUrl('sql', url);
  expect(read).toMatchObject({ dialect: 'postgres', database: 'shop', ...parts });
  const { socket, schema, timezone, port } = read;
  expect(parseUrl('sql', formatUrl('sql', read))).toMatchObject({
    dialect: 'postgres',
    ...filled({ socket, schema, timezone, port }),
  });
});

const SHOP = { host: 'h', username: 'app', password: 'pw', database: 'shop' };

test.each([
  [
    'JDBC',
    'jdbc:mysql://h:3306/shop?user=app&amp;password=pw&amp;useUnicode=true&amp;characterEncoding=UTF-8&amp;serverTimezone=Asia/Seoul',
    { port: '3306', timezone: 'Asia/Seoul', ignored: ['useUnicode'] },
  ],
  ['JDBC with failover', 'jdbc:mysql:replication://app:pw@h:1,b:2/shop', { port: '1', ignored: ['host 2'] }],
  ['R2DBC', 'r2dbcs:pool:mariadb://app:pw@h/shop?serverZoneId=GMT%2B8', { timezone: 'UTC+8', tls: { verify: true } }],
  [
    'Prisma',
    'mysql://app:pw@h/shop?connection_limit=5&sslaccept=strict&sslcert=ca.pem&socket=(/tmp/m.sock)',
    { socket: '/tmp/m.sock', tls: { verify: true, ca: 'ca.pem' }, ignored: ['connection_limit'] },
  ],
  [
    'SQLAlchemy',
    'mysql+mysqldb://app:pw@h/shop?ssl_ca=a&ssl_cert=b&ssl_key=c&charset=latin1',
    { tls: { verify: true, ca: 'a', cert: 'b', key: 'c' }, ignored: ['charset'] },
  ],
  ['Rails', 'trilogy://app:pw@h/shop?encoding=utf8mb4&pool=5&reconnect=true', { ignored: ['pool', 'reconnect'] }],
  ['Laravel', 'pdo-mysql://app:pw@h/shop?timezone=-03:30&strict=false', { timezone: 'UTC-3:30', ignored: ['strict'] }],
  [
    'Django',
    "mysqlgis://app:pw@%2Fcloudsql%2Fa%3Ab/shop?init_command=SET time_zone='%2B09:00'",
    { host: '', socket: '/cloudsql/a:b', timezone: 'UTC+9', ignored: [] },
  ],
  [
    'Go',
    "app:p%41@/w@tcp(h:3307)/shop?parseTime=True&loc=Asia%2FTokyo&time_zone='UTC'&tls=custom",
    { password: 'p%41@/w', port: '3307', timezone: 'Asia/Tokyo', tls: { verify: true }, ignored: ['parseTime'] },
  ],
  ['Go by socket', 'app:pw@unix(/run/m.sock)/shop?loc=Local', { host: '', socket: '/run/m.sock', ignored: ['loc'] }],
  ['Go on this machine', 'app:pw@/shop', { host: '' }],
  ['golang-migrate', 'mysql://app:pw@tcp(h)/shop?multiStatements=true', { ignored: ['multiStatements'] }],
  [
    '.NET',
    'Server=h; Port=3307; Database=shop; User ID=app; Password="p;w=@"; SslMode=VerifyFull;',
    { port: '3307', password: 'p;w=@', tls: { verify: true }, ignored: [] },
  ],
  ['PDO', 'mysql:host=h;dbname=shop;charset=utf8mb4;user=app;password=pw', { ignored: [] }],
])('%s writes a MySQL connection its own way', (_, url, parts) => {
  expect(parseUrl('sql', url)).toMatchObject({ ...SHOP, ...parts });
});

test.each([
  ['redis://pw@h:6379', { username: '', password: 'pw', passwordMayBeUser: true }],
  ['redis://ann:@h', { username: 'ann', password: '', passwordMayBeUser: false }],
  ['tls://h:6380?database=2&persistent=1', { database: '2', tls: { verify: true }, ignored: ['persistent'] }],
  ['rediss://h/0?ssl_cert_reqs=CERT_NONE', { tls: { verify: false } }],
  ['rediss://h/0#insecure', { database: '0', tls: { verify: false } }],
  ['redis-sentinel://:pw@a:1,b:2/3#shop', { host: 'a', database: '3', sentinel: 'shop', otherSentinels: ['b:2'] }],
  ['redis+sentinel://a:1/shop/3', { database: '3', sentinel: 'shop' }],
  ['redis-socket://:a@/b@/run/r.sock?database=1', { socket: '/run/r.sock', password: 'a@/b', database: '1' }],
  [
    'h:6380,password=a/b=,ssl=True,abortConnect=False',
    { port: '6380', password: 'a/b=', tls: { verify: true }, ignored: ['abortConnect'] },
  ],
])('so do the clients of Redis: %s', (url, parts) => {
  expect(parseUrl('redis', url)).toMatchObject(parts);
});

test.each([
  ['useSSL=false&sslMode=REQUIRED', 'verified'],
  ['ssl={"rejectUnauthorized":true}', 'verified'],
  ['trustCertificateKeyStoreUrl=file:a.jks', 'verified'],
  ['ssl=true&ssl_verify_cert=true&skip_verify=true', 'verified'],
  ['ssl_ca=a&ssl_check_hostname=false', 'verified'],
  ['useSSL=true&verifyServerCertificate=false', 'unverified'],
  ['tls=skip-verify', 'unverified'],
  ['sslaccept=accept_invalid_certs', 'unverified'],
  ['sslMode=PREFERRED', 'preferred'],
  ['enabledTLSProtocols=TLSv1.2', 'preferred'],
  ['useSSL=false&verifyServerCertificate=true&ssl-ca=a', 'off'],
])('%s means TLS is %s, in any order', (query, meaning) => {
  for (const options of [query.split('&'), query.split('&').reverse()]) {
    const { tls, prefersTls } = parseUrl('sql', `mysql://h/db?${options.join('&')}`);
    expect(tls ? (tls.verify ? 'verified' : 'unverified') : prefersTls ? 'preferred' : 'off').toBe(meaning);
  }
});

test.each(['sslMode=maybe', 'serverTimezone=Mars/Olympus'])('%s matters, so it is refused', (option) => {
  expect(() => parseUrl('sql', `mysql://h/db?${option}`)).toThrow(`option ${option.split('=')[0]} must be`);
});

test('nothing that may be shown holds part of an unescaped password', async () => {
  const piece = fc.constantFrom('Secret', '777', '@', '/', ':', '?', '#', '&', ';', ',', '=', '%', ' ', '?Secret=');
  const shapes = fc.constantFrom(
    ['sql', 'mysql://app:_@h:3306/db?a=1'],
    ['sql', 'mysql://app:_@h/db'],
    ['sql', 'app:_@tcp(h)/db'],
    ['sql', 'jdbc:mysql://h:3306/db?user=app&password=_&a=1'],
    ['sql', 'mysql://h/db;password=_'],
    ['sql', 'mysql://h/db password=_'],
    ['sql', 'Server=h;Pwd=_;Database=db'],
    ['redis', 'redis://:_@h'],
    ['redis', 'redis://_@h:6379/0'],
    ['redis', 'unix://:_@/run/r.sock'],
    ['redis', 'redis://h?password=_'],
    ['redis', 'redis://ann:_@h:6379'],
    ['redis', 'h:6379,password=_,ssl=true'],
  );
  const hidden = fc.property(shapes, fc.string({ unit: piece, maxLength: 7 }), ([side, shape], password) => {
    let shown: string;
    try {
      const { host, port, socket, database, username, ignored } = parseUrl(side, shape.replace('_', password));
      // Redis's messages name no user.
      shown = [host, port, socket, database, side === 'sql' && username, ignored].join();
    } catch (error) {
      shown = error.message;
    }
    expect(shown).not.toMatch(/Secret|777/);
  });
  await fc.assert(hidden, { seed: 1, numRuns: 20_000 });
});

test.each([
  ['sql', 'mysql://app|:|_|@|h:3306/db'],
  ['sql', 'postgres://app|:|_|@|h/db'],
  ['sql', 'app|:|_|@|tcp(h)/db'],
  ['sql', 'jdbc:mysql://h/db|?|password|=|_'],
  ['sql', 'jdbc:mysql://h/db?user=app|&|password|=|_'],
  ['sql', 'postgres://h/db?sslrootcert=ca.pem|&|password|=|_'],
  ['sql', 'Server=h;Database=db|;|Pwd|=|_'],
  ['sql', 'dbname=db user=app| |password|=|_'],
  ['redis', 'redis://|:|_|@|h:6379/0'],
  ['redis', 'redis://ann|:|_|@|h'],
  ['redis', 'redis-sentinel://|:|_|@|a:1,b:2#shop'],
  ['redis', 'h:6379|,|password|=|_'],
])('nor does it when one mark is mistyped or left out: %s %s', (side, shape) => {
  const pieces = shape.split('|');
  const shown = [];
  for (let at = 1; at < pieces.length; at += 2) {
    for (const typo of ['', '2', '%40', ...' @/:?#&;,=']) {
      // `appSecret@h` and `app@Secret@h` are how a user without a password is written.
      if (side === 'sql' && pieces[at] === ':' && /^(|2|%40|@)$/.test(typo)) continue;
      for (const password of [
        'Secret',
        'Secret==',
        'a/Secret',
        '/Secret',
        '7/Secret',
        'a#Secret',
        'Secret?a',
        '7,Secret',
      ]) {
        const url = pieces.with(at, typo).join('').replace('_', password);
        try {
          const { password, ...parts } = parseUrl(side, url);
          if (JSON.stringify(parts).includes('Secret')) shown.push(url);
        } catch (error) {
          if (error.message.includes('Secret')) shown.push(url);
        }
      }
    }
  }
  expect(shown).toEqual([]);
});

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
    const written = { ...login, ...where, ...(side === 'redis' && { database: '2' }) };
    expect(parseUrl(side, formatUrl(side, written))).toMatchObject(written);
  });
  await fc.assert(roundTrip, { seed: 1 });
});

test('a malformed URL is answered with an example for its own database', () => {
  expect(() => parseUrl('sql', 'postgres://host=a/shop')).toThrow('postgres://user@');
  expect(() => parseUrl('sql', 'nonsense')).toThrow('mysql://user@');
});
