import { z } from 'zod';
import { type ServerForm, serverForm } from '../../shared/connection-form.ts';
import { KeyrowError } from '../../shared/errors.ts';

/** These tools write null, or nothing, for what is not set, and a port as text or as a number. */
const text = z
  .union([z.string(), z.number().transform(String)])
  .nullish()
  .transform((value) => value ?? '');
const flag = z.boolean().nullish();
const block = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).nullish();
const server = { host: z.string().min(1), port: text, username: text };
const tunnel = { host: text, port: text, username: text, password: text, passphrase: text };

const redisInsight = z
  .object({
    ...server,
    db: text,
    password: text,
    connectionType: text,
    tls: flag,
    verifyServerCert: flag,
    tlsServername: text,
    caCert: block({ certificate: text }),
    clientCert: block({ certificate: text, key: text }),
    ssh: flag,
    sshOptions: block({ ...tunnel, privateKey: text }),
    sentinelMaster: block({ name: text, username: text, password: text }),
  })
  .transform(({ sentinelMaster: master, sshOptions: ssh, clientCert, ...entry }) =>
    serverForm({
      host: entry.host,
      port: entry.port,
      database: entry.db,
      username: (master ?? entry).username,
      password: (master ?? entry).password,
      mode: master ? 'sentinel' : entry.connectionType === 'CLUSTER' ? 'cluster' : 'detect',
      sentinel: master ? { name: master.name, username: entry.username, password: entry.password } : {},
      tls: {
        on: entry.tls === true,
        verify: entry.verifyServerCert !== false,
        servername: entry.tlsServername,
        ca: entry.caCert?.certificate,
        cert: clientCert?.certificate,
        key: clientCert?.key,
      },
      ssh: { ...ssh, on: entry.ssh === true, user: ssh?.username, key: ssh?.privateKey },
    }),
  );

const another = z
  .object({
    ...server,
    auth: text,
    cluster: flag,
    connectionReadOnly: flag,
    sshOptions: block({ ...tunnel, privatekey: text }),
    sslOptions: block({ key: text, cert: text, ca: text, servername: text }),
    sentinelOptions: block({ masterName: text, nodePassword: text }),
  })
  .transform(({ sentinelOptions: sentinel, sshOptions: ssh, sslOptions: tls, host, port, username, ...entry }) =>
    serverForm({
      host,
      port,
      username,
      password: sentinel ? sentinel.nodePassword : entry.auth,
      readOnly: entry.connectionReadOnly === true,
      mode: sentinel ? 'sentinel' : entry.cluster ? 'cluster' : 'detect',
      sentinel: sentinel ? { name: sentinel.masterName, password: entry.auth } : {},
      tls: { ...tls, on: Boolean(tls) },
      ssh: { ...ssh, on: Boolean(ssh), user: ssh?.username, key: ssh?.privatekey },
    }),
  );

const desktopManager = z
  .object({
    ...server,
    auth: text,
    ssl: flag,
    ssl_ca_cert_path: text,
    ssl_local_cert_path: text,
    ssl_private_key_path: text,
    ssh_host: text,
    ssh_port: text,
    ssh_user: text,
    ssh_password: text,
    ssh_private_key_path: text,
  })
  .transform(({ host, port, username, ssh_private_key_path: key, ...entry }) =>
    serverForm({
      host,
      port,
      username,
      password: entry.auth,
      tls: {
        on: entry.ssl ?? entry.ssl_ca_cert_path !== '',
        ca: entry.ssl_ca_cert_path,
        cert: entry.ssl_local_cert_path,
        key: entry.ssl_private_key_path,
      },
      ssh: {
        on: entry.ssh_host !== '',
        host: entry.ssh_host,
        port: entry.ssh_port,
        user: entry.ssh_user,
        key,
        // One field holds the password or, beside a key, its passphrase.
        [key ? 'passphrase' : 'password']: entry.ssh_password,
      },
    }),
  );

interface ExportedFile {
  tool: string;
  entries: unknown[];
  schema: z.ZodType<ServerForm>;
}

function parseJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

const group = z.object({ connections: z.union([z.array(z.unknown()), z.record(z.string(), z.unknown())]) });

function flatten(value: unknown, depth = 0): unknown[] {
  const members = group.safeParse(value).data?.connections ?? (Array.isArray(value) ? value : undefined);
  return members && depth < 10 ? Object.values(members).flatMap((member) => flatten(member, depth + 1)) : [value];
}

/** Tells the tool by the file's shape. */
export function readExport(file: string): ExportedFile {
  const content = file.trim();
  const plain = parseJson(content);
  if (content === '') throw new KeyrowError('invalid', 'The file is empty.');
  // The parser's own message would quote the file, which holds passwords.
  if (plain === undefined && /[{[]/.test(content)) {
    throw new KeyrowError('invalid', 'This file is not valid JSON, so it was edited or cut short. Export it again.');
  }
  const parsed = plain ?? parseJson(Buffer.from(content, 'base64').toString());
  if (!Array.isArray(parsed) && !group.safeParse(parsed).success) {
    throw new KeyrowError(
      'invalid',
      'This is not an export of Redis Insight (.json), Another Redis Desktop Manager (.ano) or Redis Desktop Manager (.json).',
    );
  }
  const entries = flatten(parsed);
  const has = (field: RegExp) => entries.some((entry) => Object.keys(entry ?? {}).some((name) => field.test(name)));
  if (plain === undefined) return { tool: 'Another Redis Desktop Manager', entries, schema: another };
  if (has(/^(auth$|ssl|ssh_|keys_pattern|namespace_)/))
    return { tool: 'Redis Desktop Manager', entries, schema: desktopManager };
  return { tool: 'Redis Insight', entries, schema: redisInsight };
}
