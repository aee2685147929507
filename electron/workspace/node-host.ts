import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Host } from './host.ts';

/** The same for the window and the command line, so that they share history and trust. */
export function dataFolder(): string {
  const { KEYROW_HOME, APPDATA, XDG_DATA_HOME } = process.env;
  if (KEYROW_HOME) return resolve(KEYROW_HOME);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'Keyrow');
  if (process.platform === 'win32') return join(APPDATA || join(homedir(), 'AppData', 'Roaming'), 'Keyrow');
  return join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'keyrow');
}

/** Holds what can be fetched or made again: compiled code, unpacked servers and empty SQL data folders. */
export const cachePath = (name = ''): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'keyrow', name);

/** The host of a plain Node process. It has no keyring. */
export const nodeHost = (): Host => ({
  dataFolder: dataFolder(),
  log: (message) => void process.stderr.write(`${message}\n`),
});
