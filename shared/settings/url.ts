import type { Dialect } from '../dialect.ts';
import { KeyrowError } from '../errors.ts';
import { type Message, msg } from '../messages/message.ts';
import type { Side } from './mapping.ts';
import { readOptions, type UrlOptions, type WrittenOption } from './url-options.ts';

export const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;

/** The variable that `text` consists of, if it is nothing else. */
export const soleVariable = (text: string): string | undefined => /^\$\{([A-Za-z_]\w*)\}$/.exec(text.trim())?.[1];

/** A connection URL taken apart and unescaped. What it leaves out of the address and the login is empty. */
export interface UrlParts extends UrlOptions {
  /** Of a SQL URL. */
  dialect?: Dialect;
  host: string;
  port: string;
  socket: string;
  username: string;
  password: string;
  database: string;
  /** The Sentinels after the first, as `host:port`. */
  otherSentinels: string[];
  /** In `redis://word@host` the word is a password to redis-cli and Spring, and a user to other clients. */
  passwordMayBeUser: boolean;
}

export const DEFAULT_PORTS = { redis: 6379, mysql: 3306, postgres: 5432 };
export const HOST = /^[\p{L}\p{N}_.:%-]*$/u;
const POSTGRES = /postg(res|is)|pgsql|pgx/;
const SCHEMES = {
  redis: /^((rediss?|valkeys?)([+-](sentinel|cluster|socket|unix|ssl|tls))?|unix|sentinel|tcp|tls)$/,
  sql: /^((jdbc|r2dbcs?):([\w-]+:)?)?(pdo[_-])?(mysql|mariadb|trilogy|postgres|postgis|pgsql|pgx)[\w.+-]*(:\w+)?$/,
};
const TLS_SCHEME = /^(rediss|valkeys|r2dbcs)\b|\b(ssl|tls)$/;
const SOCKET_SCHEME = /(unix|socket)$/;
const EXAMPLES = {
  redis: 'redis://127.0.0.1:6379/0',
  mysql: 'mysql://user@127.0.0.1:3306/database',
  postgres: 'postgres://user@127.0.0.1:5432/database',
};

const invalid = (message: Message) => new KeyrowError('invalid', message);
const kindOf = (side: Side, scheme: string) => (side === 'redis' ? side : POSTGRES.test(scheme) ? 'postgres' : 'mysql');
const malformed = (side: Side, scheme: string) =>
  invalid(msg('settings.urlMustLookLike', { examples: EXAMPLES[kindOf(side, scheme)] }));

/** A `%` that starts no escape stands for itself, as people type it. */
function unescapeUrl(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function splitHostPort(text: string): { host: string; port: string } {
  const [, bracketed, plain, port = ''] = /^(?:\[(.*)\]|([^:]*))(?::(.*))?$/s.exec(text.trim()) ?? [];
  return { host: bracketed ?? plain ?? '', port };
}

const SERVER = /(\[[^\]]*\]|[^\s:/?@,]+)(:(\d+|\$\{\w+\}))?/.source;
const ADDRESS = new RegExp(`^(${SERVER}(,${SERVER})*)?(/[^?]*)?$`);
const OPTION_START = /[?;&](?=[\w.%[\]-]+=)/g;
/** Go's driver puts the server in `tcp(…)`, and a socket in `unix(…)`. */
const GO_SERVER = /^(?:tcp[46]?|unix)\((.*?)\)(?=\/)/;

const isAddress = (text: string) => text !== '' && ADDRESS.test(text.replace(GO_SERVER, 'server'));

/**
 * The `@` that ends the login. People leave passwords unescaped, so one may hold `?name=`, and an option may hold `@`.
 * The wrong choice would show part of a password as a host, so a URL that reads well both ways is refused.
 */
function loginEnd(text: string, mark: '@' | '@/'): number {
  const last = text.lastIndexOf(mark);
  const [afterLast = ''] = text.slice(last + 1).split(OPTION_START);
  for (const { index } of text.slice(0, Math.max(last, 0)).matchAll(OPTION_START)) {
    const at = text.lastIndexOf(mark, index);
    if (!isAddress(text.slice(at + 1, index))) continue;
    const loginIsInOptions =
      /[?;&](user|username|password)=/i.test(text.slice(index, last)) && !text.slice(0, at + 1).includes(':');
    if (loginIsInOptions && !(isAddress(afterLast) && /[:/]/.test(afterLast))) return at;
    throw invalid(msg('settings.ambiguousPassword'));
  }
  return last;
}

/** A connection string in pieces, each still as it was written. */
interface Written {
  scheme: string;
  login: string;
  address: string;
  options: WrittenOption[];
  /** Which pieces are percent-encoded. */
  escaped: 'all' | 'options' | 'none';
}

function optionOf(pair: string): WrittenOption {
  const [, name = '', value] = /^([^=]*)(?:=(.*))?$/s.exec(pair) ?? [];
  return [name.trim(), value];
}

