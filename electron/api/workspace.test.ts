// biome-ignore-all lint/suspicious/noTemplateCurlyInString: workspace files name variables this way
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, expect, vi } from 'vitest';
import { serverForm, withUrl } from '../../shared/connection-form.ts';
import { test } from '../testing/test.ts';
import { readWorkspaceFile } from '../workspace/file.ts';
import { openWorkspace } from '../workspace/open.ts';
import { savedSecrets } from '../workspace/secrets.ts';

afterEach(() => vi.unstubAllEnvs());

const PASSWORD = 'hunter2@/%';
const flip = (bytes) => bytes.map((byte) => byte ^ 0xff);
const vault = {
  encrypt: async (secret) => flip(Buffer.from(secret)),
  decrypt: async (sealed) => flip(Buffer.from(sealed)).toString(),
};

async function everythingOnDisk(world) {
  const entries = await readdir(world.folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return (await Promise.all(files.map((file) => readFile(file, 'utf8')))).join('\n');
}

async function lockedForm(world) {
  await world.redis.config('SET', 'requirepass', PASSWORD);
  const redis = { ...withUrl(serverForm(), 'redis', world.redisUrl), password: PASSWORD };
  return { redis, sql: withUrl(serverForm(), 'sql', world.sqlUrl) };
}

test('a typed password goes to the keyring, and the file names a variable for it', async ({ world, api, backend }) => {
  world.host.vault = vault;
  const form = await lockedForm(world);
  await expect(
    api.workspace.create({ form: { ...form, sql: { ...form.sql, database: 'none' } }, path: world.folder }),
  ).rejects.toThrow('no database');
  expect(await everythingOnDisk(world)).toBe('');

  await api.workspace.create({ form, path: world.folder, remember: true });

  expect(await everythingOnDisk(world)).not.toContain('hunter2');
  expect(JSON.stringify(backend.session.state)).not.toContain('hunter2');
  expect((await readWorkspaceFile(world.configPath)).settings.redis).toBe(
    world.redisUrl.replace('//', '//:${REDIS_PASSWORD}@'),
  );
  await expect(api.workspace.create({ form, path: world.folder })).rejects.toThrow('exists already');

  const nextLaunch = () => openWorkspace(world.configPath, { host: { ...world.host } });
  await (await nextLaunch()).close();
  expect(await api.workspace.recent()).toMatchObject([{ path: world.configPath }]);
  await api.workspace.forget({ path: world.configPath });
  await expect(nextLaunch()).rejects.toThrow('REDIS_PASSWORD is not set');
});

test('without a keyring a password lasts for this launch, and a wrong one is asked again', async ({ world, api }) => {
  vi.stubEnv('REDIS_PASSWORD', 'that of another server');
  await api.workspace.create({ form: await lockedForm(world), remember: true });
  const [{ path }] = await api.workspace.recent();
  expect(await api.workspace.open({ path })).toEqual({ result: null });
  expect(await everythingOnDisk(world)).not.toContain('hunter2');

  await world.redis.config('SET', 'requirepass', 'rotated');
  const { question } = await api.workspace.open({ path });
  expect(question).toMatchObject({ kind: 'password', message: expect.stringContaining('wrong password') });
  expect(await api.workspace.open({ path, answers: { [question.id]: 'rotated' } })).toEqual({ result: null });
});

test('a password that is written in the file stays there, and never reaches the window', async ({ world, api }) => {
  await lockedForm(world);
  const path = await world.writeConfig({}, { redis: world.redisUrl.replace('//', `//:${PASSWORD}@`), rateLimit: 500 });
  const text = await readFile(path, 'utf8');
  const basedOn = await api.workspace.form({ path });
  expect(JSON.stringify(basedOn)).not.toContain('hunter2');
  expect((await api.workspace.test({ side: 'redis', server: basedOn.redis, path })).result).toMatch(
    /^(Redis|Valkey) \d/,
  );

  await api.workspace.update({ path, basedOn, form: { ...basedOn, color: 'red' } });
  expect(await readFile(path, 'utf8')).toBe(`${text}color: red\n`);
  await expect(api.workspace.update({ path, basedOn, form: basedOn })).rejects.toMatchObject({ code: 'conflict' });

  const now = await api.workspace.form({ path });
  await api.workspace.update({ path, basedOn: now, form: { ...now, redis: { ...now.redis, database: '1' } } });
  expect(await everythingOnDisk(world)).not.toContain('hunter2');
});

test('the read-only switch reaches the file and the stores, and leaves no trace when off', async ({
  world,
  api,
  backend,
}) => {
  const onLeave = vi.fn();
  const before = await backend.session.open(await world.writeConfig(), { onLeave });
  const text = await readFile(world.configPath, 'utf8');

  await api.workspace.setReadOnly({ readOnly: true });
  expect(backend.session.state.readOnly).toBe(true);
  await expect(backend.session.workspace.redis.call('SET', 'k', 1)).rejects.toMatchObject({ code: 'refused' });
  await expect(before.redis.call('SET', 'k', 1)).rejects.toThrow('is closed');
  await api.workspace.setReadOnly({ readOnly: false });
  expect(await readFile(world.configPath, 'utf8')).toBe(text);

  await writeFile(join(world.folder, 'broken.yaml'), ':');
  await expect(api.workspace.open({ path: join(world.folder, 'broken.yaml') })).rejects.toMatchObject({
    code: 'invalid',
  });
  expect(await backend.session.workspace.redis.call('PING')).toBe('PONG');
  expect(onLeave).not.toHaveBeenCalled();
  await api.workspace.close();
  expect([onLeave.mock.calls.length, await api.workspace.recent()]).toEqual([1, []]);
});

const PEM = (kind) =>
  `-----BEGIN ${kind}-----\n${kind === 'CERTIFICATE' ? 'public' : 'hunter2'}\n-----END ${kind}-----`;
const EXPORTS = {
  'Redis Insight': {
    text: JSON.stringify([
      { name: 'Broken', port: 6379 },
      {
        name: 'Staging',
        host: 'a.invalid',
        port: 26379,
        db: 2,
        username: null,
        password: 'hunter2-sentinel',
        tls: true,
        caCert: { certificate: PEM('CERTIFICATE') },
        ssh: true,
        sshOptions: { host: 'b.invalid', port: 22, username: 'ann', privateKey: PEM('OPENSSH PRIVATE KEY') },
        sentinelMaster: { name: 'shop', password: 'hunter2' },
      },
    ]),
    redis: {
      url: 'rediss://:${REDIS_PASSWORD}@a.invalid:26379/2',
      tls: { ca: PEM('CERTIFICATE') },
      ssh: { host: 'b.invalid', port: 22, user: 'ann', key: '${REDIS_SSH_KEY}' },
      sentinel: { name: 'shop', password: '${REDIS_SENTINEL_PASSWORD}' },
    },
  },
  'Another Redis Desktop Manager': {
    text: btoa(
      JSON.stringify({
        connections: [
          { name: 'Broken', host: 'a.invalid', port: 'x' },
          {
            name: 'Staging',
            host: 'a.invalid',
            port: '7000',
            auth: 'hunter2',
            cluster: true,
            connectionReadOnly: true,
            sslOptions: { ca: '/ca.pem', key: '' },
          },
        ],
      }),
    ),
    redis: { url: 'rediss://:${REDIS_PASSWORD}@a.invalid:7000', tls: { ca: '/ca.pem' }, cluster: true, readOnly: true },
  },
  Racompass: {
    text: JSON.stringify([
      { name: 'Broken', host: null, totalDb: 16 },
      {
        ...{ name: 'Staging', host: 'a.invalid', port: 26379, db: 3, password: 'hunter2', type: 'sentinel' },
        ...{ ssl: true, caCert: '/ca.pem', caCertBookmark: 'Ym9v', certificate: '/me.pem', keyFile: '/me.key' },
        ...{ ssh: true, sshHost: 'b.invalid', sshUser: 'ann', sshKeyFile: '/id', sshKeyPassphrase: 'hunter2-key' },
        sentinelOptions: { name: 'shop', sentinelPassword: 'hunter2-sentinel', tls: { ca: null } },
      },
    ]),
    redis: {
      url: 'rediss://:${REDIS_PASSWORD}@a.invalid:26379/3',
      tls: { ca: '/ca.pem', cert: '/me.pem', key: '/me.key' },
      ssh: { host: 'b.invalid', user: 'ann', key: '/id', passphrase: '${REDIS_SSH_PASSPHRASE}' },
      sentinel: { name: 'shop', password: '${REDIS_SENTINEL_PASSWORD}' },
    },
  },
  'Redis Desktop Manager': {
    text: `\ufeff${JSON.stringify([
      { name: 'Broken', host: 7 },
      {
        type: 'group',
        name: 'Work',
        connections: [
          {
            name: 'Staging',
            host: '::1',
            port: 6379,
            auth: 'hunter2',
            ssh_host: 'b.invalid',
            ssh_user: 'ann',
            ssh_password: 'hunter2-ssh',
          },
        ],
      },
    ])}`,
    redis: {
      url: 'redis://:${REDIS_PASSWORD}@[::1]:6379',
      ssh: { host: 'b.invalid', user: 'ann', password: '${REDIS_SSH_PASSWORD}' },
    },
  },
};

test.for(Object.keys(EXPORTS))(
  '%s: usable entries come in once, with their passwords in the keyring',
  async (tool, { world, api }) => {
    world.host.vault = vault;
    const { text, redis } = EXPORTS[tool];
    await api.workspace.importConnections({ text });
    expect(await api.workspace.importConnections({ text })).toEqual({
      tool,
      imported: ['Staging'],
      skipped: [{ name: 'Broken', reason: expect.stringMatching(/host|port/) }],
      notes: [],
      passwordsInMemory: false,
    });
    const [{ path }, ...others] = await api.workspace.recent();
    expect([(await readWorkspaceFile(path)).settings.redis, others]).toEqual([redis, []]);
    expect((await savedSecrets({ ...world.host }, path)).get('REDIS_PASSWORD')).toBe('hunter2');
    expect(await everythingOnDisk(world)).not.toContain('hunter2');
    await expect(api.workspace.importConnections({ text: text.slice(0, 40) })).rejects.toThrow(
      text.includes('{') ? 'not valid JSON' : 'not an export',
    );
  },
);
