import { z } from 'zod';
import { type ServerForm, serverForm } from '../../shared/connection-form.ts';
import { KeyrowError } from '../../shared/errors.ts';
import { type Message, msg } from '../../shared/messages/message.ts';
import { showAddress } from '../stores/net/address.ts';

/** These tools write null, or nothing, for what is not set, and a port as text or as a number. */
const text = z
  .union([z.string(), z.number().transform(String)])
  .nullish()
  .transform((value) => value ?? '');
const flag = z.union([z.boolean(), z.stringbool(), z.literal([0, 1]).transform(Boolean)]).nullish();
const block = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape).nullish();
const addresses = z.array(z.object({ host: text, port: text })).nullish();

/**
 * The fields of every tool, in one schema. No name means different things to two of them, so an entry is read whole
 * without knowing which tool wrote it, and a wrong guess at that cannot drop a setting.
 */
const entrySchema = z.object({
  host: z.string().trim().min(1),
  port: text,
  db: text,
  username: text,
  password: text,
  auth: text,
  tls: flag,
  ssl: flag,
  ssh: flag,
  sshOptions: block({
    host: text,
    port: text,
    username: text,
    password: text,
    privateKey: text,
    privatekey: text,
    passphrase: text,
  }),
  sentinelOptions: block({ masterName: text, nodePassword: text, name: text, sentinelPassword: text }),
  // Redis Insight
  connectionType: text,
  forceStandalone: flag,
  verifyServerCert: flag,
  tlsServername: text,
  caCert: z.union([z.object({ certificate: text }).transform(({ certificate }) => certificate), text]),
  clientCert: block({ certificate: text, key: text }),
  sentinelMaster: block({ name: text, username: text, password: text }),
  nodes: addresses,
  // Another Redis Desktop Manager
  cluster: flag,
  connectionReadOnly: flag,
  sslOptions: block({ key: text, cert: text, ca: text, servername: text }),
  // Redis Desktop Manager
  ssl_ca_cert_path: text,
  ssl_local_cert_path: text,
  ssl_private_key_path: text,
  ssl_ignore_all_errors: flag,
  ssh_host: text,
  ssh_port: text,
  ssh_user: text,
  ssh_password: text,
  ssh_private_key_path: text,
  // Racompass
  type: text,
  certificate: text,
  keyFile: text,
  sshHost: text,
  sshPort: text,
  sshUser: text,
  sshPassword: text,
  sshKeyFile: text,
  sshKeyPassphrase: text,
});
type Entry = z.infer<typeof entrySchema>;

function tlsOf({ sslOptions: files, clientCert, ...entry }: Entry) {
  const ca = entry.caCert || files?.ca || entry.ssl_ca_cert_path;
  const cert = clientCert?.certificate || entry.certificate || files?.cert || entry.ssl_local_cert_path;
  return {
    on: entry.tls ?? entry.ssl ?? Boolean(files || ca || cert),
    verify: entry.verifyServerCert !== false && !entry.ssl_ignore_all_errors,
    ca,
    cert,
    key: clientCert?.key || entry.keyFile || files?.key || entry.ssl_private_key_path,
    servername: entry.tlsServername || files?.servername,
  };
}

function sshOf({ sshOptions: options, ...entry }: Entry) {
  const host = options?.host || entry.sshHost || entry.ssh_host;
  // Redis Desktop Manager has one field for the password or, beside a key, its passphrase.
  const [password, passphrase] = entry.ssh_private_key_path ? ['', entry.ssh_password] : [entry.ssh_password, ''];
  return {
    on: entry.ssh ?? Boolean(options || host),
    host,
    port: options?.port || entry.sshPort || entry.ssh_port,
    user: options?.username || entry.sshUser || entry.ssh_user,
    password: options?.password || entry.sshPassword || password,
    key: options?.privateKey || options?.privatekey || entry.sshKeyFile || entry.ssh_private_key_path,
    passphrase: options?.passphrase || entry.sshKeyPassphrase || passphrase,
  };
}

