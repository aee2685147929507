import { existsSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve } from 'node:path';
import { isNode } from 'yaml';
import { showBytes } from '../../../shared/bytes.ts';
import { splitWords } from '../../../shared/console/words.ts';
import { envValues, readEnvFile } from '../../workspace/env-file.ts';
import { BRACED, type LookUp, shellValue } from '../../workspace/placeholders.ts';
import type { Setting } from './described.ts';
import { isBlock, readYaml } from './files.ts';

interface Port {
  /** Each of these two may be a range. */
  target: string;
  published: string;
  address: string;
  path: string;
}

/** What Keyrow needs of a Compose service. */
export interface Service {
  name: string;
  /** The file that names it last. */
  path: string;
  image: string;
  /** The names by which other containers reach it. */
  hosts: string[];
  isOnHostNetwork: boolean;
  /** Those of later files first. */
  ports: Port[];
  environment: Map<string, Setting>;
  command?: { words: string[]; path: string };
}

const PLACEHOLDER = new RegExp(String.raw`\$\$|${BRACED.source}|\$([A-Za-z_]\w*)`, 'g');

/** Compose would take a variable that `.env` lacks from the shell, so that one stays a `${NAME}`. */
function interpolate(data: unknown, lookUp: LookUp): unknown {
  const expand = (text: string): string =>
    text.replace(PLACEHOLDER, (whole, inBraces?: string, bare?: string) => {
      const inner = inBraces ?? bare;
      if (inner === undefined) return whole.slice(1);
      return shellValue(inner, lookUp, expand) ?? `\${${/^\w*/.exec(inner)}}`;
    });
  if (typeof data === 'string') return expand(data);
  if (Array.isArray(data)) return data.map((item) => interpolate(item, lookUp));
  if (!isBlock(data)) return data;
  return Object.fromEntries(Object.entries(data).map(([name, inner]) => [name, interpolate(inner, lookUp)]));
}

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');
const itemsOf = (value: unknown): unknown[] => [value ?? []].flat();

function portsOf(written: unknown, path: string): Port[] {
  return itemsOf(written).flatMap((port) => {
    if (isBlock(port)) {
      const long = { target: textOf(port.target), published: textOf(port.published), address: textOf(port.host_ip) };
      return port.protocol === 'udp' ? [] : { ...long, path };
    }
    const [, address = '', published = '', target] =
      /^(?:(?:\[?(.*?)\]?:)?([^:]*):)?([\d-]+)(?:\/tcp)?$/.exec(textOf(port)) ?? [];
    return target ? { target, published, address, path } : [];
  });
}

/** A name without a value takes the variable of that name. */
function environmentOf(written: unknown, lookUp: LookUp): [string, string][] {
  const pairs = isBlock(written)
    ? Object.entries(written)
    : itemsOf(written).map((item) => textOf(item).split(/=(.*)/s));
  return pairs.map(([name = '', value]) => [name, textOf(value ?? lookUp(name))]);
}

/** Only files in the project's folder are read, so that a stranger's project cannot fill the form from another's. */
async function envFilesOf(written: unknown, from: string, root: string): Promise<Setting[]> {
  const settings: Setting[] = [];
  for (const item of itemsOf(written)) {
    const path = resolve(from, textOf(isBlock(item) ? item.path : item));
    const inside = relative(root, path);
    if (inside.startsWith('..') || isAbsolute(inside) || !existsSync(path)) continue;
    const file = await readEnvFile(path);
    const values = envValues(file);
    for (const [name, { problem }] of file) if (!problem) settings.push({ name, value: values(name) ?? '', path });
  }
  return settings;
}

function wordsOf(command: unknown): string[] {
  const split = (line: string) => splitWords(line.replace(/\s+/g, ' '))?.map(showBytes) ?? [];
  const words = Array.isArray(command) ? command.map(textOf) : split(textOf(command));
  const script = /sh$/.test(words[0] ?? '') && words[1] === '-c' ? words[2] : undefined;
  return script === undefined ? words : split(script);
}

/** The services of files that Compose would merge, the later over the earlier. */
export async function readServices(paths: string[], lookUp: LookUp, root: string): Promise<Service[]> {
  const services = new Map<string, Service>();
  const links: string[] = [];
  for (const path of paths) {
    for (const { document, data } of await readYaml(path)) {
      for (const [name, block] of Object.entries(isBlock(data) && isBlock(data.services) ? data.services : {})) {
        const written = interpolate(block, lookUp);
        if (!isBlock(written)) continue;
        links.push(...itemsOf(written.links).map(textOf));
        const old = services.get(name);
        const kept = (key: 'ports' | 'environment' | 'command') => {
          const node = document.getIn(['services', name, key], true);
          return isNode(node) && /^!(reset|override)$/.test(node.tag ?? '') ? undefined : old;
        };
        const networks = Object.values(isBlock(written.networks) ? written.networks : {});
        const aliases = networks.flatMap((network) => itemsOf(isBlock(network) ? network.aliases : undefined));
        const environment = [
          ...(await envFilesOf(written.env_file, dirname(path), root)),
          ...(kept('environment')?.environment.values() ?? []),
          ...environmentOf(written.environment, lookUp).map(([key, value]) => ({ name: key, value, path })),
        ];
        services.set(name, {
          name,
          path,
          image: textOf(written.image ?? old?.image),
          hosts: [name, written.container_name, written.hostname, ...aliases, ...(old?.hosts ?? [])].map(textOf),
          isOnHostNetwork: written.network_mode ? written.network_mode === 'host' : Boolean(old?.isOnHostNetwork),
          ports: [...portsOf(written.ports, path), ...(kept('ports')?.ports ?? [])],
          environment: new Map(environment.map((setting) => [setting.name, setting])),
          command: written.command ? { words: wordsOf(written.command), path } : kept('command')?.command,
        });
      }
    }
  }
  for (const [name = '', ...alias] of links.map((link) => link.split(':'))) services.get(name)?.hosts.push(...alias);
  return [...services.values()];
}

/** Where this machine reaches a container's port. Undefined if it is not published, or Docker picks the port. */
export function publishedAt(service: Service, port: number): { host: string; port: Setting } | undefined {
  const at = (address: string, value: string, key: string, path: string) => ({
    host: /^(0\.0\.0\.0|::|)$/.test(address) ? '127.0.0.1' : address,
    port: { name: `${service.name}.${key}`, value, path },
  });
  if (service.isOnHostNetwork) return at('', String(port), 'network_mode', service.path);
  for (const { target, published, address, path } of service.ports) {
    const [first = 0, last = first] = target.split('-').map(Number);
    if (!(port >= first && port <= last) || /^0?$/.test(published)) continue;
    if (published.includes('-') !== first < last) continue;
    const value = first < last ? String(Number.parseInt(published, 10) + port - first) : published;
    return at(address, value, 'ports', path);
  }
  return undefined;
}
