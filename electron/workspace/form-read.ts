import { type ConnectionForm, KEPT, type ServerForm, serverForm, withUrl } from '../../shared/connection-form.ts';
import { blockOf, type ConnectionSettings, sshBlockOf } from '../../shared/settings/connection.ts';
import type { Side } from '../../shared/settings/mapping.ts';
import { soleVariable } from '../../shared/settings/url.ts';
import type { WorkspaceSettings } from '../../shared/settings/workspace.ts';

/** The settings as form fields, with any secret that is written in them. */
export function revealedForm(side: Side, settings: ConnectionSettings): ServerForm {
  const { url, tls, ssh, sentinel, cluster, readOnly, allowPublicKeyRetrieval } = blockOf(settings);
  const fromUrl = withUrl(serverForm(), side, url);
  const tunnel = ssh === undefined ? undefined : sshBlockOf(ssh);
  const watcher = typeof sentinel === 'string' ? { name: sentinel } : sentinel;
  const clusterMode = cluster ? 'cluster' : 'node';
  return serverForm({
    ...fromUrl,
    readOnly,
    allowPublicKeyRetrieval: allowPublicKeyRetrieval ?? fromUrl.allowPublicKeyRetrieval,
    mode: watcher ? 'sentinel' : cluster === undefined ? fromUrl.mode : clusterMode,
    sentinel: {
      ...watcher,
      name: watcher?.name ?? fromUrl.sentinel.name,
      nodes: watcher?.nodes?.join(', ') ?? fromUrl.sentinel.nodes,
    },
    tls: { ...fromUrl.tls, ...(tls && { on: true, verify: true }), ...(typeof tls === 'object' && tls) },
    ssh: tunnel && { ...tunnel, port: String(tunnel.port ?? ''), on: true },
  });
}

export const isPem = (text: string): boolean => text.includes('-----BEGIN ');

function serverFormOf(side: Side, settings: ConnectionSettings): ServerForm {
  const form = revealedForm(side, settings);
  const { tls, ssh, sentinel } = form;
  const hide = (secret: string) => (secret === '' || soleVariable(secret) ? secret : KEPT);
  const hidePem = (file: string) => (isPem(file) ? KEPT : file);
  return {
    ...form,
    password: hide(form.password),
    sentinel: { ...sentinel, password: hide(sentinel.password) },
    tls: {
      ...tls,
      ca: hidePem(tls.ca),
      cert: hidePem(tls.cert),
      key: hidePem(tls.key),
      passphrase: hide(tls.passphrase),
    },
    ssh: { ...ssh, password: hide(ssh.password), key: hidePem(ssh.key), passphrase: hide(ssh.passphrase) },
  };
}

/** What the window may see of a file's connections: the names of variables, and never a secret. */
export const formOf = ({ name = '', color, rateLimit, redis, sql }: WorkspaceSettings): ConnectionForm => ({
  name,
  color,
  rateLimit,
  redis: serverFormOf('redis', redis),
  sql: sql === undefined ? undefined : serverFormOf('sql', sql),
});
