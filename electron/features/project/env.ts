import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { joined, type Message, msg } from '../../../shared/messages/message.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import { type EnvFile, envValues, readEnvFile, withoutNull } from '../../workspace/env-file.ts';
import { type Described, dialectNamed, isOff, type Reading, type Setting, switchOf } from './described.ts';

type Fields = Described['fields'];

/** A server's variables share a prefix, and end in these names. */
const PREFIXES = {
  redis: ['REDIS_', 'VALKEY_', 'REDIS'],
  sql: ['DB_', 'DATABASE_', 'MYSQL_', 'MARIADB_', 'POSTGRES_', 'POSTGRESQL_', 'PG_', 'PG', 'MYSQL'],
};
const ENDINGS = {
  url: ['URL', 'URI', 'DSN', 'CONNECTION_STRING'],
  dialect: ['CONNECTION', 'DIALECT', 'DRIVER', 'TYPE', 'CLIENT', 'ENGINE'],
  host: ['HOST', 'HOSTNAME', 'SERVER', 'ADDR', 'ADDRESS'],
  port: ['PORT'],
  socket: ['SOCKET'],
  username: ['USERNAME', 'USER'],
  password: ['PASSWORD', 'PASS', 'PWD'],
  database: ['DATABASE', 'DB', 'NAME', 'DBNAME'],
  schema: ['SCHEMA'],
};
const URLS = {
  redis: /^(redis|valkey)[\w+-]*:\/\//i,
  sql: /^(jdbc:|r2dbcs?:)?(mysql|mariadb|postg|pgsql)[\w.+-]*:\/\//i,
};
const OTHER_DATABASES = /^(jdbc:)?(sqlite|file|sqlsrv|sqlserver|mssql|mongo|oracle|h2|libsql|prisma)/i;

const isExample = (path: string) => /[.-](example|sample|dist|template)\b/.test(basename(path));

class Variables {
  readonly names: string[];
  readonly isLaravel: boolean;
  readonly #file: EnvFile;
  readonly #values;

  constructor(file: EnvFile, folder: string) {
    this.#file = file;
    this.#values = envValues(file);
    this.names = [...file.keys()];
    this.isLaravel =
      existsSync(join(folder, 'artisan')) ||
      file.has('REDIS_CACHE_DB') ||
      (file.has('DB_CONNECTION') && ['DB_USERNAME', 'REDIS_CLIENT'].some((name) => file.has(name)));
  }

