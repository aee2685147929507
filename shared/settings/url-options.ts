import { IANAZone } from 'luxon';
import type { Dialect } from '../dialect.ts';
import { KeyrowError } from '../errors.ts';
import { msg } from '../messages/message.ts';

type Server = 'redis' | Dialect;

export interface Tls {
  /** Like `cert` and `key`: a file's path in a URL, and PEM text once that is read. */
  ca?: string;
  cert?: string;
  key?: string;
  passphrase?: string;
  /** The name that the certificate must carry, if not the host's. */
  servername?: string;
  verify: boolean;
}

/** What the options of a URL can say. */
export interface UrlOptions {
  host?: string;
  port?: string;
  socket?: string;
  username?: string;
  password?: string;
  database?: string;
  tls?: Tls;
  /** Without `tls`: encrypt, unverified, if the server offers it. */
  prefersTls?: boolean;
  allowPublicKeyRetrieval?: boolean;
  /** The zone in which the application reads and writes `DATETIME` values. */
  timezone?: string;
  /** PostgreSQL's `search_path`: the schemas, with commas between them, in which a table's bare name is looked up. */
  schema?: string;
  /** The master's name. */
  sentinel?: string;
  /** The names of the options that mean nothing to Keyrow. */
  ignored: string[];
}

/** The value is absent where the name stands alone. */
export type WrittenOption = [name: string, value?: string];

/** What one option says. TLS is decided from all of them, so that their order cannot weaken it. */
interface Meaning extends Partial<Omit<UrlOptions, 'tls' | 'prefersTls' | 'ignored'>>, Partial<Tls> {
  /** `implied` yields to an explicit `off`, which `on` does not. */
  use?: 'on' | 'off' | 'implied' | 'preferred';
  sessionZone?: string;
  ignored?: boolean;
}

type Reader = (value: string, name: string) => Meaning;

/** Drivers spell one option `sslMode`, `ssl-mode`, `ssl_mode` and `ssl[mode]`. */
const plain = (text: string) => text.toLowerCase().replace(/[^a-z\d]/g, '');

const oneOf =
  (meanings: Record<string, Meaning>): Reader =>
  (value, name) => {
    const meaning = Object.entries(meanings).find(([word]) => plain(word) === plain(value))?.[1];
    if (meaning) return meaning;
    throw new KeyrowError('invalid', msg('settings.badUrlOption', { name, choices: Object.keys(meanings).join(', ') }));
  };

const either = (yes: Meaning, no: Meaning) => ({ true: yes, false: no, 1: yes, 0: no, yes, no });
const flag = (yes: Meaning, no: Meaning) => oneOf(either(yes, no));

const IGNORED: Meaning = { ignored: true };
const ON: Meaning = { use: 'on' };
const OFF: Meaning = { use: 'off' };
const PREFERRED: Meaning = { use: 'preferred' };
const VERIFIED: Meaning = { use: 'implied', verify: true };
const UNVERIFIED: Meaning = { use: 'preferred', verify: false };
const ON_UNVERIFIED: Meaning = { use: 'on', verify: false };

const MODES = {
  ...{ disabled: OFF, disable: OFF, none: OFF, preferred: PREFERRED, prefer: PREFERRED, allow: PREFERRED },
  ...{ required: ON, require: ON, verify_ca: ON, verify_identity: ON, verify_full: ON },
  ...{ 'skip-verify': ON_UNVERIFIED, 'no-verify': ON_UNVERIFIED, trust: ON_UNVERIFIED },
  ...either(ON, OFF),
};

/** Besides a mode, Node's driver takes JSON here, and Go's the name of a profile. */
function readSsl(value: string): Meaning {
  if (/"rejectUnauthorized"\s*:\s*false/.test(value)) return ON_UNVERIFIED;
  return Object.entries(MODES).find(([word]) => plain(word) === plain(value))?.[1] ?? ON;
}

