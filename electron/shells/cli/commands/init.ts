import { dirname, relative, resolve } from 'node:path';
import type { Command } from 'commander';
import { type ServerForm, serverForm, withUrl } from '../../../../shared/connection-form.ts';
import { filled } from '../../../../shared/filled.ts';
import { sshBlockOf } from '../../../../shared/settings/connection.ts';
import type { Side } from '../../../../shared/settings/mapping.ts';
import { notesOn, parseUrl, soleVariable, VARIABLE } from '../../../../shared/settings/url.ts';
import { createWorkspace } from '../../../workspace/configure.ts';
import { workspacePath } from '../../../workspace/places.ts';
import { addCommand, type CommonOptions } from '../command.ts';
import { printUrlNotes, withQuestions } from '../open.ts';
import { printJson, printText } from '../output.ts';

type TlsOption = `${Side}${'Ca' | 'Cert' | 'Key' | 'Servername'}`;

interface Options extends CommonOptions, Partial<Record<TlsOption | 'sql' | 'ssh' | 'sshKey' | 'sentinel', string>> {
  redis: string;
  readOnly?: boolean;
}

function formOf(side: Side, url: string, options: Options, path: string): ServerForm {
  /** A file beside the workspace file is named relative to it, so that both can be committed. */
  const file = (typed: string | undefined) => {
    const near = typed && relative(dirname(path), typed);
    return typed && near?.startsWith('..') ? resolve(typed) : near;
  };
  const fromUrl = withUrl(serverForm(), side, url);
  if (!soleVariable(url)) printUrlNotes({ [side]: notesOn(parseUrl(side, url)) });
  const tls = filled({
    ca: file(options[`${side}Ca`] ?? fromUrl.tls.ca),
    cert: file(options[`${side}Cert`] ?? fromUrl.tls.cert),
    key: file(options[`${side}Key`] ?? fromUrl.tls.key),
    servername: options[`${side}Servername`],
  });
  const ssh = options.ssh === undefined ? undefined : sshBlockOf(options.ssh);
  return serverForm({
    ...fromUrl,
    readOnly: options.readOnly,
    tls: { ...fromUrl.tls, ...tls, on: fromUrl.tls.on || Object.values(tls).some(Boolean) },
    ssh: ssh && { ...ssh, on: true, port: String(ssh.port ?? ''), key: file(options.sshKey) },
    ...(options.sentinel && { mode: 'sentinel', sentinel: { ...fromUrl.sentinel, name: options.sentinel } }),
  });
}

export function register(program: Command): void {
  const command = addCommand(program, 'init', 'check connections and write a new workspace file for them')
    .requiredOption('--redis <url>', 'such as redis://127.0.0.1:6379/0, or rediss:// for TLS')
    .option('--sql <url>', 'such as mysql://app@127.0.0.1:3306/shop')
    .option('--ssh <user@host:port>', 'reach both stores through this SSH server')
    .option('--ssh-key <file>', 'the private key; by default your SSH agent')
    .option('--sentinel <name>', "the master's name, if the Redis URL is a Sentinel's")
    .option('--read-only', 'refuse every write');
  for (const side of ['redis', 'sql']) {
    command
      .option(`--${side}-ca <file>`, 'use TLS, and trust this certificate authority')
      .option(`--${side}-cert <file>`, 'the client certificate')
      .option(`--${side}-key <file>`, "the client certificate's key")
      .option(`--${side}-servername <name>`, "the name on the server's certificate");
  }

  command.action(async (options: Options) => {
    const path = workspacePath(options.config);
    const redis = formOf('redis', options.redis, options, path);
    const sql = options.sql === undefined ? undefined : formOf('sql', options.sql, options, path);
    const workspace = await withQuestions(options, (given) => createWorkspace(path, { name: '', redis, sql }, given));
    await workspace.close();
    printUrlNotes(workspace.notes);

    const named = [...JSON.stringify(workspace.settings).matchAll(VARIABLE)].map(([, name]) => name);
    const variables = [...new Set(named)];
    if (options.json) return printJson({ type: 'workspace', path, variables });
    printText(`Connected, and wrote ${path}.`);
    if (variables.length > 0)
      printText(`It holds no password: it reads ${variables.join(', ')} from the environment or .env.`);
  });
}
