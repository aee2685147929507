import { basename } from 'node:path';
import type { Dialect } from '../../../shared/dialect.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { joined, msg } from '../../../shared/messages/message.ts';
import { DEFAULT_PORTS } from '../../../shared/settings/url.ts';
import { type EnvFile, envValues } from '../../workspace/env-file.ts';
import { publishedAt, readServices, type Service } from './compose-services.ts';
import { type Described, type Reading, type Setting, switchOf } from './described.ts';

type Product = 'redis' | Dialect;

/** In the order in which Compose looks for them. */
const BASES = ['compose.yaml', 'compose.yml', 'docker-compose.yml', 'docker-compose.yaml'];
/** The official images of Redis and Valkey read no variable for it. */
const BITNAMI_PASSWORDS = ['REDIS_PASSWORD', 'VALKEY_PASSWORD'];
const IMAGES: [Product, RegExp][] = [
  ['redis', /^(redis|redis-stack(-server)?|valkey|keydb|dragonfly)$/],
  ['mysql', /^(mysql(-server)?|mariadb|percona(-server)?)$/],
  ['postgres', /^(postgres(ql)?|postgis|pgvector|timescaledb(-ha)?)$/],
];

/** By the image's name, or by the port of one that the project builds itself. */
export function productOf({ image, ports }: Service): Product | undefined {
  const name = basename(image.replace(/@.*/, '')).replace(/:.*/, '');
  const hasPort = (product: Product) => ports.some(({ target }) => Number(target) === DEFAULT_PORTS[product]);
  return IMAGES.find(([product, names]) => (image ? names.test(name) : hasPort(product)))?.[0];
}

function settingsOf({ name, environment, command }: Service) {
  const variable = (...names: string[]): Setting | undefined => {
    const setting = names.map((each) => environment.get(each)).find((each) => each?.value);
    return setting && { ...setting, name: `${name}.${setting.name}` };
  };
  const extra = variable('REDIS_ARGS', 'REDIS_EXTRA_FLAGS', 'VALKEY_EXTRA_FLAGS');
  const flag = (option: string): Setting | undefined => {
    const inWords = (words: string[] = []) => {
      const split = words.flatMap((word) => /^(--?[\w-]+)[= ](.*)$/s.exec(word)?.slice(1) ?? word);
      const value = split.includes(option) ? split[split.lastIndexOf(option) + 1] : undefined;
      // The container's own shell fills in `$$NAME`.
      return value?.replace(/^\$\{?(\w+)\}?$/, (whole, inner) => environment.get(inner)?.value ?? whole);
    };
    const [fromCommand, fromExtra] = [inWords(command?.words), inWords(extra?.value.split(/\s+/))];
    if (fromCommand) return { name: `${name}.command`, value: fromCommand, path: command?.path };
    return extra && fromExtra ? { ...extra, value: fromExtra } : undefined;
  };
  return { variable, flag };
}

/** The login that the image sets up, the port inside the container, and the setting that makes it insist on TLS. */
function serverOf(service: Service, product: Product): Described['fields'] & { tls?: Setting } {
  const { variable, flag } = settingsOf(service);
  const byDefault = (name: string, value: string) => ({ name, value });
  if (product === 'redis') {
    const tlsPort = flag('--tls-port');
    return {
      port: tlsPort ?? flag('--port') ?? variable('REDIS_PORT_NUMBER'),
      password: flag('--requirepass') ?? variable(...(/bitnami/.test(service.image) ? BITNAMI_PASSWORDS : [])),
      tls: tlsPort ?? variable('REDIS_TLS_ENABLED', 'VALKEY_TLS_ENABLED'),
    };
  }
  if (product === 'postgres') {
    const either = (name: string, bitnami: string) => variable(`POSTGRES_${name}`, `POSTGRESQL_${bitnami}`);
    const username = either('USER', 'USERNAME') ?? byDefault('POSTGRES_USER', 'postgres');
    return {
      port: flag('-p') ?? variable('PGPORT'),
      username,
      password: either('PASSWORD', 'PASSWORD'),
      database: either('DB', 'DATABASE') ?? byDefault('POSTGRES_DB', username.value),
    };
  }
  const either = (name: string) => variable(`MARIADB_${name}`, `MYSQL_${name}`);
  const user = either('USER')?.value === 'root' || !either('PASSWORD') ? undefined : either('USER');
  return {
    port: flag('--port') ?? variable('MYSQL_TCP_PORT'),
    username: user ?? byDefault('MYSQL_USER', 'root'),
    password: either(user ? 'PASSWORD' : 'ROOT_PASSWORD'),
    database: either('DATABASE'),
  };
}

function describe(service: Service, product: Product, file: string, isDefault: boolean): Described {
  const { tls, port, ...login } = serverOf(service, product);
  const inside = Number(port?.value ?? DEFAULT_PORTS[product]);
  const published = publishedAt(service, inside);
  if (!published) throw new KeyrowError('invalid', msg('project.notPublished', { name: service.name, port: inside }));
  const address = { host: { ...published.port, value: published.host }, port: published.port };
  const inFile = [...service.environment.keys()].find((name) => name.endsWith('PASSWORD_FILE'));
  return {
    side: product === 'redis' ? 'redis' : 'sql',
    title: joined([file, service.name], ' · '),
    fields: { ...address, ...login, ...(product !== 'redis' && { dialect: { name: 'image', value: product } }) },
    tls: switchOf(tls),
    notes: inFile && !login.password ? [msg('project.passwordInFile', { name: inFile })] : [],
    isDefault,
  };
}

/**
 * The servers in one folder's Compose files, and the services of the set that counts: the file that was chosen,
 * or else what a plain `docker compose up` reads. Each further file is laid over the main one.
 */
export async function readCompose(paths: string[], env: EnvFile, reading: Reading) {
  const { attempt, show, root, chosen } = reading;
  const named = (name: string) => paths.find((path) => basename(path) === name);
  const base = BASES.flatMap((name) => named(name) ?? []).slice(0, 1);
  const plain =
    base.length > 0 ? [...base, ...paths.filter((path) => /\.override\.ya?ml$/.test(path)).slice(0, 1)] : [];
  const others = paths.filter((path) => !plain.includes(path)).map((path) => [...base, path]);
  const servers: Described[] = [];
  let counted: Service[] | undefined;
  for (const set of plain.length > 0 ? [plain, ...others] : others) {
    const services = (await attempt(() => readServices(set, envValues(env), root))) ?? [];
    if (!counted || (set.at(-1) === chosen && !plain.includes(set.at(-1) ?? ''))) counted = services;
    for (const service of services) {
      const product = productOf(service);
      // A further file is often for deploying, where it is right to publish nothing.
      if (services !== counted && service.ports.length === 0 && !service.isOnHostNetwork) continue;
      const server = product && (await attempt(() => describe(service, product, show(service.path), set === plain)));
      if (server) servers.push(server);
    }
  }
  return { servers, services: counted ?? [] };
}
