import { join } from 'node:path';
import { expect } from 'vitest';
import { freePort } from '../../features/demo/servers/private-server.ts';
import { stallingProxy } from '../../testing/stalling-proxy.ts';
import { scanAll, storesOf } from '../../testing/stores.ts';
import { test } from '../../testing/test.ts';
import { direct } from '../net/route.ts';
import { openRedis } from './open.ts';
import { PLAIN } from './reply-reader.ts';

const failure = (code, text) => ({ code, message: expect.stringMatching(text) });
const opener = (world) => async (redis) => (await storesOf(world, { redis, sql: undefined })).redis;

test('bytes and big integers pass untouched, and an error takes only its own place', async ({ world }) => {
  const redis = await opener(world)(world.redisUrl);
  await redis.call('HSET', '\xff\r\n', '__proto__', '\x00\xfe');
  expect(await world.redis.hgetBuffer(Buffer.from([0xff, 13, 10]), '__proto__')).toEqual(Buffer.from([0, 0xfe]));
  expect(
    await redis.batch([
      ['HGETALL', '\xff\r\n'],
      ['GET', '\xff\r\n'],
      ['INCRBY', 'n', '9007199254740993'],
      ['GET', ''],
    ]),
  ).toMatchObject([['__proto__', '\x00\xfe'], failure('server', /^WRONGTYPE/), '9007199254740993', null]);
  expect(await scanAll(redis, { type: 'hash', match: '\xff*' })).toEqual(new Set(['\xff\r\n']));
  await expect(redis.call('SET', '한', 1)).rejects.toThrow('not bytes');
});

test('a failure to connect names its cause', async ({ world }) => {
  const open = opener(world);
  const at = `127.0.0.1:${world.redisServer.port}`;
  await expect(open(`redis://127.0.0.1:${await freePort()}`)).rejects.toMatchObject(failure('connection', /refused/));
  await expect(open(`redis://${at}/99`)).rejects.toMatchObject(failure('invalid', /has no database 99/));
  await expect(open(`redis://127.0.0.1:${world.sqlPort}`)).rejects.toThrow('is not Redis');
  await expect(open({ url: world.redisUrl, cluster: true })).rejects.toThrow('not part of a cluster');

  await world.redis.config('SET', 'requirepass', 'right');
  await expect(open(`redis://${at}`)).rejects.toMatchObject(failure('denied', /needs a password/));
  await expect(open(`redis://:wrong@${at}`)).rejects.toMatchObject(failure('denied', /wrong password\.$/));
  await expect(open(`redis://ann:right@${at}`)).rejects.toThrow('wrong user name or password');
});

test('a needless password is let pass, and a full server says that it is full', async ({ world }) => {
  const redis = await opener(world)(world.redisUrl.replace('//', '//:needless@'));
  await redis.call('CONFIG', 'SET', 'maxclients', 1);
  await expect(opener(world)(world.redisUrl)).rejects.toThrow(/max number of clients/);
});

test('a reader with the fewest rights connects over a socket, and a missing right is named', async ({ world }) => {
  const socket = join(world.folder, 'redis.sock');
  const user = ['--user', 'reader', 'on', '>p@ss/w#rd', '~*', '+@read', '+@connection', '-@dangerous'];
  await world.startRedis(['--unixsocket', socket, '--rename-command', 'CONFIG', '', ...user]);
  const redis = await opener(world)(`unix://reader:p%40ss%2Fw%23rd@${socket}?db=3`);
  expect([redis.label, await redis.call('GET', 'k')]).toEqual([`${socket}/3`, null]);
  await expect(redis.call('INFO')).rejects.toMatchObject(failure('denied', /does not let this user run INFO/));
  await expect(redis.call('CONFIG', 'GET', '*')).rejects.toMatchObject(failure('denied', /does not offer CONFIG/));
});

