import { KeyrowError } from '../errors.ts';
import type { Side } from './mapping.ts';

export const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;

/** The variable that `text` consists of, if it is nothing else. */
export const soleVariable = (text: string): string | undefined => /^\$\{([A-Za-z_]\w*)\}$/.exec(text.trim())?.[1];

/** A connection URL taken apart and unescaped. What it leaves out is empty. */
export interface UrlParts {
  host: string;
  port: string;
  socket: string;
  username: string;
  password: string;
  database: string;
  tls?: { verify: boolean };
  allowPublicKeyRetrieval?: boolean;
}

export const DEFAULT_PORTS = { redis: 6379, sql: 3306 };
const SCHEMES = { redis: /^(rediss?|valkeys?|(redis\+)?unix)$/, sql: /^(mysql2?|mariadb)(\+\w+)?$/ };
const EXAMPLES = { redis: 'redis://127.0.0.1:6379/0', sql: 'mysql://user@127.0.0.1:3306/database' };

const invalid = (message: string) => new KeyrowError('invalid', message);

function oneOf<Value>(option: string, value: string, meanings: Record<string, Value>): Value {
  const word = value.toLowerCase().replace('-', '_');
  if (Object.hasOwn(meanings, word)) return meanings[word] as Value;
  throw invalid(`The URL option ${option} must be one of: ${Object.keys(meanings).join(', ')}.`);
}

type Option = (value: string, name: string) => Partial<UrlParts>;
const BOOLEANS = { true: true, false: false, 1: true, 0: false };
const VERIFIED = { verify: true };
const SSL_MODES = { disabled: undefined, required: VERIFIED, verify_ca: VERIFIED, verify_identity: VERIFIED };
const login: Record<string, Option> = { user: (username) => ({ username }), password: (password) => ({ password }) };
const ssl: Option = (value, name) => ({ tls: oneOf(name, value, BOOLEANS) ? VERIFIED : undefined });

/** Drivers have options that read local files or run several statements, so only these are taken. */
const OPTIONS: Record<Side, Record<string, Option>> = {
  redis: { ...login, db: (database) => ({ database }) },
  sql: {
    ...login,
    socket: (socket) => ({ socket }),
    ssl,
    useSSL: ssl,
    'ssl-mode': (value, name) => ({ tls: oneOf(name, value, SSL_MODES) }),
    allowPublicKeyRetrieval: (value, name) => ({ allowPublicKeyRetrieval: oneOf(name, value, BOOLEANS) }),
    charset: (value, name) => oneOf(name, value, { utf8mb4: {}, utf8: {} }),
  },
};

function applyOption(side: Side, name: string, value: string): Partial<UrlParts> {
  const plain = (text: string) => text.toLowerCase().replace(/[-_]/g, '');
  const option = Object.entries(OPTIONS[side]).find(([known]) => plain(known) === plain(name))?.[1];
  if (option) return option(value, name);
  throw invalid(`The URL option "${name}" is not supported. Allowed: ${Object.keys(OPTIONS[side]).join(', ')}.`);
}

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

/**
 * The URL is split before `expand` gives each `${NAME}` its value, so no value is read as URL syntax or unescaped.
 * Errors never quote the URL, which may hold a password.
 */
export function parseUrl(side: Side, url: string, expand = (name: string) => `\${${name}}`): UrlParts {
  const read = (text: string) =>
    text
      .split(VARIABLE)
      .map((part, at) => (at % 2 ? expand(part) : unescapeUrl(part)))
      .join('');

  const [, written = '', rest = '', query = ''] =
    /^(?:jdbc:)?([\w+]+):\/\/(.*?)(?:\?([\w.-]+=.*)?)?$/is.exec(url.trim()) ?? [];
  const scheme = written.toLowerCase();
  if (!SCHEMES[side].test(scheme)) throw invalid(`The URL must look like ${EXAMPLES[side]}.`);

  const isSocket = scheme.endsWith('unix');
  const at = isSocket ? rest.indexOf('@/') : rest.lastIndexOf('@');
  const [username = '', ...password] = rest.slice(0, Math.max(at, 0)).split(':');
  const place = rest.slice(at + 1);
  const [server = '', ...path] = isSocket ? [] : place.replace(/\/$/, '').split('/');
  const parts: UrlParts = {
    ...splitHostPort(read(server)),
    socket: isSocket ? read(place) : '',
    username: read(username),
    password: read(password.join(':')),
    database: read(path.join('/')),
    tls: /^(rediss|valkeys)$/.test(scheme) ? VERIFIED : undefined,
  };
  for (const pair of query.split('&').filter(Boolean)) {
    const [name = '', ...value] = pair.split('=');
    Object.assign(parts, applyOption(side, name, read(value.join('='))));
  }
  return parts;
}

/** The inverse of `parseUrl`, for the address and the login. Variables stay as they are. */
export function formatUrl(side: Side, parts: UrlParts): string {
  const write = (text: string) =>
    text
      .split(VARIABLE)
      .map((part, at) => (at % 2 ? `\${${part}}` : encodeURIComponent(part)))
      .join('');
  const { host, port, username, password } = parts;
  const login = username || password ? `${write(username)}${password && `:${write(password)}`}@` : '';
  const socket = write(parts.socket).replaceAll('%2F', '/');
  const database = write(parts.database);
  if (socket && side === 'redis') return `unix://${login}${socket}${database && `?db=${database}`}`;
  if (socket) return `mysql://${login}localhost/${database}?socket=${socket}`;
  const scheme = side === 'sql' ? 'mysql' : parts.tls ? 'rediss' : 'redis';
  const server = `${host.includes(':') ? `[${host}]` : write(host)}${port && `:${write(port)}`}`;
  return `${scheme}://${login}${server}${database && `/${database}`}`;
}
