import { createWriteStream } from 'node:fs';
import { dialog, safeStorage } from 'electron';
import type { Host, Vault } from '../../workspace/host.ts';
import { dataFolder } from '../../workspace/node-host.ts';
import { say } from './language.ts';
import { currentWindow } from './window.ts';

/** What Chromium puts before text that it sealed, on Linux, with a key that is the same in every copy. */
const FIXED_KEY_PREFIX = 'v10';

/** The log holds this launch alone. */
export function openLog(path: string): Host['log'] {
  const file = createWriteStream(path, { mode: 0o600 }).on('error', console.error);
  return (message) => void file.write(`${new Date().toISOString()} ${message}\n`);
}

const vault: Vault = {
  encrypt: (secret) => safeStorage.encryptStringAsync(secret),
  decrypt: async (sealed) => (await safeStorage.decryptStringAsync(Buffer.from(sealed))).result,
};

/** macOS and Windows always have one, and asking would bring up the Keychain's prompt before any password needs it. */
async function hasKeyring(): Promise<boolean> {
  if (process.platform !== 'linux') return true;
  if (['basic_text', 'unknown'].includes(safeStorage.getSelectedStorageBackend())) return false;
  return safeStorage.encryptStringAsync('probe').then(
    (sealed) => !sealed.toString('latin1').startsWith(FIXED_KEY_PREFIX),
    () => false,
  );
}

const choosePath: Host['choosePath'] = async ({ purpose, suggested }) => {
  const window = currentWindow();
  if (!window) return undefined;
  if (purpose === 'project' || purpose === 'projectFile') {
    return (
      await dialog.showOpenDialog(window, {
        properties: purpose === 'project' ? ['openDirectory'] : ['openFile', 'showHiddenFiles'],
      })
    ).filePaths[0];
  }
  const options = {
    defaultPath: suggested,
    filters: [{ name: say('desktop.workspaceFiles'), extensions: ['yaml', 'yml'] }],
  };
  if (purpose === 'save') return (await dialog.showSaveDialog(window, options)).filePath || undefined;
  return (await dialog.showOpenDialog(window, { ...options, properties: ['openFile'] })).filePaths[0];
};

/** A locked keyring may wait for its user, so the vault appears when it is known and the window does not wait. */
export function createHost(log: Host['log']): Host {
  const host = { dataFolder: dataFolder(), log, choosePath };
  void hasKeyring().then((has) => has && Object.assign(host, { vault }));
  return host;
}
