import { readFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { KeyrowError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/message.ts';
import { type SshSettings, sshBlockOf } from '../../shared/settings/connection.ts';
import { soleVariable } from '../../shared/settings/url.ts';
import { hostPort } from '../stores/net/address.ts';
import { LoginError } from '../stores/net/failures.ts';
import { Tunnel, type TunnelSettings } from '../stores/net/tunnel.ts';
import type { ConnectionReader } from './connection-reader.ts';
import { resolvePath } from './disk.ts';
import { hostKeyCheck } from './host-keys.ts';

const USUAL_KEYS = ['id_ed25519', 'id_ecdsa', 'id_rsa'];
const WINDOWS_AGENT = '\\\\.\\pipe\\openssh-ssh-agent';

type SshCredentials = Pick<TunnelSettings, 'keys' | 'agent'>;

async function namedKey(reader: ConnectionReader, ssh: SshSettings & { key: string }): Promise<SshCredentials> {
  const key = await reader.pem(ssh.key, 'workspace.sshKey');
  const passphrase = reader.secret('ssh.passphrase', ssh.passphrase);
  const parsed = (await import('ssh2')).utils.parseKey(key, passphrase);
  if (parsed instanceof Error && /passphrase/i.test(parsed.message)) {
    throw new LoginError(
      'ssh.passphrase',
      passphrase ? msg('workspace.sshKeyPassphraseWrong') : msg('workspace.sshKeyNeedsPassphrase'),
    );
  }
  if (parsed instanceof Error || !parsed.isPrivateKey()) {
    throw new KeyrowError('invalid', msg('workspace.badPrivateKey'));
  }
  return { keys: [{ key, passphrase }] };
}

/** What `ssh` would try. A key with a passphrase works here only through the agent. */
async function usualIdentity(reader: ConnectionReader): Promise<SshCredentials> {
  reader.exposed.push(msg('workspace.yourSshIdentity'));
  const texts = await Promise.all(
    USUAL_KEYS.map((name) => readFile(resolvePath(`~/.ssh/${name}`), 'utf8').catch(() => '')),
  );
  return {
    agent: process.env.SSH_AUTH_SOCK ?? (process.platform === 'win32' ? WINDOWS_AGENT : undefined),
    keys: texts.filter(Boolean).map((key) => ({ key })),
  };
}

export async function readTunnel(reader: ConnectionReader, written: string | SshSettings): Promise<Tunnel> {
  const ssh = sshBlockOf(typeof written === 'string' && soleVariable(written) ? reader.text(written) : written);
  if (ssh.user?.includes(':')) throw new KeyrowError('invalid', msg('workspace.passwordBesideUser'));
  const address = hostPort({ host: reader.text(ssh.host), port: reader.text(String(ssh.port ?? '')) }, 22);
  const { key } = ssh;
  const identity = key
    ? await namedKey(reader, { ...ssh, key })
    : ssh.password
      ? { keys: [] }
      : await usualIdentity(reader);
  return new Tunnel({
    address,
    username: ssh.user ? reader.text(ssh.user) : userInfo().username,
    password: reader.secret('ssh.password', ssh.password),
    ...identity,
    ...(await hostKeyCheck(address, ssh.hostKey && reader.text(ssh.hostKey), reader.options)),
  });
}