test('a lost connection fails what is in flight, repeats nothing, and comes back on its database', async ({
  world,
}) => {
  const redis = await opener(world)(world.redisUrl.replace(/0$/, '5'));
  const inFlight = redis.batch([
    ['INCR', 'n'],
    ['BLPOP', 'never', 0],
  ]);
  const lost = expect(inFlight).rejects.toMatchObject(failure('connection', /was lost/));
  await expect.poll(() => world.redis.info('clients')).toContain('blocked_clients:1');
  await world.redis.client('KILL', 'TYPE', 'normal');
  await lost;
  expect(await redis.call('GET', 'n')).toBe('1');
});

test('a scan never goes on with a cursor from before a restart', async ({ world }) => {
  const redis = await opener(world)(world.redisUrl);
  await redis.batch(Array.from({ length: 500 }, (_, at) => ['SET', at, 1]));
  await world.redis.save();
  const scan = redis.scan({ count: 10 })[Symbol.asyncIterator]();
  await scan.next();
  await world.redisServer.restart();
  await expect.poll(() => redis.call('DBSIZE')).toBe('500');
  await expect(scan.next()).rejects.toMatchObject({ code: 'connection' });
});

test('a stalled server fails calls and ends listeners, and is used again once it answers', async ({ world }) => {
  const proxy = await stallingProxy(world, world.redisServer.port);
  const address = { host: '127.0.0.1', port: proxy.port };
  const redis = await openRedis({ address, db: 0, route: direct, readOnly: false, timeoutMs: 3000 });
  world.onClose(() => redis.close());
  const listener = await (await redis.masterOf('k')).session();
  proxy.stalled = true;
  await expect(redis.call('PING')).rejects.toMatchObject(failure('connection', /stopped answering/));
  await expect.poll(() => listener.isOpen).toBe(false);
  proxy.stalled = false;
  await expect.poll(() => redis.call('PING')).toBe('PONG');
});

test.for(['allowed', 'forbidden'])('read-only holds on every path, with COMMAND %s', async (command, { world }) => {
  await world.redis.set('k', 'v');
  if (command === 'forbidden') await world.redis.acl('SETUSER', 'default', '-command');
  const redis = await opener(world)({ url: world.redisUrl, readOnly: true });
  const node = await redis.masterOf('k');
  const session = await node.session();
  const raw = await node.connectRaw(PLAIN);

  const writes = [
    'DEL k',
    'GETEX k PX 1',
    'EVAL return 0',
    'CONFIG SET maxmemory 1',
    'SHUTDOWN',
    'PUBLISH c m',
    'CLIENT KILL TYPE normal',
    'SCRIPT FLUSH',
    'SORT k STORE j',
    'XGROUP DESTROY k g',
    'NOSUCH',
  ];
  for (const words of writes.map((line) => line.split(' '))) {
    expect(redis.refusalOf(words)?.code, words.join(' ')).toBe('refused');
    for (const path of [redis, node, session, { call: (...command) => raw.send([['PING'], command]) }])
      await expect(path.call(...words)).rejects.toMatchObject({ code: 'refused' });
  }
  await expect(
    redis.batch([
      ['GET', 'k'],
      ['DEL', 'k'],
    ]),
  ).rejects.toMatchObject({ code: 'refused' });

  for (const line of ['GET k', 'MEMORY USAGE k', 'CONFIG GET port', 'INFO', 'SLOWLOG GET', 'OBJECT ENCODING k']) {
    expect(await redis.call(...line.split(' '))).toBeTruthy();
  }
  expect(await world.redis.get('k')).toBe('v');
});

test('a lone word before the @ logs in as a user or as a password, and is never shown', async ({ world }) => {
  await world.redis.acl('SETUSER', 'ann', 'on', 'nopass', '+@all');
  const whoIs = async (word) =>
    (await storesOf(world, { redis: world.redisUrl.replace('//', `//${word}@`), sql: undefined })).redis.call(
      'ACL',
      'WHOAMI',
    );
  expect(await whoIs('ann')).toBe('ann');
  await expect(whoIs('nobody')).rejects.toMatchObject({ code: 'denied' });
  await world.redis.config('SET', 'requirepass', 'hunter2');
  expect(await whoIs('hunter2')).toBe('default');
  await expect(whoIs('hunter3')).rejects.toThrow(/refused the login: wrong password\.$/);
});
