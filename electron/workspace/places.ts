import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { FolderListing } from '../../shared/api/workspace.ts';
import { diskFailure, isFolder, resolvePath } from './disk.ts';
import type { WorkspaceFile } from './file.ts';
import type { Host } from './host.ts';

const FILE_NAME = 'keyrow.yaml';

/** The absolute path of a workspace file. A folder stands for its `keyrow.yaml`. */
export function workspacePath(typed: string): string {
  const path = resolvePath(typed);
  return isFolder(path) || /[/\\]$/.test(typed) ? join(path, FILE_NAME) : path;
}

export const nearbyFile = (): string | undefined => (existsSync(FILE_NAME) ? resolve(FILE_NAME) : undefined);

export const nameOf = ({ path, settings }: Pick<WorkspaceFile, 'path' | 'settings'>): string =>
  settings.name ?? basename(basename(path) === FILE_NAME ? dirname(path) : path);

/** Where a workspace goes that has no folder of its own: the first of these paths that is free. */
export function* savedPaths(host: Host, name: string): Generator<string, never> {
  const slug = name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .slice(0, 60);
  for (let count = 1; ; count++) yield join(host.dataFolder, 'workspaces', `${slug}-${count}.yaml`);
}

export const isYaml = (name: string): boolean => /^[^.].*\.ya?ml$/i.test(name);

export async function listFolder(typed: string, isWanted: (name: string) => unknown): Promise<FolderListing> {
  const folder = resolvePath(typed);
  const names = await readdir(folder).catch((error) => {
    throw diskFailure('read', folder, error);
  });
  const entries = names
    .filter((name) => !name.startsWith('.') || isWanted(name))
    .concat(dirname(folder) === folder ? [] : ['..'])
    .map((name) => ({ name, path: join(folder, name), isFolder: isFolder(join(folder, name)) }))
    .filter((entry) => entry.isFolder || isWanted(entry.name));
  const rank = (entry: (typeof entries)[number]) => (entry.name === '..' ? 0 : entry.isFolder ? 2 : 1);
  return { folder, entries: entries.sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name)) };
}
