import { joined, type Message, msg } from '../../../shared/messages/message.ts';
import type { EnvFile } from '../../workspace/env-file.ts';
import { type Described, dialectNamed, type Reading, switchOf } from './described.ts';
import { isProperties } from './files.ts';
import { readSpringFile, relaxed, type SpringDocument, SpringSettings } from './spring-settings.ts';

type Server = Pick<Described, 'side' | 'fields' | 'tls' | 'sentinels'>;

const MAX_PROFILES = 50;
const DRIVER_PROPERTY = /^spring(?:datasource.*?(?:datasource|connect)|r2dbc)properties(.*(?:ssl|tls|store).*)$/;

function redisOf(settings: SpringSettings, prefix: string): Server[] {
  const get = (name: string) => settings.get(prefix + name);
  const master = get('sentinel.master');
  const nodes = master ? get('sentinel.nodes') : get('cluster.nodes');
  const [first = '', ...others] = nodes?.value.split(/\s*,\s*/) ?? [];
  const address = nodes
    ? { host: { ...nodes, value: first }, sentinel: master }
    : { url: get('url'), host: get('host'), port: get('port') };
  const fields = { ...address, username: get('username'), password: get('password'), database: get('database') };
  const ssl = get('ssl.enabled') ?? get('ssl');
  const bundle = get('ssl.bundle');
  if (![ssl, bundle, ...Object.values(fields)].some(Boolean)) return [];
  const login = { username: get('sentinel.username')?.value, password: get('sentinel.password')?.value };
  const tls = [...switchOf(ssl), ...(bundle ? [{ ...bundle, option: 'sslBundle' }] : [])];
  return [{ side: 'redis', fields, tls, sentinels: master && { nodes: others.join(', '), ...login } }];
}

/** Besides Spring's own, pools and applications have theirs, such as `spring.datasource.druid.master.url`. */
function databasesOf(settings: SpringSettings): Server[] {
  const tls = settings.names.flatMap((name) => {
    const option = DRIVER_PROPERTY.exec(name)?.[1];
    const setting = option && settings.get(name);
    return setting ? { ...setting, option } : [];
  });
  return settings.names
    .filter((name) => /^spring(datasource|r2dbc).*url$/.test(name))
    .sort((a, b) => Number(b === 'springdatasourceurl') - Number(a === 'springdatasourceurl'))
    .flatMap((name) => {
      const url = settings.get(name);
      const prefix = name.replace(/(jdbc)?url$/, '');
      const get = (ending: string) => settings.get(prefix + ending, `spring.datasource.${ending}`);
      const fields = { url, username: get('username'), password: get('password') };
      return url && /^["']?(jdbc:|r2dbc|\$|@)/.test(url.value) ? { side: 'sql', fields, tls } : [];
    });
}

/** Spring reads these as Keyrow does, which is seldom what their writer meant. */
function notesOn({ fields }: Server): Message[] {
  return Object.values(fields).flatMap((setting) => {
    if (!setting || !isProperties(setting.path)) return [];
    const { name, value } = setting;
    if (/^["'].*["']$|\s(#|$)/.test(value)) return msg('project.keptInProperties', { name });
    return /[\xc2-\xf4][\x80-\xbf]/.test(value) ? msg('project.readAsLatin', { name }) : [];
  });
}

/** The profiles that a plain start has, then each other one alone. Each comes with those that it brings along. */
function profileSets(documents: SpringDocument[], env: EnvFile): { named: string[]; all: string[] }[] {
  const base = new SpringSettings(documents, env, []);
  const [active = ['default']] = ['active', 'default']
    .map((name) => base.list(`spring.profiles.${name}`))
    .filter(({ length }) => length > 0);
  const mentioned = documents.flatMap(({ profile, onProfile }) => [
    profile ?? [],
    ...onProfile.map((expression) => expression.match(/[^\s!&|()]+/g) ?? []),
  ]);
  const others = [...new Set(mentioned.flat())].slice(0, MAX_PROFILES).map((profile) => [profile]);
  return [active, ...others].map((named) => {
    const all = [...base.list('spring.profiles.include'), ...named];
    return { named, all: all.flatMap((profile) => [profile, ...base.list(`spring.profiles.group.${profile}`)]) };
  });
}

/** The servers in one Spring Boot module's files, under each of its profiles. */
export async function readSpring(paths: string[], env: EnvFile, reading: Reading): Promise<Described[]> {
  const { attempt, report, show } = reading;
  const documents: SpringDocument[] = [];
  for (const path of paths) documents.push(...((await attempt(() => readSpringFile(path))) ?? []));
  if (documents.length === 0) return [];
  const described: Described[] = [];
  for (const [at, { named, all }] of ((await attempt(() => profileSets(documents, env))) ?? []).entries()) {
    const settings = new SpringSettings(documents, env, all);
    const servers = await attempt(() => [
      ...['spring.data.redis.', 'spring.redis.'].flatMap((prefix) => redisOf(settings, prefix)),
      ...databasesOf(settings),
    ]);
    for (const server of servers ?? []) {
      const { url, host = url } = server.fields;
      const file = show((host ?? Object.values(server.fields).find(Boolean) ?? server.tls[0])?.path ?? '');
      if (server.side === 'sql' && url && /^\w+:\w/.test(url.value) && !url.value.split(':', 3).some(dialectNamed)) {
        if (at === 0) report(msg('project.otherDatabase', { file, name: url.name }));
        continue;
      }
      const profile = named.join() === 'default' ? [] : [msg('project.profile', { profile: named.join(', ') })];
      const source = server.side === 'sql' && url && relaxed(url.name) !== 'springdatasourceurl' ? [url.name] : [];
      described.push({
        ...server,
        title: joined([file, ...profile, ...source], ' · '),
        notes: notesOn(server),
        isDefault: at === 0,
      });
    }
  }
  return described;
}
