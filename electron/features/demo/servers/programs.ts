import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { KeyrowError, wordingOf } from '../../../../shared/errors.ts';
import { listed, type Message, msg } from '../../../../shared/messages/message.ts';
import { cachePath } from '../../../workspace/node-host.ts';
import { cachedFolder, run, unpackDebianServer } from './install.ts';

type ServerKind = keyof typeof SERVERS;

const SERVERS = {
  redis: {
    title: 'Redis',
    names: ['redis-server', 'valkey-server'],
    formula: 'redis',
    install: msg('tools.redisOrValkey'),
  },
  sql: {
    title: 'MariaDB',
    names: ['mariadbd', 'mysqld'],
    formula: 'mariadb',
    install: msg('tools.mariadbOrMysqlServer'),
  },
  postgres: { title: 'PostgreSQL', names: ['postgres'], formula: 'postgresql@17', install: 'PostgreSQL' },
};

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

/** Debian and Homebrew keep each version of PostgreSQL in a folder that is not on the `PATH`. The newest comes first. */
const postgresFolders = (): string[] =>
  ['/usr/lib/postgresql', '/opt/homebrew/opt', '/usr/local/opt'].filter(existsSync).flatMap((parent) =>
    readdirSync(parent)
      .filter((name) => /^(postgresql@)?\d+$/.test(name))
      .sort()
      .reverse()
      .map((name) => join(parent, name, 'bin')),
  );

const usualFolders = (): string[] => [
  ...(process.env.PATH ?? '').split(delimiter),
  ...USUAL_FOLDERS,
  ...postgresFolders(),
];

/** Ubuntu's AppArmor profile keeps its MySQL out of every data folder but the system's own. */
const isConfined = (path: string): boolean =>
  realpathSync(path) === '/usr/sbin/mysqld' && existsSync('/etc/apparmor.d/usr.sbin.mysqld');

export function findProgram(names: string[], folders = usualFolders()): string | undefined {
  const suffix = process.platform === 'win32' ? '.exe' : '';
  return folders
    .filter(Boolean)
    .flatMap((folder) => names.map((name) => join(folder, name + suffix)))
    .find((path) => existsSync(path) && !isConfined(path));
}

async function fetchServer(kind: ServerKind, announce: (message: Message) => void): Promise<void> {
  const { title, formula } = SERVERS[kind];
  const brew = process.platform === 'darwin' && findProgram(['brew']);
  if (brew) {
    announce(msg('tools.notInstalled', { title }));
    await run(brew, ['install', formula]);
  } else if (existsSync('/etc/debian_version')) {
    announce(msg('tools.notInstalledDownloading', { title, kind: cachePath(kind) }));
    await cachedFolder(kind, (draft) => unpackDebianServer(kind, draft));
  }
}

/**
 * The path of a server's program, fetched if it is missing and this system has a way to, saying so first.
 * `KEYROW_SERVERS` names the only folder to look in, and `KEYROW_POSTGRES` that for PostgreSQL.
 */
export async function serverProgram(kind: ServerKind, announce: (message: Message) => void = console.error) {
  const { title, names, install } = SERVERS[kind];
  const variable = kind === 'postgres' ? 'KEYROW_POSTGRES' : 'KEYROW_SERVERS';
  const chosen = process.env[variable];
  const find = () =>
    findProgram(names, chosen ? [chosen, join(chosen, 'bin')] : [...usualFolders(), join(cachePath(kind), 'bin')]);
  const advice = msg('tools.installAdvice', { install, names: listed(names, 'or') });

  if (!chosen && !find()) {
    await fetchServer(kind, announce).catch((cause) => {
      throw new KeyrowError('server', msg('tools.couldNotGet', { title, advice, reason: wordingOf(cause) }), { cause });
    });
  }
  const found = find();
  if (found) return found;
  const problem = chosen ? msg('tools.programNotThere', { variable, chosen, names: listed(names, 'or') }) : advice;
  throw new KeyrowError('invalid', msg('tools.cannotFind', { title, problem }));
}
