import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { KeyrowError } from '../../../shared/errors.ts';

export type ServerKind = 'redis' | 'sql';

const NAMES = { redis: ['redis-server', 'valkey-server'], sql: ['mariadbd', 'mysqld'] };

/** A packaged macOS app has no shell `PATH`, and Debian leaves `sbin` out of a user's. */
const USUAL_FOLDERS = [
  '/usr/bin',
  '/usr/sbin',
  '/usr/libexec',
  '/usr/local/bin',
  '/usr/local/sbin',
  '/usr/local/mysql/bin',
  '/opt/homebrew/bin',
];

/** Holds what can be fetched or made again: unpacked servers and an empty SQL data folder. */
export const cacheFolder = (): string => join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'keyrow');

export const usualFolders = (): string[] => [...(process.env.PATH ?? '').split(delimiter), ...USUAL_FOLDERS];

export function findProgram(names: string[], folders = usualFolders()): string | undefined {
  const suffix = process.platform === 'win32' ? '.exe' : '';
  return folders
    .filter(Boolean)
    .flatMap((folder) => names.map((name) => join(folder, name + suffix)))
    .find((path) => existsSync(path));
}

/** The path of a server's program. `KEYROW_SERVERS` names the only folder to look in. */
export async function serverProgram(kind: ServerKind): Promise<string> {
  const chosen = process.env.KEYROW_SERVERS;
  const found = findProgram(NAMES[kind], chosen ? [chosen, join(chosen, 'bin')] : undefined);
  if (found) return found;
  throw new KeyrowError('invalid', `Cannot find ${NAMES[kind].join(' or ')} in ${chosen ?? 'the usual places'}.`);
}
