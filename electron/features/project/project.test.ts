// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these files name variables this way
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../demo/servers/scratch.ts';
import { readProject } from './project.ts';

const scratch = scratchFolder();
let count = 0;

async function read(files, chosen = '.') {
  const folder = join(scratch, String(count++));
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), text);
  }
  return readProject(join(folder, chosen));
}

/** A server in one line, unescaped. Those that fill the form have a `*`. */
function line({ side, isChosen, form }) {
  const { dialect, username, password, host, port, socket, database, tls, prefersTls, variable } = form;
  const security = tls.on ? (tls.verify ? ' tls' : ' unverified') : prefersTls ? ' prefers' : '';
  const address = variable || `${username}:${password}@${socket || `${host}:${port}`}/${database}`;
  return `${isChosen ? '*' : ''}${side === 'sql' ? dialect : side} ${address}${security}`;
}

function table(rows) {
  test.each(rows)('%s', async (_title, files, expected, said = /^$/, chosen = undefined) => {
    const { servers, problems } = await read(files, chosen);
    expect(servers.map(line)).toEqual(expected);
    expect([...problems, ...servers.flatMap(({ notes }) => notes)].join('\n')).toMatch(said);
  });
}

const env = (...lines) => ({ '.env': lines.join('\n') });
const LARAVEL = ['DB_CONNECTION=mysql', 'DB_DATABASE=shop', 'DB_USERNAME=sail', 'REDIS_PASSWORD=null'];
const SAIL = `services:
  mysql:
    image: 'mysql/mysql-server:8.0'
    ports: ['\${FORWARD_DB_PORT:-3306}:3306']
    environment: { MYSQL_DATABASE: '\${DB_DATABASE}', MYSQL_USER: '\${DB_USERNAME}', MYSQL_PASSWORD: '\${DB_PASSWORD}' }
  redis:
    image: 'redis:alpine'
    ports: ['\${FORWARD_REDIS_PORT:-6380}:6379']
`;