function readZone(value: string, name: string): Meaning {
  const zone = value.replace(/^(['"])(.*)\1$/, '$2').trim();
  if (/^(server|system|auto)$/i.test(zone)) return {};
  // The application's machine need not be in this one's zone.
  if (/^local$/i.test(zone)) return IGNORED;
  if (/^(z|utc|gmt)$/i.test(zone)) return { timezone: 'UTC' };
  const [, sign = '+', hours, minutes = '00'] = /^(?:gmt|utc)?([+-])?(0?\d|1[0-4])(?::?([0-5]\d))?$/i.exec(zone) ?? [];
  if (hours) return { timezone: `UTC${sign}${Number(hours)}${minutes === '00' ? '' : `:${minutes}`}` };
  if (IANAZone.isValidZone(zone)) return { timezone: zone };
  throw new KeyrowError('invalid', msg('settings.badUrlTimeZone', { name }));
}

const readSessionZone: Reader = (value, name) => {
  const { timezone, ignored } = readZone(value, name);
  return { sessionZone: timezone, ignored };
};

/** Of what an application runs on connecting, Keyrow takes the zone and runs nothing. */
const readStatements: Reader = (value, name) => {
  const [, zone] = /\btime_zone\s*=\s*'([^']+)'/i.exec(value) ?? [];
  return { ...(zone && readSessionZone(zone, name)), ignored: !zone || /[,;]/.test(value) };
};

/** Of the settings that libpq sends on connecting, such as `-c search_path=sales`, Keyrow takes the schema and the zone. */
const readStartupOptions: Reader = (value, name) => {
  const settings = value.replace(/(^|\s)(-c\s*|--)/g, ' ').match(/\S+/g) ?? [];
  const meanings = settings.map((setting): Meaning => {
    const [, key = '', text = ''] = /^(.*?)=(.*)$/.exec(setting) ?? [];
    if (plain(key) === 'searchpath') return { schema: text };
    return plain(key) === 'timezone' ? readSessionZone(text, name) : IGNORED;
  });
  return { ...Object.assign({}, ...meanings), ignored: meanings.some(({ ignored }) => ignored) };
};

/** Each entry lists the plain spellings of one option. None reaches a driver, which could read local files by one. */
const COMMON: Record<string, Reader> = {
  'host|server|datasource': (host) => ({ host }),
  port: (port) => ({ port }),
  'user|username|userid|uid': (username) => ({ username }),
  'password|pass|passwd|pwd|auth': (password) => ({ password }),
  'db|database|dbname|dbindex|defaultdatabase|initialcatalog': (database) => ({ database }),
  'ssl|tls|usessl': readSsl,
  sslmode: oneOf(MODES),
  requiressl: flag(ON, {}),
  'sslca|sslcacerts|sslcafile|sslrootcert|serversslcert': (ca) => ({ ca, use: 'implied' }),
  'sslcert|sslcertfile|ssllocalcert': (cert) => ({ cert, use: 'implied' }),
  'sslkey|sslkeyfile|ssllocalpk': (key) => ({ key, use: 'implied' }),
  'sslpassword|sslpassphrase|sslkeypassword': (passphrase) => ({ passphrase }),
  'sslhost|sslpeername': (servername) => ({ servername }),
  'verifyservercertificate|sslverifycert|sslverifyservercert|sslverifypeer': flag(VERIFIED, UNVERIFIED),
  'trustservercertificate|skipverify|insecure': flag(UNVERIFIED, {}),
  'sslverifyidentity|sslcheckhostname|sslverifypeername': flag(VERIFIED, IGNORED),
  'sslcertreqs|verifypeer': (value) => (/^(certnone|none|false|0)$/.test(plain(value)) ? UNVERIFIED : VERIFIED),
};

const SQL: Record<string, Reader> = {
  ...COMMON,
  'socket|unixsocket|socketpath|localsocket': (path) => ({ socket: path.replace(/^\((.*)\)$/, '$1') }),
  sslaccept: oneOf({ strict: ON, accept_invalid_certs: ON_UNVERIFIED }),
  ssldisabled: flag(OFF, {}),
  allowpublickeyretrieval: flag({ allowPublicKeyRetrieval: true }, { allowPublicKeyRetrieval: false }),
  'charset|encoding|characterencoding': (charset) => (/^utf-?8/i.test(charset) ? {} : IGNORED),
  'timezone|servertimezone|connectiontimezone|serverzoneid|loc': (value, name) =>
    (name === 'time_zone' ? readSessionZone : readZone)(value, name),
};

const READERS: Record<Server, Record<string, Reader>> = {
  redis: { ...COMMON, 'sentinelmasterid|servicename|mastername|redissentinel': (sentinel) => ({ sentinel }) },
  mysql: { ...SQL, 'sessionvariables|initcommand': readStatements },
  // The first entry that lists a name reads it.
  postgres: {
    host: (host) => (host.startsWith('/') ? { socket: host } : { host }),
    sslrootcert: (ca) => (ca === 'system' ? ON : { ca, use: 'implied' }),
    sslfactory: (factory) => (factory.endsWith('.NonValidatingFactory') ? UNVERIFIED : IGNORED),
    'schema|currentschema|searchpath': (schema) => ({ schema }),
    options: readStartupOptions,
    ...SQL,
  },
};

/** An option that Keyrow cannot follow, such as a Java key store, still shows that the application encrypts. */
function readUnknown(name: string): Meaning {
  if (!/^(ssl|tls)|ssl$|(key|trust)store|^enabled(ssl|tls)/.test(name)) return IGNORED;
  return { ignored: true, use: /protocol|version|cipher/.test(name) ? 'preferred' : 'implied' };
}

/** What follows a password may be the rest of it, so only these names are repeated from there. */
const WELL_KNOWN = new RegExp(
  `^(${[
    'useunicode|autoreconnect|allowmultiqueries|rewritebatchedstatements|zerodatetimebehavior|tinyint1isbit',
    'cacheprepstmts|useserverprepstmts|uselegacydatetimecode|createdatabaseifnotexist|parsetime|collation',
    'applicationname|pgbouncer|channelbinding|abortconnect|allowadmin|clientname|pool|pooling|connectionlimit|(connect|socket|read|write|sync|pool)?timeout',
  ].join('|')})$`,
);

function decideTls(server: Server, meanings: Meaning[]): Pick<UrlOptions, 'tls' | 'prefersTls'> {
  const says = (use: Meaning['use']) => meanings.some((meaning) => meaning.use === use);
  if (!says('on') && says('off')) return { tls: undefined };
  if (!says('on') && !says('implied')) return { tls: undefined, prefersTls: server !== 'redis' && says('preferred') };
  const { ca, cert, key, passphrase, servername }: Meaning = Object.assign({}, ...meanings);
  const checks = meanings.flatMap(({ verify }) => verify ?? []);
  // Prisma's `sslcert` is the authority, and a client's certificate is of no use without its key.
  const files = key || ca ? { ca, cert, key } : { ca: cert };
  return { tls: { ...files, passphrase, servername, verify: checks.length === 0 || checks.includes(true) } };
}

/** Errors quote no value, and no name but a known one. */
export function readOptions(server: Server, written: WrittenOption[]): UrlOptions {
  const ignored = new Set<string>();
  let afterPassword = false;
  const meanings = written.map(([name, value]) => {
    const reader = Object.entries(READERS[server]).find(([names]) => names.split('|').includes(plain(name)))?.[1];
    const meaning = reader ? reader(value ?? '', name) : readUnknown(plain(name));
    const isName = !afterPassword && value !== undefined && /^(?!password|pwd)[\w .[\]-]+$/i.test(name);
    if (meaning.ignored) ignored.add(reader || isName || WELL_KNOWN.test(plain(name)) ? name : '***');
    afterPassword ||= /pass|pwd|auth$|secret|token/i.test(name);
    return meaning;
  });
  const all: Meaning = Object.assign({}, ...meanings);
  const { use, verify, ca, cert, key, passphrase, servername, sessionZone, timezone = sessionZone, ...rest } = all;
  return { ...rest, ...decideTls(server, meanings), timezone, ignored: [...ignored] };
}
