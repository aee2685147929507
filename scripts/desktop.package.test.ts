import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { extractAll, listPackage } from '@electron/asar';
import { expect, vi } from 'vitest';
import { run } from '../electron/features/demo/servers/install.ts';
import { apiOver, launchOnStandIn } from '../electron/testing/electron-stand-in.ts';
import { built } from '../electron/testing/shared-by-run.ts';
import { test } from '../electron/testing/test.ts';

/** What comes before the fuses in Electron's binary: a marker, the format's version, and their number. */
const FUSES_HEAD = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x08';

/** Packs for Linux around a stub, which is no app: it only lets electron-builder make the real `app.asar` and set fuses. */
async function pack(folder) {
  const stub = join(folder, 'stub');
  await mkdir(join(stub, 'resources'), { recursive: true });
  await writeFile(join(stub, 'electron'), `${FUSES_HEAD}10110001`);
  await writeFile(join(stub, 'version'), JSON.parse(await readFile('node_modules/electron/package.json')).version);
  const config = join(folder, 'config.json');
  const settings = { electronDist: stub, directories: { output: folder } };
  await writeFile(config, JSON.stringify({ extends: resolve('electron-builder.yml'), ...settings }));
  await run(process.execPath, [
    'node_modules/electron-builder/cli.js',
    '--linux',
    '--x64',
    '--dir',
    '--config',
    config,
  ]);
  return join(folder, 'linux-unpacked/resources/app.asar');
}

test('app.asar holds the bundles and nothing else, and its backend serves its page and the API', async ({ world }) => {
  await Promise.all([built('backend'), built('renderer')]);
  const archive = await pack(world.folder);
  const binary = await readFile(join(world.folder, 'linux-unpacked/keyrow-desktop'), 'latin1');
  const [runAsNode, , extraCaCerts, inspect] = binary.slice(FUSES_HEAD.length);
  expect({ runAsNode, extraCaCerts, inspect }).toEqual({ runAsNode: '0', extraCaCerts: '1', inspect: '0' });

  const outline = new Set(listPackage(archive).map((path) => path.split('/').slice(1, 3).join('/')));
  expect([...outline].sort()).toEqual([
    'LICENSE',
    'dist',
    'dist/chunks',
    'dist/desktop',
    'dist/licenses.md',
    'dist/renderer',
    'package.json',
  ]);

  extractAll(archive, join(world.folder, 'app'));
  vi.stubEnv('KEYROW_HOME', world.host.dataFolder);
  const { seen, handlers, loadPage } = launchOnStandIn(join(world.folder, 'app'));
  await expect.poll(() => seen.errors[0] ?? seen.windows[0]?.url).toBe('keyrow://app/');
  expect((await handlers.protocol(new Request('keyrow://app/'))).status).toBe(200);
  const states = await apiOver(loadPage().keyrow).demo.state();
  expect((await states.next()).value).toEqual({ phase: 'off' });
});
