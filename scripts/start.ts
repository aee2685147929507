// Opens the built app: in Electron where that can run, and otherwise in a browser.
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

/** An exit sooner than this is Electron failing to start, as it does without its libraries or its sandbox. */
const START_UP_MS = 10_000;

/** Runs the desktop app to its end, or says why it cannot. */
function runDesktop(): string | undefined {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY)
    return 'There is no display';

  // Loading the package fetches the binary on first use, and gives its path.
  const fetched = spawnSync(process.execPath, ['-p', "require('electron')"], { encoding: 'utf8', timeout: 600_000 });
  const electron = fetched.status === 0 && fetched.stdout.trim().split('\n').at(-1);
  if (!electron) return "Electron's binary could not be fetched";

  const startedAt = Date.now();
  // An editor's terminal may set this, which would make Electron a plain Node.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const { status, signal } = spawnSync(electron, ['.'], { stdio: 'inherit', env });
  if (status !== 0 && signal !== 'SIGINT' && Date.now() - startedAt < START_UP_MS) return 'Electron could not start';
  process.exitCode = status ?? 1;
}

const obstacle = runDesktop();
if (obstacle) {
  console.error(`${obstacle}, so Keyrow serves the same interface to a browser.`);
  const cli = resolve('dist/cli/keyrow.cjs');
  process.argv.splice(1, 1, cli, 'web');
  await import(pathToFileURL(cli).href);
}
