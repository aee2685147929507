import { basename, dirname, extname } from 'node:path';
import { getProperties } from 'properties-file';
import { readTextFile } from '../../workspace/disk.ts';
import { type EnvFile, envValues } from '../../workspace/env-file.ts';
import { BRACED, type LookUp, resolving } from '../../workspace/placeholders.ts';
import type { Setting } from './described.ts';
import { isProperties, readYaml } from './files.ts';

/** Where Spring Boot looks, from a module's folder. The later wins. */
export const SPRING_FOLDERS = ['src/main/resources', 'src/main/resources/config', '.', 'config'];
const EXTENSIONS = ['.yaml', '.yml', '.properties'];
const PLACEHOLDER = new RegExp(BRACED, 'g');

/** Spring takes `jdbc-url`, `jdbcUrl` and `JDBC_URL` for one name. */
export const relaxed = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

export interface SpringDocument {
  path: string;
  /** From the file's name. */
  profile?: string;
  /** Expressions, of which one must hold. */
  onProfile: string[];
  settings: Map<string, Setting>;
}

/** A list of plain values reads as it would with commas. */
function flatten(data: unknown, name = ''): [string, string][] {
  if (typeof data !== 'object' || data === null) return [[name, String(data ?? '')]];
  if (Array.isArray(data)) return [[name, data.filter((item) => typeof item === 'string').join(',')]];
  return Object.entries(data).flatMap(([key, inner]) => flatten(inner, name ? `${name}.${key}` : key));
}

async function readEntries(path: string): Promise<[string, string][][]> {
  if (!isProperties(path)) return (await readYaml(path)).map(({ data }) => flatten(data));
  const documents = (await readTextFile(path, 'latin1')).split(/^[#!]---[ \t]*$/m);
  return documents.map((text) => Object.entries(getProperties(text)));
}

const listOf = (text = ''): string[] => text.split(',').flatMap((item) => item.trim() || []);

export async function readSpringFile(path: string): Promise<SpringDocument[]> {
  const profile = /^application-(.+)\./.exec(basename(path))?.[1];
  return (await readEntries(path)).map((entries) => {
    const settings = new Map<string, Setting>();
    for (const [written, value] of entries) {
      const [, name = written, index] = /^(.*)\[(\d+)\]$/.exec(written) ?? [];
      const before = Number(index) > 0 ? `${settings.get(relaxed(name))?.value ?? ''},` : '';
      settings.set(relaxed(name), { name: name.replace(/^\W+/, ''), value: before + value, path });
    }
    const condition = settings.get('springconfigactivateonprofile') ?? settings.get('springprofiles');
    return { path, profile, onProfile: listOf(condition?.value), settings };
  });
}

/** Such as `prod & !(eu | us)`. */
function holds(expression: string, isActive: (profile: string) => boolean): boolean {
  const flat = (text: string) =>
    text.split('|').some((all) => all.split('&').every((term) => term.includes('1') !== term.includes('!')));
  let text = expression.replace(/[^\s!&|()]+/g, (profile) => (isActive(profile) ? '1' : '0'));
  for (let last = ''; text !== last; ) {
    last = text;
    text = text.replace(/\(([^()]*)\)/g, (_, inner) => (flat(inner) ? '1' : '0'));
  }
  return flat(text);
}

/** The settings that an application sees under some profiles. Its `.env` stands for its environment. */
export class SpringSettings {
  readonly #settings: Map<string, Setting>;
  readonly #values: LookUp;

  constructor(documents: SpringDocument[], env: EnvFile, profiles: string[]) {
    const isActive = (profile: string) => profiles.includes(profile);
    const rank = ({ path, profile }: SpringDocument) =>
      [
        Number(!/[/\\]src[/\\]main[/\\]resources[/\\](config[/\\])?[^/\\]+$/.test(path)),
        String(profiles.indexOf(profile ?? '') + 1).padStart(4, '0'),
        Number(basename(dirname(path)) === 'config'),
        EXTENSIONS.indexOf(extname(path)) + 1,
      ].join('');
    const active = documents
      .filter(({ profile }) => profile === undefined || isActive(profile))
      .filter(({ onProfile }) => onProfile.length === 0 || onProfile.some((each) => holds(each, isActive)))
      .sort((a, b) => rank(a).localeCompare(rank(b)));
    const variables = [...env].map(([name, { path }]): [string, Setting] => [relaxed(name), { name, value: '', path }]);
    this.#settings = new Map([...active.flatMap(({ settings }) => [...settings]), ...variables]);

    const fromEnv = envValues(env);
    const expand = (text: string): string =>
      text.replace(PLACEHOLDER, (whole, inBraces: string) => {
        const [, name = '', fallback] = /^([^:]*)(?::(.*))?$/s.exec(inBraces) ?? [];
        return this.#values(relaxed(name)) ?? (fallback === undefined ? whole : expand(fallback));
      });
    this.#values = resolving((key) => {
      const setting = this.#settings.get(key);
      return setting && (fromEnv(setting.name) ?? expand(setting.value));
    });
  }

  /** In their relaxed form. */
  get names(): string[] {
    return [...this.#settings.keys()];
  }

  /** The first of these that has a value. */
  get(...names: string[]): Setting | undefined {
    for (const name of names.map(relaxed)) {
      const [setting, value] = [this.#settings.get(name), this.#values(name)];
      if (setting && value) return { ...setting, value };
    }
    return undefined;
  }

  list(name: string): string[] {
    return listOf(this.get(name)?.value);
  }
}
