import { KEPT, type ServerForm, serverForm } from '../../shared/connection-form.ts';
import { KeyrowError } from '../../shared/errors.ts';
import { filled } from '../../shared/filled.ts';
import { msg } from '../../shared/messages/message.ts';
import { blockOf, type ConnectionBlock, type ConnectionSettings } from '../../shared/settings/connection.ts';
import type { Side } from '../../shared/settings/mapping.ts';
import { formatUrl, soleVariable, splitHostPort } from '../../shared/settings/url.ts';
import { sameSettings } from './file-edit.ts';
import { isPem, revealedForm } from './form-read.ts';

const PREFIXES = { redis: 'REDIS', sql: 'DB' };

/** A bare URL, unless there is more to say. */
export function shortest(block: ConnectionBlock): ConnectionSettings {
  const settings = filled(block);
  return Object.keys(settings).length === 1 ? settings.url : settings;
}

/** People paste `host:port` where the host is asked for. */
function hostAndPort({ host, port }: { host: string; port: string }) {
  const split = /^([^:]*|\[.*\])(:\d+)?$/.test(host) ? splitHostPort(host) : { host, port };
  return { host: split.host, port: split.port || port };
}

/** The fields that a URL gives their values. `said` is that URL alone, since only some say more than an address. */
function urlFields({ tls, mode, sentinel, ssh, readOnly, password, ...fields }: ServerForm, said: ServerForm) {
  const describesTls = !sameSettings({ ...said.tls, on: false }, serverForm().tls);
  return [fields, describesTls ? tls : tls.on, said.mode === 'sentinel' && [mode, sentinel.name, sentinel.nodes]];
}

/**
 * The settings that a form stands for. Each secret that was typed is added to `secrets`, and the settings name only
 * its variable, so the same file works from the command line. What is unchanged stays as it was written in `old`.
 */
export function settingsOf(
  side: Side,
  form: ServerForm,
  secrets: Map<string, string>,
  old?: ConnectionSettings,
): ConnectionSettings {
  const before = old === undefined ? serverForm() : revealedForm(side, old);
  const written: Partial<ConnectionBlock> = old === undefined ? {} : blockOf(old);

  function secret(suffix: string, typed: string, previous: string): string {
    if (typed === KEPT) return previous;
    if (typed === '' || soleVariable(typed)) return typed;
    const stem = soleVariable(previous) ?? `${PREFIXES[side]}_${suffix}`;
    let name = stem;
    // The environment wins over a saved value, so a name that it gives another value is of no use.
    for (let count = 2; (process.env[name] ?? secrets.get(name) ?? typed) !== typed; count++) name = `${stem}_${count}`;
    secrets.set(name, typed);
    return `\${${name}}`;
  }
  const kept = (typed: string, previous: string) => (typed === KEPT ? previous : typed);
  const keyFile = (suffix: string, typed: string, previous: string) =>
    isPem(typed) ? secret(suffix, typed, previous) : kept(typed, previous);

  function url(): string {
    const typed = kept(form.password, before.password);
    if (written.url && typed === before.password) {
      const said = revealedForm(side, written.url);
      if (sameSettings(urlFields(form, said), urlFields(before, said))) return written.url;
    }
    if (form.variable) return `\${${form.variable}}`;
    // A password from the file is not carried into a URL that Keyrow writes.
    const password = secret('PASSWORD', typed, before.password);
    const { host, port } = hostAndPort(form);
    const tls = form.tls.on ? form.tls : undefined;
    return formatUrl(side, { ...form, host: host || '127.0.0.1', port, password, tls });
  }

  function tls(inUrl: ServerForm['tls']): ConnectionBlock['tls'] {
    if (sameSettings(form.tls, inUrl)) return undefined;
    const { ca, cert, key, passphrase, servername, verify } = form.tls;
    const block = filled({
      ca: kept(ca, before.tls.ca),
      cert: kept(cert, before.tls.cert),
      key: keyFile('TLS_KEY', key, before.tls.key),
      passphrase: secret('TLS_PASSPHRASE', passphrase, before.tls.passphrase),
      servername,
      verify: verify ? undefined : false,
    });
    return Object.keys(block).length > 0 ? block : true;
  }

  function ssh(): ConnectionBlock['ssh'] {
    if (sameSettings(form.ssh, before.ssh)) return written.ssh;
    const { user, password, key, passphrase, hostKey } = form.ssh;
    const { host, port } = hostAndPort(form.ssh);
    if (!host) throw new KeyrowError('invalid', msg('workspace.sshTunnelNeedsHost'));
    return filled({
      host,
      port: /^\d+$/.test(port) ? Number(port) : port,
      user,
      password: secret('SSH_PASSWORD', password, before.ssh.password),
      key: keyFile('SSH_KEY', key, before.ssh.key),
      passphrase: secret('SSH_PASSPHRASE', passphrase, before.ssh.passphrase),
      hostKey,
    });
  }

  function sentinel(): ConnectionBlock['sentinel'] {
    const { name, username } = form.sentinel;
    if (!name) throw new KeyrowError('invalid', msg('workspace.sentinelNeedsMasterName'));
    const nodes = form.sentinel.nodes.split(/[\s,;]+/).filter(Boolean);
    const password = secret('SENTINEL_PASSWORD', form.sentinel.password, before.sentinel.password);
    const block = filled({ name, nodes: nodes.length > 0 ? nodes : undefined, username, password });
    return Object.keys(block).length === 1 ? name : block;
  }

  const address = url();
  const mode = side === 'redis' ? form.mode : 'detect';
  return shortest({
    url: address,
    tls: form.tls.on ? tls(revealedForm(side, address).tls) : undefined,
    ssh: form.ssh.on ? ssh() : undefined,
    sentinel: mode === 'sentinel' ? sentinel() : undefined,
    cluster: mode === 'cluster' || mode === 'node' ? mode === 'cluster' : undefined,
    allowPublicKeyRetrieval:
      side === 'sql' &&
      form.dialect === 'mysql' &&
      (form.allowPublicKeyRetrieval || written.allowPublicKeyRetrieval === false)
        ? form.allowPublicKeyRetrieval
        : undefined,
    readOnly: form.readOnly || undefined,
  });
}
