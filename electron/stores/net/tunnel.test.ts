import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import ssh2 from 'ssh2';
import { afterEach, expect, vi } from 'vitest';
import { run } from '../../features/demo/servers/install.ts';
import { freePort } from '../../features/demo/servers/private-server.ts';
import { useCluster } from '../../testing/cluster.ts';
import { makeSshKey, startSshd } from '../../testing/sshd.ts';
import { scanAll, storesOf } from '../../testing/stores.ts';
import { test as base } from '../../testing/test.ts';
import { tool } from '../../testing/tools.ts';
import { cachePath } from '../../workspace/node-host.ts';
import { openWorkspace } from '../../workspace/open.ts';
import { driverOptions } from '../sql/mysql/driver.ts';

/** No test reads the real ~/.ssh or talks to the real agent. */
const test = base.extend({
  through: async ({ world }, use) => {
    vi.stubEnv('XDG_CACHE_HOME', dirname(cachePath()));
    vi.stubEnv('HOME', world.folder);
    vi.stubEnv('SSH_AUTH_SOCK', undefined);
    await use(async (ssh, options = {}) => {
      const path = await world.writeConfig(
        {},
        { redis: { url: world.redisUrl, ssh }, sql: { url: world.sqlUrl, ssh } },
      );
      const workspace = await openWorkspace(path, { host: world.host, ...options });
      world.onClose(() => workspace.close());
      return workspace;
    });
  },
});
afterEach(() => vi.unstubAllEnvs());

test('both stores work through a tunnel, under their own labels, and so does a driver of its own', async ({
  world,
  through,
}) => {
  const { settings } = await startSshd(world, { passphrase: 'sesame' });
  await expect(through(settings)).rejects.toMatchObject({ question: { kind: 'password', id: 'redis.ssh.passphrase' } });
  await expect(through({ ...settings, key: `${settings.key}.pub` })).rejects.toThrow('must be a private key');

  const { redis, sql } = await through({ ...settings, passphrase: 'sesame' }, { trust: true });
  const big = 'x'.repeat(3_000_000);
  await redis.call('SET', 'big', big);
  expect((await redis.call('GET', 'big')) === big).toBe(true);
  expect((await sql.rows("SELECT REPEAT('x', 3000000)"))[0][0] === big).toBe(true);
  expect(`redis://${redis.label}`).toBe(world.redisUrl);

  const own = await createConnection(driverOptions(sql.target()));
  expect((await own.query('SELECT 7 AS n'))[0]).toEqual([{ n: 7 }]);
  await own.end();

  await world.redisServer.kill();
  await expect.poll(() => redis.call('PING').catch(String)).toMatch(/Cannot reach .* from the SSH server .*refused/);
  await world.redisServer.restart();
  expect(await redis.call('PING')).toBe('PONG');
});

test('an unknown host key is a question, and a changed one is refused even with --trust', async ({
  world,
  through,
}) => {
  const sshd = await startSshd(world);
  const { question } = await through(sshd.settings).catch((error) => error);
  const keygen = await tool('ssh-keygen', 'openssh-client');
  expect(await run(keygen.path, ['-lf', join(sshd.server.folder, 'ed25519.pub')])).toContain(question.fingerprint);
  await expect(through({ ...sshd.settings, hostKey: 'SHA256:other' })).rejects.toThrow(/has changed.*ssh\.hostKey/);
  await through({ ...sshd.settings, hostKey: question.fingerprint });
  await through(sshd.settings, { answers: { [question.id]: 'yes' } });
  await through(sshd.settings);

  await sshd.changeHostKey();

  await expect(through(sshd.settings, { trust: true })).rejects.toMatchObject({
    code: 'denied',
    message: expect.stringMatching(/host key of the SSH server .* has changed.*ssh-hosts\.json/),
  });
});

test("OpenSSH's known_hosts and agent are used, as ssh would", async ({ world, through }) => {
  const sshd = await startSshd(world);
  const { host, port, user, key } = sshd.settings;
  const knownHosts = join(world.folder, '.ssh', 'known_hosts');
  await mkdir(join(world.folder, '.ssh'));
  await writeFile(knownHosts, `# known by its second key only\n[${host}]:${port} ${sshd.hostKeys.ecdsa}\n`);
  await run((await tool('ssh-keygen', 'openssh-client')).path, ['-H', '-f', knownHosts]);
  const ssh = `${user}@${host}:${port}`;
  await expect(through(ssh)).rejects.toThrow(`accepts no key or password given for "${user}"`);

  const socket = join(world.folder, 'agent');
  const agent = spawn((await tool('ssh-agent', 'openssh-client')).path, ['-D', '-a', socket]);
  world.onClose(() => agent.kill());
  await once(agent.stdout, 'data');
  vi.stubEnv('SSH_AUTH_SOCK', socket);
  await run((await tool('ssh-add', 'openssh-client')).path, [key]);
  expect(await (await through(ssh)).redis.call('PING')).toBe('PONG');

  await sshd.changeHostKey();
  await expect(through(ssh, { trust: true })).rejects.toThrow(/has changed.*known_hosts/);
});

test('a whole cluster is reached through one tunnel', async ({ world, through }) => {
  await useCluster(world);
  const { redis } = await through((await startSshd(world)).settings, { trust: true });
  await redis.batch(['a', 'b', 'c'].map((key) => ['SET', key, 1]));
  expect(await scanAll(redis)).toEqual(new Set(['a', 'b', 'c']));
});

test('an SSH server that is down, or that forbids forwarding, is named', async ({ world, through }) => {
  const { settings } = await startSshd(world, { options: ['AllowTcpForwarding=no'] });
  await expect(through(settings, { trust: true })).rejects.toThrow('does not allow forwarding');
  await expect(through({ ...settings, port: await freePort() })).rejects.toThrow(/the SSH server .* refused/);
});

// OpenSSH checks passwords against system accounts, so this server is the ssh2 library's.
test('a password logs in, and a tunnel that was cut is opened again', async ({ world, through }) => {
  await makeSshKey(join(world.folder, 'host'));
  const clients = [];
  const server = new ssh2.Server({ hostKeys: [await readFile(join(world.folder, 'host'))] }, (client) => {
    clients.push(client.on('error', () => {}));
    client.on('authentication', (login) => (login.password === 'p@ss' ? login.accept() : login.reject(['password'])));
    client.on('tcpip', (accept, _reject, { destIP, destPort }) => {
      const [channel, socket] = [accept(), connect(destPort, destIP)];
      channel.pipe(socket.on('error', () => {})).pipe(channel);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  world.onClose(() => void server.close());
  const ssh = { host: '127.0.0.1', port: server.address().port, user: 'ann' };
  await expect(through(ssh, { trust: true })).rejects.toMatchObject({ question: { id: 'redis.ssh.password' } });

  const { redis, sql } = await storesOf(world, {
    redis: { url: world.redisUrl, ssh: { ...ssh, password: 'p@ss' } },
    sql: { url: world.sqlUrl, ssh: { ...ssh, password: 'p@ss' } },
  });
  const listener = await (await redis.masterOf('k')).session();
  expect(await listener.call('PING')).toBe('PONG');
  const lock = await sql.connect('read');
  for (const client of clients) client.end();

  await expect.poll(() => [listener.isOpen, lock.ended.aborted]).toEqual([false, true]);
  await expect.poll(() => redis.call('PING')).toBe('PONG');
  await expect.poll(() => sql.rows('SELECT 1')).toEqual([['1']]);
});
