import { expect } from 'vitest';
import { applied, compare, reconciling, rowsOf, undoing } from '../../testing/records.ts';
import { dialects, igbinary, rails } from '../../testing/serialized.ts';
import { test } from '../../testing/test.ts';

const T = { table: 't', key: 't:{id}' };
const bytes = (text) => Buffer.from(text, 'latin1');
const statuses = async (workspace) =>
  Object.fromEntries((await compare(workspace)).findings.map(({ label, status }) => [label, status]));

const UUIDS = ['0b7e51d2-93c4-11f0-8a35-5f1c2e7d9a40', '1c8f62e3-93c4-11f0-8a35-5f1c2e7d9a40'];
const reversed = (digits) => digits.match(/../g).reverse().join('');
const swapped = ([a, b, c, ...rest]) => `X'${c}${b}${a}${rest.join('')}'`;

test.for([
  ['BINARY(16)', (parts) => `X'${parts.join('')}'`],
  ['BINARY(16)', swapped],
  ['BINARY(16)', (parts) => `X'${parts.map((part, at) => (at < 3 ? reversed(part) : part)).join('')}'`],
  ['CHAR(32)', (parts) => `'${parts.join('')}'`],
  ['VARCHAR(40)', (parts) => `'${parts.join('')}'`],
])('a UUID finds its row in %s, and a new one is saved alike (%#)', async ([type, literal], { world, open }) => {
  const [old, added] = UUIDS.map((uuid) => literal(uuid.split('-')));
  await world.query(`CREATE TABLE t (id ${type} PRIMARY KEY, v INT); INSERT INTO t VALUES (${old}, 0)`);
  for (const [at, uuid] of UUIDS.entries()) await world.redis.hset(`t:${uuid}`, 'id', uuid, 'v', at + 1);
  const workspace = await open({ t: { ...T, truth: 'redis' } });
  const { run } = await applied(reconciling(workspace));
  expect(await rowsOf(world, 'SELECT COUNT(*) FROM t')).toEqual(['2']);
  expect(await rowsOf(world, `SELECT v FROM t WHERE id IN (${old}, ${added}) ORDER BY v`)).toEqual(['1', '2']);
  expect(await statuses(workspace)).toEqual({});
  await applied(undoing(workspace, run));
  expect(await rowsOf(world, 'SELECT v FROM t')).toEqual(['0']);
});

test('rows alone show the byte order of their UUIDs', async ({ world, open }) => {
  const uuids = [0, 1, 2, 3, 4].map((n) => `0b7e${n}1d2-93c4-11f0-8a35-5f1c2e7d9a40`);
  const cells = uuids.map((uuid) => swapped(uuid.split('-')));
  await world.query(
    `CREATE TABLE t (id BINARY(16) PRIMARY KEY, v BINARY(16)); INSERT INTO t VALUES ${cells.map((cell) => `(${cell}, ${cell})`)}`,
  );
  await applied(reconciling(await open({ t: { ...T, truth: 'sql', coverage: 'full' } })));
  expect(await world.redis.hget(`t:${uuids[3]}`, 'v')).toBe(uuids[3]);
});

test.for([
  ['t:{id}', 't:000042', 't:000043'],
  ['t:{id}', 't:42', 't:43'],
  ['t:{id:zerofill}', undefined, 't:000043'],
])('ZEROFILL under %s beside %s', async ([key, present, made], { world, open }) => {
  await world.query(
    'CREATE TABLE t (id INT(6) ZEROFILL PRIMARY KEY, zip INT(5) ZEROFILL); INSERT INTO t VALUES (42, 2134), (43, 501)',
  );
  if (present) await world.redis.hset(present, 'zip', '02134');
  await applied(reconciling(await open({ t: { ...T, key, truth: 'sql', coverage: 'full' } })));
  expect(await world.redis.hget(made, 'zip')).toBe(present ? '00501' : '501');
});

test('UTF-8 in latin1 columns is compared, and saved, as its bytes', async ({ world, open }) => {
  const hex = (text) => Buffer.from(text).toString('hex').toUpperCase();
  await world.query(`CREATE TABLE t (id VARCHAR(9) COLLATE latin1_bin PRIMARY KEY, v VARCHAR(9)) CHARSET latin1;
    INSERT INTO t VALUES (_latin1 X'${hex('서울')}', _latin1 X'${hex('역')}')`);
  await world.redis.multi().hset('t:서울', 'v', '역').hset('t:부산', 'v', 'é항').exec();
  const workspace = await open({ t: { ...T, truth: 'redis' } });
  expect(await statuses(workspace)).toEqual({ 't:부산': 'onlyRedis' });
  await applied(reconciling(workspace));
  expect(await rowsOf(world, 'SELECT HEX(v) FROM t ORDER BY id')).toEqual([hex('é항'), hex('역')]);
});

test.for([
  ['string', 'sql'],
  ['string', 'redis'],
  ['hash', 'sql'],
  ['hash', 'redis'],
])('bytes in an unknown encoding stay, in a %s with truth %s', async ([layout, truth], { world, open }) => {
  const values = ['\x0a\x05hello', '\x03hell\xef', '\xa5hello', 's:5:"hello";', '\x08\x01\x12\x05hello'];
  await world.query(
    "CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (0, 'a'), (1, 'a'), (2, 'a'), (3, 'a')",
  );
  for (const [id, value] of values.entries()) {
    await (layout === 'hash'
      ? world.redis.hset(`t:${id}`, 'v', bytes(value))
      : world.redis.set(`t:${id}`, bytes(value)));
  }
  const workspace = await open({
    t: { ...T, layout, truth, coverage: 'full', ...(layout === 'string' && { value: 'v' }) },
  });
  expect(Object.values(await statuses(workspace))).toEqual(values.map(() => 'unreadable'));
});

test('a column that itself holds such bytes is compared', async ({ world, open }) => {
  await world.query(
    "CREATE TABLE t (id INT PRIMARY KEY, v TEXT, n INT); INSERT INTO t VALUES (1, X'0161', 1), (2, 'i:1;', 1)",
  );
  await world.redis.multi().hset('t:1', 'v', '\x01a', 'n', 2).hset('t:2', 'v', 'i:2;', 'n', 1).exec();
  expect(await statuses(await open({ t: T }))).toEqual({ 't:1': 'different', 't:2': 'different' });
});

test('a single value is read inside what its framework put around it', async ({ world, open }) => {
  const counts = [
    ...Object.values(rails).map(({ count }) => count),
    dialects.count,
    '{"value":3}',
    '{"value":3,"expires":1769850000000}',
  ];
  await world.query(
    `CREATE TABLE t (id INT PRIMARY KEY, v INT, name TEXT); INSERT INTO t VALUES ${counts.map((_, id) => `(${id}, 3, 'a";b 한글')`)}`,
  );
  for (const [id, count] of counts.entries()) await world.redis.set(`t:${id}`, bytes(count));
  await world.redis.set('name:1', bytes(igbinary.string));
  const single = { layout: 'string', truth: 'sql', coverage: 'full' };
  expect(await statuses(await open({ t: { ...T, layout: 'string', key: 'name:{id}', value: 'name' } }))).toEqual({});
  const workspace = await open({ t: { ...T, ...single, value: 'v' } });
  expect(await statuses(workspace)).toEqual({});

  await world.query('UPDATE t SET v = 4');
  expect(Object.values(await statuses(workspace))).toEqual(counts.map(() => 'different'));
  await applied(reconciling(workspace));
  const after = await world.redis.mget(counts.map((_, id) => `t:${id}`));
  expect(after).toContain('4L');
  expect(after).not.toContain('4');
});