/** Most tools give the Sentinel's login first and the master's apart. Racompass does the opposite. */
function loginOf({ sentinelMaster: master, sentinelOptions: options, ...entry }: Entry) {
  const first = { username: entry.username, password: entry.password || entry.auth };
  const viaSentinel = (login: typeof first, sentinel: Partial<ServerForm['sentinel']>) =>
    ({ ...login, mode: 'sentinel', sentinel }) as const;
  if (master) {
    const others = (entry.nodes ?? []).filter(({ host, port }) => host !== entry.host || port !== entry.port);
    const nodes = others.map(({ host, port }) => showAddress({ host, port: Number(port) })).join();
    return viaSentinel(
      { username: master.username, password: master.password },
      { ...first, name: master.name, nodes },
    );
  }
  if (entry.type === 'sentinel')
    return viaSentinel(first, { name: options?.name, password: options?.sentinelPassword });
  if (options && entry.type === '') {
    return viaSentinel(
      { ...first, password: options.nodePassword },
      { name: options.masterName, password: first.password },
    );
  }
  const isCluster = entry.cluster || entry.type === 'cluster' || entry.connectionType === 'CLUSTER';
  return { ...first, mode: entry.forceStandalone ? 'node' : isCluster ? 'cluster' : 'detect' } as const;
}

/** Names of settings that decide where a connection goes, or how it is protected. */
const MATTERS =
  /ssh|ssl|tls|cert|pass|auth|secret|read_?only|proxy|tunnel|socket|beforeconnect|natmap|srvrecords|^(database|db_?index)$/i;
/** A macOS bookmark repeats a path. Racompass writes its lists even where their switches are off. */
const HARMLESS = /bookmark$|^ssh_agent$|^(natMaps|srvRecords)$/i;

const isSet = (value: unknown): boolean =>
  typeof value === 'object' && value !== null ? Object.values(value).some(isSet) : Boolean(value);

/** The settings in `written` that matter and are not in `read`. */
function unread(written: unknown, read: unknown): string[] {
  if (typeof written !== 'object' || written === null || typeof read !== 'object' || read === null) return [];
  return Object.entries(written).flatMap(([name, value]) => {
    if (Object.hasOwn(read, name)) return unread(value, Reflect.get(read, name)).map((inner) => `${name}.${inner}`);
    return MATTERS.test(name) && !HARMLESS.test(name) && isSet(value) ? [name] : [];
  });
}

/** One entry's connection, and what a person must know about how it differs from the tool's. */
export function readEntry(written: unknown): { redis: ServerForm; notes: Message[] } {
  const { data: entry, error } = entrySchema.safeParse(written);
  const unusable = (field?: string) =>
    new KeyrowError('invalid', field ? msg('workspace.missingOrUnusable', { field }) : msg('workspace.notConnection'));
  if (!entry) throw unusable(error.issues[0]?.path.join('.'));
  if (!/^\d*$/.test(entry.db)) throw unusable('db');
  const redis = serverForm({
    host: entry.host,
    port: entry.port,
    database: entry.db,
    readOnly: entry.connectionReadOnly === true,
    ...loginOf(entry),
    tls: tlsOf(entry),
    ssh: sshOf(entry),
  });
  const left = unread(written, entry);
  const notes = [
    ...(left.length > 0 ? [msg('workspace.settingsNotImported', { left: left.join(', ') })] : []),
    ...(redis.tls.on && !redis.tls.verify ? [msg('workspace.exportCertificateNotChecked')] : []),
  ];
  return { redis, notes };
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

/** A field that only this tool writes. The name is for the report alone. */
const TOOLS: [string, RegExp][] = [
  ['Racompass', /^(totalDb|sshHost|keyFile|clusterOptions)$/],
  ['Another Redis Desktop Manager', /^(connectionReadOnly|sslOptions|separator|cluster|order)$/],
  ['Redis Desktop Manager', /^(auth$|ssl|ssh_|keys_pattern|namespace_)/],
];

export function readExport(file: string): { tool: string; entries: unknown[] } {
  const content = file.trim();
  const plain = parseJson(content);
  if (content === '') throw new KeyrowError('invalid', msg('keys.fileIsEmpty'));
  // The parser's own message would quote the file, which holds passwords.
  if (plain === undefined && /[{[]/.test(content)) {
    throw new KeyrowError('invalid', msg('workspace.fileNotValidJson'));
  }
  const parsed = plain ?? parseJson(Buffer.from(content, 'base64').toString());
  if (!Array.isArray(parsed) && !group.safeParse(parsed).success) {
    throw new KeyrowError('invalid', msg('workspace.unknownExport'));
  }
  const entries = flatten(parsed);
  const has = (field: RegExp) => entries.some((entry) => Object.keys(entry ?? {}).some((name) => field.test(name)));
  if (plain === undefined) return { tool: 'Another Redis Desktop Manager', entries };
  return { tool: TOOLS.find(([, field]) => has(field))?.[0] ?? 'Redis Insight', entries };
}