  /** The first of these that has a value. */
  get(...names: string[]): Setting | undefined {
    for (const name of names) {
      const value = withoutNull(this.#values(name) ?? '');
      if (value) return { name, value, path: this.#file.get(name)?.path };
    }
    return undefined;
  }

  urls(side: Side): Setting[] {
    return this.names.flatMap((name) => (URLS[side].test(this.#file.get(name)?.written ?? '') && this.get(name)) || []);
  }

  notesOn({ password, url }: Fields): Message[] {
    return [password, url].flatMap((setting) => {
      const entry = setting && this.#file.get(setting.name);
      return entry && !entry.quote && entry.written.includes('#')
        ? msg('project.hashKept', { name: setting.name })
        : [];
    });
  }
}

/** No convention names these, so each that speaks of TLS counts, for every server on its side. */
function tlsOf(variables: Variables, side: Side): Described['tls'] {
  return variables.names.flatMap((name) => {
    const prefix = PREFIXES[side].find((each) => name.startsWith(each));
    const ending = name.slice(prefix?.length).replace(/^(ATTR|USE|ENABLE)_?|_ENABLED?$/g, '');
    const setting =
      prefix && /SSL|TLS|^SCHEME$|^CA(_|$)/.test(ending) && !/UR[LI]$/.test(ending) && variables.get(name);
    if (!setting) return [];
    if (ending === 'SCHEME') return /^(tls|ssl|rediss)$/i.test(setting.value) ? { ...setting, option: 'ssl' } : [];
    if (/^(SSL|TLS)$/.test(ending)) return switchOf(setting);
    if (isOff(setting.value) && !/MODE|VERIFY/.test(ending)) return [];
    return { ...setting, option: ending.replace(/^TLS|^(?=CA)/, 'SSL').replace(/_(PATH|FILE)$|(?<=CA)_CERT$/, '') };
  });
}

function fieldsOf(variables: Variables, side: Side, prefix: string): Fields {
  const fields: Fields = Object.fromEntries(
    Object.entries(ENDINGS).map(([field, endings]) => [field, variables.get(...endings.map((end) => prefix + end))]),
  );
  if (side === 'redis') return { ...fields, dialect: undefined, schema: undefined };
  return dialectNamed(prefix) ? { ...fields, dialect: { name: prefix, value: prefix } } : fields;
}

/** Laravel keeps its cache in a Redis database of its own, and takes from a URL only what the URL says. */
function laravelRedis(variables: Variables, fields: Fields): [Message, Fields][] {
  const on = (name: string, value: string) => ({ ...fields, database: variables.get(name) ?? { name, value } });
  const both: [Message, Fields][] = [
    [msg('project.laravelCache'), on('REDIS_CACHE_DB', '1')],
    [msg('project.laravelDefault'), on('REDIS_DB', '0')],
  ];
  const store = variables.get('CACHE_STORE', 'CACHE_DRIVER')?.value ?? (variables.get('REDIS_CACHE_DB') && 'redis');
  if (store !== 'redis' && !variables.names.some((name) => name.startsWith('REDIS_'))) return [];
  return store === 'redis' && variables.get('REDIS_CACHE_CONNECTION')?.value !== 'default' ? both : both.reverse();
}

function laravelSql(variables: Variables, fields: Fields): Fields {
  const url = fields.url ?? variables.get('DATABASE_URL');
  const database = fields.database ?? { name: 'DB_DATABASE', value: 'laravel' };
  return { ...fields, url, database, username: fields.username ?? { name: 'DB_USERNAME', value: 'root' } };
}

/** Each server's fields, under a name where the file may describe several. */
function serversOf(variables: Variables, side: Side): [Message | undefined, Fields][] {
  const families = PREFIXES[side].flatMap((prefix): [Message | undefined, Fields][] => {
    const fields = fieldsOf(variables, side, prefix);
    if (variables.isLaravel && prefix === 'REDIS_') return laravelRedis(variables, fields);
    const { url, host, port, socket, database, password, dialect } = fields;
    if (![url, host, port, socket, database, password, dialect?.path].some(Boolean)) return [];
    if (variables.isLaravel && prefix === 'DB_') return [[undefined, laravelSql(variables, fields)]];
    return [[url?.name, fields]];
  });
  const others = variables.urls(side).filter(({ name }) => !families.some(([, { url }]) => url?.name === name));
  const all = [...families, ...others.map((url): [Message, Fields] => [url.name, { url }])];
  // Heroku sets both, for one server.
  const isTlsUrl = ([, { url }]: (typeof all)[number]) => Number(url?.name === 'REDIS_TLS_URL');
  return all.sort((a, b) => isTlsUrl(b) - isTlsUrl(a));
}

async function describe(variables: Variables, file: string, isDefault: boolean, { attempt, report }: Reading) {
  const described: Described[] = [];
  for (const side of ['redis', 'sql'] as const) {
    for (const [name, fields] of (await attempt(() => serversOf(variables, side))) ?? []) {
      const driver = fields.url ?? fields.dialect;
      if (driver && OTHER_DATABASES.test(driver.value)) {
        if (isDefault) report(msg('project.otherDatabase', { file, name: driver.name }));
        continue;
      }
      const title = name ? joined([file, name], ' · ') : file;
      const tls = await attempt(() => tlsOf(variables, side));
      if (tls) described.push({ side, title, fields, tls, notes: variables.notesOn(fields), isDefault });
    }
  }
  return described;
}

/**
 * The servers in one folder's `.env` files, and the variables that its application starts with.
 * For Laravel each file stands alone. Other frameworks lay it over `.env`, and always take `.env.local`.
 */
export async function readEnvFiles(paths: string[], reading: Reading): Promise<{ servers: Described[]; env: EnvFile }> {
  const files = new Map<string, EnvFile>();
  for (const path of paths) {
    const file = await reading.attempt(() => readEnvFile(path));
    if (file) files.set(path, file);
  }
  const named = (name: string) => [...files].find(([path]) => basename(path) === name)?.[1];
  const base = named('.env') ?? new Map();
  const folder = dirname(paths[0] ?? '');
  const { isLaravel } = new Variables(base, folder);
  const local = isLaravel ? undefined : named('.env.local');
  const servers: Described[] = [];
  for (const [path, file] of [...files].sort(([a], [b]) => Number(isExample(a)) - Number(isExample(b)))) {
    const standsAlone = isLaravel || isExample(path);
    const variables = new Variables(standsAlone ? file : new Map([...base, ...file]), folder);
    servers.push(...(await describe(variables, reading.show(path), file === (local ?? base), reading)));
  }
  return { servers, env: new Map([...base, ...(local ?? [])]) };
}
