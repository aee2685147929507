import { z } from 'zod';
import { zodMsg } from '../messages/message.ts';
import { choice } from './choice.ts';
import { splitHostPort } from './url.ts';

const text = z.string(zodMsg('workspace.mustBeText')).min(1, zodMsg('workspace.mustNotBeEmpty'));
const secret = z.string(zodMsg('settings.mustBeText'));
const flag = z.boolean(zodMsg('workspace.mustBeBoolean'));

export const tlsBlock = z.strictObject({
  ca: text.optional().describe("File with the certificate authority, in PEM; the system's by default"),
  cert: text.optional().describe('File with the client certificate, in PEM'),
  key: text.optional().describe("File with the client certificate's key, in PEM"),
  passphrase: secret.optional(),
  servername: text.optional().describe("The name on the server's certificate, if not the host's"),
  verify: flag.optional().describe('false accepts any certificate'),
});

const sshBlock = z.strictObject({
  host: text,
  port: z.union([z.int(), text], zodMsg('settings.mustBePort')).optional(),
  user: text.optional(),
  password: secret.optional(),
  key: text.optional().describe('File with the private key. Without it or a password, the SSH agent is used'),
  passphrase: secret.optional(),
  hostKey: text.optional().describe("The server's fingerprint, SHA256:…; by default known_hosts decides"),
});

const sentinelBlock = z.strictObject({
  name: text.describe("The master's name"),
  nodes: z
    .array(text, zodMsg('settings.mustBeAddressList'))
    .optional()
    .describe('Sentinels besides the one in the URL'),
  username: text.optional(),
  password: secret.optional().describe("The Sentinels' own password; the URL holds the master's"),
});

const common = {
  url: text,
  tls: z.union([flag, tlsBlock], zodMsg('settings.badTls')).optional(),
  ssh: z.union([text, sshBlock], zodMsg('settings.badSsh')).optional(),
  readOnly: flag.optional(),
};

const redisBlock = z.strictObject({
  ...common,
  sentinel: z.union([text, sentinelBlock], zodMsg('settings.badSentinel')).optional(),
  cluster: flag.optional().describe('Detected by default; false stays on the one node in the URL'),
});
const sqlBlock = z.strictObject({ ...common, allowPublicKeyRetrieval: flag.optional() });

export const redisSchema = z.union([text, redisBlock], zodMsg('settings.mustBeUrl'));
export const sqlSchema = z.union([text, sqlBlock], zodMsg('settings.mustBeUrl'));

export type SshSettings = z.infer<typeof sshBlock>;
export type ConnectionBlock = z.infer<typeof redisBlock> & z.infer<typeof sqlBlock>;
export type ConnectionSettings = string | ConnectionBlock;

export const blockOf = (settings: ConnectionSettings): ConnectionBlock =>
  typeof settings === 'string' ? { url: settings } : settings;

/** The short form is `user@host:port`. */
export function sshBlockOf(ssh: string | SshSettings): SshSettings {
  if (typeof ssh !== 'string') return ssh;
  const [, user, server = ''] = /^(?:ssh:\/\/)?(?:(.*)@)?(.*)$/s.exec(ssh.trim()) ?? [];
  const { host, port } = splitHostPort(server);
  return { host, port: port || undefined, user };
}

export const COLORS = ['red', 'orange', 'yellow', 'green', 'teal', 'blue', 'violet', 'pink'] as const;
export type WorkspaceColor = (typeof COLORS)[number];

/** How a workspace is told from the others at a glance. */
export const appearance = {
  name: text.optional().describe("Shown in the window; the folder's name by default"),
  color: choice(COLORS).optional().describe('Marks every screen, such as red for production'),
};
