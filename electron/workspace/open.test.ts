// biome-ignore-all lint/suspicious/noTemplateCurlyInString: workspace files name variables this way
import { appendFile, lstat, readFile, rename, symlink, writeFile } from 'node:fs/promises';
import { afterEach, expect, vi } from 'vitest';
import { blockOf } from '../../shared/settings/connection.ts';
import { test } from '../testing/test.ts';
import { ConnectionReader, NO_FILE } from './connection-reader.ts';
import { nodeHost } from './node-host.ts';
import { openWorkspace } from './open.ts';
import { sqlTargets } from './targets.ts';

afterEach(() => vi.unstubAllEnvs());

const PRODUCTS = { table: 'products', key: 'product:{id}' };

test('a variable is taken literally, and an unset one is named with its line', async ({ world, open }) => {
  const password = 'p@ss/w#rd%40 ${X}?a=';
  await world.redis.config('SET', 'requirepass', password);
  const redis = world.redisUrl.replace('//', '//:${SHOP_PASSWORD}@');
  await expect(open({}, { redis })).rejects.toThrow(/line 2: redis.url: The variable SHOP_PASSWORD is not set/);
  vi.stubEnv('SHOP_PASSWORD', password);
  expect(await (await open({}, { redis })).redis.call('PING')).toBe('PONG');
  await expect(open({}, { redis: redis.replace(/0$/, '99') })).rejects.toThrow(/line 2: redis: .* no database 99/);
  await expect(open({}, { redis: 'redis://h:port' })).rejects.toThrow(/line 2: redis.url: The port/);
  vi.stubEnv('SHOP_DB', '');
  await expect(open({}, { redis: redis.replace(/0$/, '${SHOP_DB}') })).rejects.toThrow('${SHOP_DB} has no value');
  vi.stubEnv('SHOP_URL', `redis://:${encodeURIComponent(password)}@127.0.0.1:${world.redisServer.port}/1`);
  expect((await open({}, { redis: '${SHOP_URL}' })).redis.db).toBe(1);
});

test('a mapping is saved through a link, and the others keep their identity', async ({ world }) => {
  await rename(await world.writeConfig({ products: PRODUCTS }), `${world.configPath}.real`);
  await symlink(`${world.configPath}.real`, world.configPath);
  const workspace = await openWorkspace(world.configPath, { host: world.host });
  world.onClose(() => workspace.close());
  const { products } = workspace.settings.mappings;

  await Promise.all([workspace.saveMapping('a', PRODUCTS), workspace.saveMapping('b', PRODUCTS)]);
  await workspace.saveMapping('c', PRODUCTS, 'a');
  await expect(workspace.saveMapping('b', PRODUCTS, 'c')).rejects.toThrow('already is a mapping named "b"');

  expect(Object.keys(workspace.settings.mappings)).toEqual(['products', 'c', 'b']);
  expect(workspace.settings.mappings.products).toBe(products);
  expect(await workspace.differsFromFile()).toBe(false);
  expect((await lstat(world.configPath)).isSymbolicLink()).toBe(true);
});

test('an edit made outside is never overwritten', async ({ world, open }) => {
  const workspace = await open({ products: PRODUCTS });
  const text = () => readFile(world.configPath, 'utf8');
  await appendFile(world.configPath, '    ttl: 1h # by hand\n');

  await expect(workspace.saveMapping('products', { ...PRODUCTS, truth: 'sql' })).rejects.toMatchObject({
    code: 'conflict',
  });
  await expect(workspace.removeMapping('products')).rejects.toMatchObject({ code: 'conflict' });
  await workspace.saveMapping('other', PRODUCTS);
  expect(await text()).toMatch(/ttl: 1h # by hand\n {2}other:/);
  expect(await workspace.differsFromFile()).toBe(true);

  await writeFile(world.configPath, 'half: [typed');
  await expect(workspace.removeMapping('other')).rejects.toThrow('not valid YAML');
  expect(await text()).toBe('half: [typed');
});

test.for([
  ['mysql://app@127.0.0.1/shop', true],
  ['mysql://app@db.invalid/shop', false],
  ['mysql://app@127.0.0.1.invalid/shop', false],
  ['mysql://app@db.invalid/shop?allowPublicKeyRetrieval=true', true],
  [{ url: 'mysql://app@db.invalid/shop', allowPublicKeyRetrieval: true }, true],
  [{ url: 'mysql://app@db.invalid/shop', ssh: { host: 'bastion.invalid', password: 'x' } }, true],
])("MySQL's public key is fetched only where it cannot be forged, or on request: %j", async ([settings, allowed]) => {
  vi.stubEnv('HOME', '/nonexistent');
  const reader = await ConnectionReader.create('sql', { path: NO_FILE }, { host: nodeHost() });
  expect((await sqlTargets(reader, blockOf(settings))).first.allowPublicKeyRetrieval).toBe(allowed);
});
