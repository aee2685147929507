// biome-ignore-all lint/suspicious/noTemplateCurlyInString: workspace files name variables this way
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, expect, vi } from 'vitest';
import { direct } from '../stores/net/route.ts';
import { test as base } from '../testing/test.ts';
import { openWorkspace } from './open.ts';
import { saveSecrets } from './secrets.ts';

/** Every host name here leads to the world's own Redis, and `dialled` says whether anything was sent at all. */
const test = base.extend({
  remote: async ({ world }, use) => {
    vi.stubEnv('HOME', world.folder);
    vi.stubEnv('SECRET', 'hunter2');
    await world.redis.config('SET', 'requirepass', 'hunter2');
    const { dial } = direct;
    const local = { host: '127.0.0.1', port: world.redisServer.port };
    const dialled = vi.spyOn(direct, 'dial').mockImplementation((_address, timeoutMs) => dial(local, timeoutMs));
    const open = async (redis, options = {}) => {
      const path = await world.writeConfig({}, { redis, sql: undefined });
      await (await openWorkspace(path, { host: world.host, ...options })).close();
    };
    await use({ dialled, open, question: (redis) => open(redis).catch((error) => error.question) });
  },
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test('nothing is dialled before the user has seen which secret goes where', async ({ world, remote }) => {
  const asks = async (redis, secret, destination) =>
    expect(await remote.question(redis)).toMatchObject({
      kind: 'trust',
      secrets: [secret],
      destinations: [destination],
    });

  await asks('redis://:${SECRET}@a.invalid', '${SECRET}', 'a.invalid:6379 (without TLS)');
  await asks('rediss://${SECRET}.invalid', '${SECRET}', 'hunter2.invalid:6379');
  await asks('rediss://${SECRET}@localhost.invalid', '${SECRET}', 'localhost.invalid:6379');
  await asks(
    { url: 'redis://127.0.0.1', ssh: 'ann@b.invalid' },
    'your SSH identity',
    '127.0.0.1:6379 through the SSH server b.invalid:22',
  );
  await asks(
    { url: 'rediss://127.0.0.1', sentinel: { name: '${SECRET}', nodes: ['c.invalid'] } },
    '${SECRET}',
    'c.invalid:26379',
  );
  await saveSecrets(world.host, world.configPath, new Map([['redis.password', 'hunter2']]), false);
  await asks('rediss://d.invalid', 'the saved password', 'd.invalid:6379');
  expect(remote.dialled).not.toHaveBeenCalled();
});

test('a yes holds for that secret, host and protection only; --trust is not remembered', async ({ remote }) => {
  const url = 'redis://:${SECRET}@a.invalid';
  await remote.open(url, { trust: true });
  const { id } = await remote.question(url);
  await expect(remote.open(url.replace('a.', 'b.'), { answers: { [id]: 'yes' } })).rejects.toThrow('--trust');
  await remote.open(url, { answers: { [id]: 'yes' } });
  await remote.open(url);

  for (const changed of [url.replace('a.', 'b.'), url.replace('SECRET', 'HOME'), { url, tls: { verify: false } }]) {
    expect((await remote.question(changed)).kind).toBe('trust');
  }
});

test('loopback, and a file that draws on no secret, need no question', async ({ remote }) => {
  for (const host of ['127.0.0.1', 'localhost', '[::1]']) await remote.open(`redis://:\${SECRET}@${host}`);
  await remote.open('redis://:hunter2@a.invalid');
  expect(remote.dialled).toHaveBeenCalledTimes(4);
});

test('a .env beside the file gives variables, and each change that redirects them asks again', async ({
  world,
  remote,
}) => {
  const url = 'redis://:${PASS}@${CACHE_HOST}';
  const withEnv = (text) => writeFile(join(world.folder, '.env'), text).then(() => remote.question(url));
  const { id, secrets } = await withEnv('CACHE_HOST=a.invalid\nPASS=hunter2');
  expect(secrets.map(String)).toEqual(['${CACHE_HOST} from .env', '${PASS} from .env']);
  await remote.open(url, { answers: { [id]: 'yes' } });
  await remote.open(url);
  remote.dialled.mockClear();

  for (const [host, destination] of [
    ['b.invalid', 'b.invalid:6379'],
    ['a.invalid:6380', 'a.invalid:6380'],
  ]) {
    expect((await withEnv(`CACHE_HOST=${host}\nPASS=hunter2`)).destinations).toEqual([`${destination} (without TLS)`]);
  }
  expect((await withEnv('CACHE_HOST=a.invalid\nPASS=${SECRET}')).secrets).toContain('${SECRET}');
  expect(remote.dialled).not.toHaveBeenCalled();
});

test('a .env yields to the environment and to what was typed, and matters only when needed', async ({
  world,
  remote,
}) => {
  const path = join(world.folder, '.env');
  await writeFile(path, 'SECRET=wrong\nPASS=wrong');
  await remote.open('redis://:${SECRET}@localhost');
  expect(await remote.question('redis://:${PASS}@localhost')).toMatchObject({ kind: 'password', id: 'PASS' });
  await remote.open('redis://:${PASS}@localhost', { answers: { PASS: 'hunter2' } });

  await writeFile(path, 'OTHER=hunter2', 'utf16le');
  await remote.open('redis://:${SECRET}@localhost');
  await expect(remote.open('redis://:${OTHER}@localhost')).rejects.toThrow(/OTHER is not set.*not UTF-8/);
  await rm(path).then(() => mkdir(path));
  await expect(remote.open('redis://:${OTHER}@localhost')).rejects.toThrow(/OTHER is not set.$/);
});

test('the command line reads the .env beside a file, and none for URLs that it is given', async ({ world }) => {
  await writeFile(join(world.folder, '.env'), `CACHE_PORT=${world.redisServer.port}\nPASS=null`);
  const redis = 'redis://:${PASS}@127.0.0.1:${CACHE_PORT}';
  await world.writeConfig({}, { redis });
  expect((await world.keyrow(['coverage'])).status).toBe(0);
  const { stderr } = await world.keyrow(['suggest', '--redis', redis, '--sql', world.sqlUrl]);
  expect(stderr).toMatch(/variable \w+ is not set/);
});

test("a Kafka feed's secret is needed only when it starts, and under the same rules", async ({ open }) => {
  const sync = {
    feed: 'kafka',
    brokers: ['k.invalid:9092'],
    topic: 't',
    sasl: { username: 'ann', password: '${KAFKA_SECRET}' },
  };
  const workspace = await open({ products: { table: 'products', key: 'p:{id}', truth: 'sql', sync } });
  await expect(workspace.kafkaAccess(sync)).rejects.toThrow('KAFKA_SECRET is not set');
  const answers = { KAFKA_SECRET: 'hunter2' };
  const { question } = await workspace.kafkaAccess(sync, { answers }).catch((error) => error);
  expect(question).toMatchObject({ kind: 'trust', destinations: ['k.invalid:9092 (without TLS)'] });
  await workspace.kafkaAccess(sync, { answers: { ...answers, [question.id]: 'yes' } });
  expect((await workspace.kafkaAccess(sync)).sasl).toEqual({
    mechanism: 'PLAIN',
    username: 'ann',
    password: 'hunter2',
  });
});