describe('.env', () =>
  table([
    [
      "Laravel's cache is in database 1",
      env(...LARAVEL, 'CACHE_STORE=redis'),
      ['*redis :@127.0.0.1:/1', 'redis :@127.0.0.1:/0', '*mysql sail:@127.0.0.1:/shop'],
    ],
    [
      'with the cache elsewhere, the default connection comes first',
      { artisan: '', ...env('DB_CONNECTION=pgsql', 'CACHE_STORE=file', 'REDIS_DB=3', 'REDIS_CACHE_DB=4') },
      ['*redis :@127.0.0.1:/3', 'redis :@127.0.0.1:/4', '*postgres root:@127.0.0.1:/laravel'],
    ],
    [
      'a URL wins only in what it says',
      env('REDIS_URL=redis://localhost:7000', 'REDIS_PORT=1', 'REDIS_PASSWORD=p', 'REDIS_CACHE_DB=2'),
      ['*redis :p@localhost:7000/2', 'redis :p@localhost:7000/0'],
    ],
    [
      "Sail's hosts become published ports",
      {
        ...env(...LARAVEL, 'DB_HOST=mysql', 'DB_PASSWORD=p', 'REDIS_HOST=redis', 'FORWARD_DB_PORT=3307'),
        'docker-compose.yml': SAIL,
      },
      [
        '*redis :@127.0.0.1:6380/0',
        'redis :@127.0.0.1:6380/1',
        '*mysql sail:p@127.0.0.1:3307/shop',
        'redis :@127.0.0.1:6380/',
      ],
      /mysql:3306 is a Compose service/,
    ],
    [
      'a service that publishes nothing is not taken for this machine',
      {
        ...env('REDIS_URL=redis://cache'),
        'docker/compose.yaml': 'services: { r: { image: redis, container_name: cache } }',
      },
      ['*redis :@cache:/'],
      /service r does not publish its port 6379/,
    ],
    [
      'URLs under any name',
      env(
        'U=app',
        'CELERY_BROKER=redis://localhost/5',
        'REDIS_URL=redis://localhost/0',
        'DATABASE_URL="postgresql://${U}:p%40@localhost/shop"',
      ),
      ['*redis :@localhost:/0', 'redis :@localhost:/5', '*postgres app:p@@localhost:/shop'],
    ],
    ['libpq', env('PGHOST=localhost', 'PGUSER=u', 'PGPASSWORD=p', 'PGDATABASE=d'), ['*postgres u:p@localhost:/d']],
    ['an unquoted #', env('DATABASE_URL=mysql://u:a#b@localhost/d'), ['*mysql u:a#b@localhost:/d'], /# outside quotes/],
    [
      '.env.local is laid over .env, and production is only offered',
      {
        ...env('REDIS_HOST=localhost', 'REDIS_PORT=1'),
        '.env.local': 'REDIS_PORT=2',
        '.env.production': 'DB_URL=mysql://h.invalid/d?ssl=true',
      },
      ['*redis :@localhost:2/', 'redis :@localhost:1/', 'mysql :@h.invalid:/d tls'],
    ],
    [
      'the file that was chosen comes first',
      { ...env('REDIS_PORT=1'), 'staging.txt': 'REDIS_PORT=2' },
      ['*redis :@127.0.0.1:2/', 'redis :@127.0.0.1:1/'],
      /^$/,
      'staging.txt',
    ],
    ['a folder below', { 'api/.env': 'REDIS_PORT=1', '.env/pyvenv.cfg': '' }, ['*redis :@127.0.0.1:1/']],
    ['SQLite', env('DB_CONNECTION=sqlite'), [], /DB_CONNECTION names a database other than/],
    ['a bad URL', env('DATABASE_URL=u:secret@h'), [], /^\.env: DATABASE_URL: (?!.*secret)/],
    ['a URL without its @', env('DATABASE_URL=mysql://u:secret#h/d'), [], /^\.env: DATABASE_URL: .*needs an @/],
    ['a URL as the host', env('REDIS_HOST=redis://:p@localhost:1'), ['*redis :p@localhost:1/']],
    ['nothing', env('APP_NAME=shop'), [], /No Redis, MySQL or PostgreSQL settings/],
  ]));

describe('TLS', () =>
  table([
    ...[
      'REDIS_HOST=tls://h.invalid',
      'REDIS_HOST=h.invalid\nREDIS_SCHEME=tls',
      'REDIS_HOST=h.invalid\nREDIS_TLS_ENABLED=True',
      'REDIS_HOST=h.invalid\nREDIS_USE_SSL=1',
      'REDIS_URL=redis://h.invalid\nREDIS_TLS=on',
      'REDIS_URL=rediss://h.invalid\nREDIS_TLS=false',
    ].map((text) => [text, env(text), ['*redis :@h.invalid:/ tls']]),
    ...['MYSQL_ATTR_SSL_CA=ca.pem', 'DB_SSLMODE=require', 'DB_SSL=true', 'DB_CA_CERT=ca.pem'].map((text) => [
      text,
      env('DB_HOST=h.invalid', text),
      ['*mysql :@h.invalid:/ tls'],
    ]),
    ['one that is unknown', env('DB_HOST=h.invalid', 'DB_SSL_STORE=x'), ['*mysql :@h.invalid:/ tls'], /DB_SSL_STORE/],
    ['turned off', env('DB_HOST=h.invalid', 'DB_SSL=off'), ['*mysql :@h.invalid:/']],
    [
      'unsaid, for SQL',
      env('DB_URL=postgres://h.invalid/d'),
      ['*postgres :@h.invalid:/d prefers'],
      /if the server offers/,
    ],
    ['unsaid, for Redis', env('REDIS_HOST=h.invalid'), ['*redis :@h.invalid:/'], /nothing is encrypted/],
    ['misspelt', env('DB_HOST=h.invalid', 'DB_SSLMODE=requir'), [], /DB_SSLMODE/],
    ...['spring.redis.ssl=true', 'spring.redis.ssl.enabled=true'].map((text) => [
      text,
      { 'application.properties': `spring.redis.host=h.invalid\n${text}` },
      ['*redis :@h.invalid:/ tls'],
    ]),
    [
      'a bundle',
      { 'application.yml': 'spring.data.redis.ssl.bundle: b' },
      ['*redis :@127.0.0.1:/ tls'],
      /not follow.*bundle/,
    ],
    [
      "among Hikari's properties",
      {
        'application.properties':
          'spring.datasource.url=jdbc:mysql://h.invalid/d\nspring.datasource.hikari.data-source-properties.sslMode=REQUIRED',
      },
      ['*mysql :@h.invalid:/d tls'],
    ],
  ]));

const YML = 'src/main/resources/application.yml';
const PROFILES = `spring:
  profiles: { active: dev, group: { dev: [db] } }
  data.redis: { host: localhost, port: 1 }
---
spring.config.activate.on-profile: db & !(prod | test)
spring.datasource.url: jdbc:postgresql://localhost/dev
---
spring.profiles: test
spring.data.redis.port: 3
`;

describe('Spring', () =>
  table([
    [
      'YAML, with placeholders, and a password that looks like a number',
      {
        [YML]: `db.name: shop\nspring:\n  datasource:\n    url: jdbc:mysql://\${DB_HOST:localhost}:\${P:\${Q:3307}}/\${db.name}\n    username: app\n    password: 0123\n  data:\n    redis:\n      password:\n      database: 2`,
      },
      ['*mysql app:0123@localhost:3307/shop', '*redis :@127.0.0.1:/2'],
    ],
    [
      'properties win over YAML, under relaxed names',
      {
        [YML]: 'spring.redis: { host: localhost, port: 1 }',
        'src/main/resources/application.properties':
          '\ufeffSPRING_REDIS_PORT : 2\r\n! note\r\nspring.redis.password=a#b\\\r\n  \\u00e9\r\nspring.datasource.hikari.jdbcUrl=jdbc:mariadb://localhost/d\r\nspring.datasource.userName=u',
      },
      ['*redis :a#bé@localhost:2/', '*mysql u:@localhost:/d'],
    ],
    [
      'documents, profiles and groups',
      { [YML]: PROFILES, 'src/main/resources/application-dev.yaml': 'spring.data.redis.port: 2' },
      ['*redis :@localhost:2/', '*postgres :@localhost:/dev', 'redis :@localhost:1/', 'redis :@localhost:3/'],
    ],
    [
      "a profile's file that was chosen",
      {
        [YML]: 'spring.redis: { host: localhost, port: 1 }',
        'src/main/resources/application-qa.yml': 'spring.redis.port: 2',
      },
      ['*redis :@localhost:2/', 'redis :@localhost:1/'],
      /^$/,
      'src/main/resources/application-qa.yml',
    ],
    [
      'documents in properties',
      {
        'config/application.properties':
          'spring.redis.port=1\r\n#---\r\nspring.config.activate.on-profile=qa\r\nspring.redis.port=2',
      },
      ['*redis :@127.0.0.1:1/', 'redis :@127.0.0.1:2/'],
    ],
    [
      '.env stands for the environment',
      {
        [YML]: 'spring.redis: { port: 1, password: "${cache.secret:x}" }',
        ...env('CACHE_SECRET=p', 'SPRING_REDIS_PORT=2'),
      },
      ['*redis :p@127.0.0.1:2/'],
    ],
    [
      "a module, filtered by Maven, with a pool's own names",
      {
        [`admin/${YML}`]:
          'spring:\n  profiles:\n    active: @profile@\n  datasource.druid.master: { url: "jdbc:mysql://localhost/d", username: u, password: ENC(x) }',
      },
      ['*mysql u:@localhost:/d'],
      /master.password is encrypted/,
    ],
    [
      'quotes in properties',
      { 'application.properties': 'spring.redis.password="p"' },
      ['*redis :"p"@127.0.0.1:/'],
      /part of the value/,
    ],
    [
      'UTF-8 in properties',
      { 'application.properties': 'spring.redis.password=é' },
      ['*redis :Ã©@127.0.0.1:/'],
      /ISO 8859-1/,
    ],
    ['a URL in quotes', { 'application.PROPERTIES': 'spring.redis.url="redis://h"' }, [], /must look like.*in quotes/],
    ['H2', { [YML]: 'spring.datasource.url: jdbc:h2:mem:d' }, [], /names a database other than/],
    ['no-break spaces', { [YML]: 'spring:\n\u00a0\u00a0redis.port: 1' }, [], /line 2: .*no-break space/],
    [
      'a comment after a value',
      { 'application.properties': 'spring.redis.port=1 # dev' },
      ['*redis :@127.0.0.1:1 # dev/'],
      /comment/,
    ],
    ['a tab', { [YML]: 'spring:\n\tredis: 1' }, [], /line 2: not valid YAML. Indent with spaces/],
  ]));

const compose = (service, name = 'compose.yaml') => ({ [name]: `services:\n  s: { ${service} }` });

describe('Compose', () =>
  table([
    ...[
      ['"7000:6379"', '127.0.0.1:7000'],
      ['"127.0.0.2:7000:6379/tcp"', '127.0.0.2:7000'],
      ['"[::1]:7000:6379"', '::1:7000'],
      ['"1:6379/udp", "8001:8001", "7000-7002:6378-6380"', '127.0.0.1:7001'],
      ['{ target: 6379, published: 7000, host_ip: 0.0.0.0 }', '127.0.0.1:7000'],
      ['"${A:-${B-7000}}:6379"', '127.0.0.1:7000'],
    ].map(([ports, at]) => [ports, compose(`image: "valkey/valkey:8", ports: [${ports}]`), [`*redis :@${at}/`]]),
    ...['6379', '"127.0.0.1::6379"', '"7000-7009:6379"'].map((ports) => [
      ports,
      compose(`image: redis, ports: [${ports}]`),
      [],
      /does not publish/,
    ]),
    ['a tool', compose('image: redis/redisinsight, ports: ["1:6379"]'), [], /No Redis/],
    [
      "Redis's command",
      compose(`image: redis, ports: ["1:7000"], command: 'redis-server --port 7000 --requirepass "a $$b"'`),
      ['*redis :a $b@127.0.0.1:1/'],
    ],
    [
      "Redis's TLS port, and a password from the container's shell",
      compose(
        'image: redis, network_mode: host, environment: [P=p], command: [sh, -c, "redis-server --tls-port 7000 --requirepass $$P"]',
      ),
      ['*redis :p@127.0.0.1:7000/ tls'],
    ],
    [
      "PostgreSQL's defaults, and an env_file",
      {
        ...compose('image: "postgres:17", ports: ["1:5432"], env_file: db.txt'),
        'db.txt': 'POSTGRES_USER=u\nPOSTGRES_PASSWORD=p',
      },
      ['*postgres u:p@127.0.0.1:1/u'],
    ],
    [
      "MariaDB's root, through an anchor",
      {
        'docker-compose.yml':
          'x-db: &db { image: mariadb, environment: [MARIADB_ROOT_PASSWORD=a=b, MYSQL_DATABASE=d] }\nservices:\n  s: { <<: *db, ports: ["1:3306"] }',
      },
      ['*mysql root:a=b@127.0.0.1:1/d'],
    ],
    [
      'an override is merged, and a further file is offered',
      {
        ...compose('image: postgres, ports: ["1:5432"], environment: { POSTGRES_DB: d, POSTGRES_PASSWORD: a }'),
        ...compose('ports: !override ["2:5432"], environment: [POSTGRES_PASSWORD=b]', 'compose.override.yaml'),
        ...compose('ports: ["3:5432"]', 'compose.ci.yaml'),
      },
      ['*postgres postgres:b@127.0.0.1:2/d', 'postgres postgres:a@127.0.0.1:3/d'],
    ],
    [
      "a link's alias, beside a file for deploying that publishes nothing",
      {
        ...env('REDIS_HOST=cache'),
        'compose.yaml': 'services: { s: { image: redis, ports: ["1:6379"] }, app: { links: ["s:cache"] } }',
        ...compose('ports: !reset []', 'compose.deploy.yaml'),
      },
      ['*redis :@127.0.0.1:1/'],
      /^s:6379 is a Compose service.*port\.$/,
    ],
    [
      'an override takes ports away',
      { ...compose('image: redis, ports: ["1:6379"]'), ...compose('ports: !reset []', 'compose.override.yml') },
      [],
      /does not publish/,
    ],
  ]));

test("Spring's Sentinels fill their fields", async () => {
  const { servers } = await read({
    [YML]: 'spring.data.redis.sentinel: { master: m, nodes: ["localhost:1", "localhost:2"], password: s }',
  });
  const sentinel = { name: 'm', nodes: 'localhost:2', password: 's' };
  expect(servers).toMatchObject([{ form: { mode: 'sentinel', host: 'localhost', port: '1', sentinel } }]);
});

test('each field names its file and setting, or the default that it took', async () => {
  const { servers } = await read({ ...env(...LARAVEL, 'CACHE_STORE=redis', 'REDIS_HOST=redis'), 'compose.yaml': SAIL });
  expect(servers[0].sources).toEqual([
    { field: 'host', file: '.env', setting: 'REDIS_HOST' },
    { field: 'port', file: 'compose.yaml', setting: 'redis.ports' },
    { field: 'database', file: undefined, setting: 'REDIS_CACHE_DB' },
  ]);
});

test("a project's files take no value from this machine, or from outside their folder", async () => {
  vi.stubEnv('SECRET', 'hunter2');
  onTestFinished(vi.unstubAllEnvs);
  await writeFile(join(scratch, 'other.env'), 'POSTGRES_PASSWORD=hunter2');
  const project = await read({
    ...env('REDIS_PORT=1', 'REDIS_PASSWORD=${SECRET}'),
    [YML]: 'spring.redis: { port: 2, password: "${SECRET}" }',
    ...compose('image: postgres, ports: ["1:5432"], env_file: ../other.env, environment: { POSTGRES_USER: $SECRET }'),
  });
  expect(project.servers.map(({ form }) => form.password || form.username)).toEqual(Array(3).fill('${SECRET}'));
  expect(JSON.stringify(project)).not.toContain('hunter2');
});