function splitUrl(scheme: string, text: string, escaped: Written['escaped']): Written {
  // Lettuce names a Sentinel's master in the fragment, and Rust's client turns verification off there.
  const [fragment = '', word] = (scheme.endsWith('sentinel') ? /#([\w.${}-]+)$/ : /#insecure$/).exec(text) ?? [];
  const rest = text.slice(0, text.length - fragment.length);
  const at = loginEnd(rest, SOCKET_SCHEME.test(scheme) ? '@/' : '@');
  const [, address = '', start, query = ''] = /^(.*?)(?:(\?|[;&](?=[\w.-]+=))(.*))?$/s.exec(rest.slice(at + 1)) ?? [];
  const options = query
    .split(start === ';' ? ';' : /&(?:amp;)?/)
    .filter(Boolean)
    .map(optionOf);
  if (fragment) options.unshift(word ? ['masterName', word] : ['insecure', 'true']);
  if (TLS_SCHEME.test(scheme)) options.unshift(['ssl', 'true']);
  return { scheme, login: rest.slice(0, Math.max(at, 0)), address, options, escaped };
}

function split(side: Side, text: string): Written {
  const [, scheme = '', rest = ''] = /^([\w+.:-]+):\/\/(.*)$/s.exec(text) ?? [];
  if (SCHEMES[side].test(scheme.toLowerCase())) return splitUrl(scheme.toLowerCase(), rest, 'all');

  const list = { scheme: '', login: '', escaped: 'none' } as const;
  // libpq's `host=… dbname=…`, where a value may be in quotes, with backslashes.
  const keyword = /(\w+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|((?:\\.|[^\s'\\;])+))(?:\s+|$)/gy;
  const keywords = side === 'sql' ? [...text.matchAll(keyword)] : [];
  if (keywords.map(([whole]) => whole).join('') === text && keywords.some(([, name]) => name === 'dbname')) {
    const options = keywords.map(
      ([, name = '', quoted, bare = '']): WrittenOption => [name, (quoted ?? bare).replace(/\\(.)/g, '$1')],
    );
    return { ...list, scheme: 'postgres', address: '', options };
  }
  // .NET's and PDO's `host=…;dbname=…`, where a value may be in quotes. Only its port says that .NET's is Npgsql's.
  if (side === 'sql' && /^(mysql:|pgsql:)?[\w ]+=[^;]*;/.test(text)) {
    const scheme = /^pgsql:|^(?!mysql:)(.*;)?\s*port\s*=\s*5432\s*(;|$)/is.test(text) ? 'postgres' : '';
    const pairs = text.replace(/^(mysql|pgsql):/, '').match(/[^;=]+=\s*("[^"]*"|'[^']*')(?=\s*(;|$))|[^;]+/g) ?? [];
    const unquoted = (pair: string) => pair.trim().replace(/^([^=]*=)\s*(?:(["'])(.*)\2$)?/s, '$1$3');
    return { ...list, scheme, address: '', options: pairs.map(unquoted).filter(Boolean).map(optionOf) };
  }
  if (side === 'sql' && /(^|@)(tcp[46]?|unix)\(|^[^/]*@\//.test(text)) return splitUrl('mysql', text, 'options');
  // StackExchange.Redis's `host:6380,password=…,ssl=True`.
  const [, address, pairs] = (side === 'redis' && /^([^/@=]+?),(\s*\w+=.*)$/s.exec(text)) || [];
  if (address && pairs) return { ...list, address, options: pairs.split(',').filter(Boolean).map(optionOf) };
  throw malformed(side, text.split(':')[0] ?? '');
}

const PASSWORD_OPTION = /(pass(word|wd)?|pwd|auth)\s*=|[\s,](password|pwd)(?![\w.-])/i;

/** A mistyped mark moves the password into a part that messages and labels show, so each must look like what it is. */
function checked(side: Side, scheme: string, parts: UrlParts): UrlParts {
  const { password, tls, ignored, ...shown } = parts;
  const fits = (pattern: RegExp, text: string) => pattern.test(text.replace(/\$\{[^}]*\}/g, ''));
  if (PASSWORD_OPTION.test(JSON.stringify([shown, { ...tls, passphrase: '' }]))) throw malformed(side, scheme);
  for (const { host, port } of [parts, ...parts.otherSentinels.map(splitHostPort)]) {
    if (!fits(/^\d*$/, port)) throw invalid(msg('settings.badUrlPort'));
    if (!fits(HOST, host)) throw invalid(msg('net.badHost'));
  }
  if (side === 'redis' && !fits(/^\d{0,9}$/, parts.database)) throw invalid(msg('workspace.badDatabaseNumber'));
  return parts;
}

/**
 * Reads a URL, or a driver's own kind of connection string. It is split before `expand` gives each `${NAME}` its value,
 * so no value is read as URL syntax or unescaped. Errors never quote the URL, which may hold a password.
 */
export function parseUrl(side: Side, url: string, expand = (name: string) => `\${${name}}`): UrlParts {
  const { scheme, login, address, options: written, escaped } = split(side, url.trim());
  const read = (text: string, isEscaped = escaped !== 'none') =>
    text
      .split(VARIABLE)
      .map((part, at) => (at % 2 ? expand(part) : isEscaped ? unescapeUrl(part) : part))
      .join('');
  const isSocket = SOCKET_SCHEME.test(scheme);
  // Addresses are shown in messages, and these are the marks of an option or a login that has strayed into one.
  if ((isSocket ? /=|^[^/]*:/ : /=/).test(address) || PASSWORD_OPTION.test(address)) throw malformed(side, scheme);

  const [wrapped, inner] = GO_SERVER.exec(address) ?? [''];
  const [servers = '', ...path] = isSocket ? [] : address.slice(wrapped.length).replace(/\/$/, '').split('/');
  const [server = '', ...others] = (inner ?? servers).split(',').map((each) => read(each.trim()));
  const socket = isSocket ? read(address) : server.startsWith('/') ? server : '';
  const master = scheme.endsWith('+sentinel') && !/^\d*$/.test(path[0] ?? '') ? path.shift() : undefined;

  // Without its `@`, `user:12/34host/db` would be a server and a database.
  const isCutUp =
    /:$|^:.*,/.test(servers) || /[:/]/.test(path.join('/')) || written.some(([name]) => name.includes('/'));
  if (!login && isCutUp) throw malformed(side, scheme);

  const [first = '', ...afterColon] = login.split(':');
  const isUser = side === 'sql' || afterColon.length > 0;
  // With no `:` after a user, a mark in it may stand for that `:`.
  if (isUser && (afterColon.length > 0 ? /[/=]/ : /[/=?#&;,\s]/).test(first)) throw malformed(side, scheme);
  const dialect = side === 'redis' ? undefined : POSTGRES.test(scheme) ? 'postgres' : 'mysql';
  const options = readOptions(
    dialect ?? 'redis',
    written.map(([name, value]) => [unescapeUrl(name), value && read(value)]),
  );
  const passwordMayBeUser =
    side === 'redis' && first !== '' && afterColon.length === 0 && options.password === undefined;
  const [username, password] = passwordMayBeUser ? ['', first] : [first, afterColon.join(':')];
  const sentinel = options.sentinel ?? (master && read(master));
  const areSentinels = Boolean(sentinel) || scheme.endsWith('sentinel');
  return checked(side, scheme, {
    dialect,
    ...splitHostPort(socket ? '' : server),
    socket,
    username: read(username, escaped === 'all'),
    password: read(password, escaped === 'all'),
    database: read(path.join('/')),
    ...options,
    sentinel,
    otherSentinels: areSentinels ? others : [],
    ignored: [...(areSentinels ? [] : others.map((_, at) => `host ${at + 2}`)), ...options.ignored],
    passwordMayBeUser,
  });
}

/** What a person should know about how Keyrow reads this URL. */
export function notesOn({ ignored, tls }: Pick<UrlParts, 'ignored' | 'tls'>): Message[] {
  return [
    ...(ignored.length > 0 ? [msg('settings.urlPartsIgnored', { ignored: ignored.join(', ') })] : []),
    ...(tls?.verify === false ? [msg('settings.urlSkipsVerification')] : []),
  ];
}

type Formatted = Pick<UrlParts, 'host' | 'port' | 'socket' | 'username' | 'password' | 'database'> &
  Pick<UrlParts, 'dialect' | 'tls' | 'prefersTls' | 'timezone' | 'schema'>;

/** The inverse of `parseUrl`, for all that has no setting of its own beside the URL. Variables stay as they are. */
export function formatUrl(side: Side, parts: Formatted): string {
  const write = (text = '') =>
    text
      .split(VARIABLE)
      .map((part, at) => (at % 2 ? `\${${part}}` : encodeURIComponent(part)))
      .join('');
  const writePath = (text?: string) => write(text).replaceAll('%2F', '/');
  const { host, port, username, password } = parts;
  const colon = password || side === 'redis' ? ':' : '';
  const login = username || password ? `${write(username)}${colon}${write(password)}@` : '';
  const socket = writePath(parts.socket);
  const database = write(parts.database);
  if (socket && side === 'redis') return `unix://${login}${socket}${database && `?db=${database}`}`;
  const server = `${host.includes(':') ? `[${host}]` : write(host)}${port && `:${write(port)}`}`;
  const isPostgres = parts.dialect === 'postgres';
  // PostgreSQL names the socket in a folder after the port.
  const local = `localhost${isPostgres && port ? `:${write(port)}` : ''}`;
  const address = `${login}${socket ? local : server}${database && `/${database}`}`;
  if (side === 'redis') return `${parts.tls ? 'rediss' : 'redis'}://${address}`;
  const query = [
    socket && `${isPostgres ? 'host' : 'socket'}=${socket}`,
    parts.prefersTls && !parts.tls && (isPostgres ? 'sslmode=prefer' : 'ssl-mode=preferred'),
    isPostgres && parts.schema && `schema=${write(parts.schema)}`,
    parts.timezone && `timezone=${writePath(parts.timezone)}`,
  ].filter(Boolean);
  return `${isPostgres ? 'postgres' : 'mysql'}://${address}${query.length > 0 ? `?${query.join('&')}` : ''}`;
}
