import { existsSync } from 'node:fs';
import { cp, readFile, rm } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join, relative } from 'node:path';
import { run } from '../features/demo/servers/install.ts';
import { PrivateServer } from '../features/demo/servers/private-server.ts';
import { librariesIn, tool } from './tools.ts';
import type { World } from './world.ts';

export async function makeSshKey(path: string, passphrase = '', type = 'ed25519') {
  await rm(path, { force: true });
  const keygen = await tool('ssh-keygen', 'openssh-client');
  await run(keygen.path, ['-q', '-t', type, '-a', '1', '-N', passphrase, '-C', '', '-f', path]);
  return (await readFile(`${path}.pub`, 'utf8')).trim();
}

/**
 * OpenSSH on loopback, which lets `key` in. It never runs as root, where it would need a system account and a
 * folder in /run: root starts it as `daemon`.
 */
export async function startSshd(world: World, { passphrase = '', options = [] } = {}) {
  const sshd = await tool('sshd', 'openssh-server');
  const isRoot = userInfo().uid === 0;
  const key = join(world.folder, 'id_test');
  await makeSshKey(key, passphrase);

  async function makeHostKeys(folder: string) {
    const keys = { ed25519: '', ecdsa: '' };
    for (const type of Object.keys(keys)) keys[type] = await makeSshKey(join(folder, type), '', type);
    if (isRoot) await run('chown', ['-R', 'daemon', folder]);
    return keys;
  }

  let hostKeys: Awaited<ReturnType<typeof makeHostKeys>>;
  const server = await PrivateServer.start({
    program: 'env',
    async prepare(folder) {
      // The cache may lie in a home folder that `daemon` cannot enter.
      for (const part of ['usr/sbin', 'usr/lib', 'lib']) {
        if (!sshd.root || !existsSync(join(sshd.root, part))) continue;
        await cp(join(sshd.root, part), join(folder, 'root', part), { recursive: true, verbatimSymlinks: true });
      }
      await cp(`${key}.pub`, join(folder, 'authorized_keys'));
      hostKeys = await makeHostKeys(folder);
    },
    args({ folder, host, port }) {
      const root = join(folder, 'root');
      const helpers = { SshdSessionPath: 'sshd-session', SshdAuthPath: 'sshd-auth' };
      const settings = [
        ...options,
        `ListenAddress=${host}:${port}`,
        `HostKey=${folder}/ed25519`,
        `HostKey=${folder}/ecdsa`,
        `AuthorizedKeysFile=${folder}/authorized_keys`,
        'StrictModes=no',
        'PidFile=none',
        ...Object.entries(helpers)
          .map(([setting, name]) => [setting, join(root, 'usr/lib/openssh', name)])
          .filter(([, path]) => existsSync(path))
          .map((pair) => pair.join('=')),
      ];
      return [
        `LD_LIBRARY_PATH=${librariesIn(root)}`,
        ...(isRoot ? ['setpriv', '--reuid=daemon', '--regid=daemon', '--clear-groups'] : []),
        sshd.root ? join(root, relative(sshd.root, sshd.path)) : sshd.path,
        ...['-D', '-e', '-f', '/dev/null', ...settings.flatMap((setting) => ['-o', setting])],
      ];
    },
    ready: /Server listening/,
  });
  world.onClose(() => server.stop());

  return {
    server,
    hostKeys,
    /** The `ssh` block of a connection. */
    settings: { host: server.host, port: server.port, user: isRoot ? 'daemon' : userInfo().username, key },
    async changeHostKey() {
      await makeHostKeys(server.folder);
      await server.restart();
    },
  };
}
