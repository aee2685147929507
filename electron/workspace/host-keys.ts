import { createHash, createHmac } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { KeyrowError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/message.ts';
import { type HostPort, showAddress } from '../stores/net/address.ts';
import type { TunnelSettings } from '../stores/net/tunnel.ts';
import { dataFile } from './data-file.ts';
import { resolvePath } from './disk.ts';
import { type OpenOptions, Unanswered } from './questions.ts';

const ACCEPTED = 'ssh-hosts.json';
/** By `host:port`: the fingerprint that the user accepted. OpenSSH's own file is only ever read. */
const accepted = dataFile(ACCEPTED, z.string());

const fingerprintOf = (key: Buffer): string =>
  `SHA256:${createHash('sha256').update(key).digest('base64').replace(/=+$/, '')}`;

function namesHost(patterns: string, name: string): boolean {
  const [, salt, hash] = /^\|1\|(.*)\|(.*)$/.exec(patterns) ?? [];
  if (salt) return createHmac('sha1', Buffer.from(salt, 'base64')).update(name).digest('base64') === hash;
  const matching = patterns.split(',').filter((pattern) => {
    const source = pattern.replace(/^!/, '').replace(/\W/g, (sign) => ({ '*': '.*', '?': '.' })[sign] ?? `\\${sign}`);
    return new RegExp(`^${source}$`, 'i').test(name);
  });
  return matching.length > 0 && !matching.some((pattern) => pattern.startsWith('!'));
}

async function readKnownHosts(path: string, { host, port }: HostPort) {
  const name = (port === 22 ? host : `[${host}]:${port}`).toLowerCase();
  const text = await readFile(path, 'utf8').catch(() => '');
  return [...text.matchAll(/^[ \t]*(@revoked[ \t]+)?([^\s#@]\S*)[ \t]+(\S+)[ \t]+(\S+)/gm)]
    .filter(([, , patterns = '']) => namesHost(patterns, name))
    .map(([, revoked, , type = '', key = '']) => ({
      revoked: revoked !== undefined,
      type,
      fingerprint: fingerprintOf(Buffer.from(key, 'base64')),
    }));
}

/**
 * A key must match each source that knows the server: the workspace's `hostKey`, and `known_hosts` or else the keys
 * accepted here. An unknown key is a question; a changed one is refused whatever the answer.
 */
export async function hostKeyCheck(
  address: HostPort,
  pinned: string | undefined,
  { host, answers, trust }: OpenOptions,
): Promise<Pick<TunnelSettings, 'checkHostKey' | 'knownKeyTypes'>> {
  const server = showAddress(address);
  const knownHosts = resolvePath('~/.ssh/known_hosts');
  const entries = await readKnownHosts(knownHosts, address);
  const listed = entries.filter(({ revoked }) => !revoked);

  async function checkHostKey(key: Buffer): Promise<void> {
    const fingerprint = fingerprintOf(key);
    const changed = (source: string) =>
      new KeyrowError('denied', msg('workspace.hostKeyChanged', { server, fingerprint, source }));
    if (entries.some((entry) => entry.revoked && entry.fingerprint === fingerprint)) {
      throw new KeyrowError('denied', msg('workspace.hostKeyRevoked', { server, knownHosts }));
    }
    if (pinned && pinned.replace(/=+$/, '') !== fingerprint) throw changed('ssh.hostKey');
    if (listed.some((entry) => entry.fingerprint === fingerprint)) return;
    if (listed.length > 0) throw changed(knownHosts);
    const before = (await accepted.read(host)).get(server);
    if (before && before !== fingerprint) throw changed(join(host.dataFolder, ACCEPTED));
    if (before || pinned) return;

    const id = `host key ${server} ${fingerprint}`;
    if (!trust && answers?.[id] === undefined) {
      const message = msg('workspace.sshServerNotKnownYet', { server, fingerprint });
      const advice = msg('workspace.ifRight');
      throw new Unanswered('refused', { kind: 'hostKey', id, message, host: server, fingerprint }, advice);
    }
    await accepted.update(host, (keys) => keys.set(server, fingerprint));
  }

  return { checkHostKey, knownKeyTypes: pinned ? [] : listed.map(({ type }) => type) };
}
