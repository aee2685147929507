import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compare } from '../electron/testing/records.ts';
import { openWorkspace } from '../electron/workspace/open.ts';

export const MIRROR = { table: 'items', key: 'item:{id}', truth: 'sql', coverage: 'full' };
export const SERVERS = { sqlArgs: ['--innodb-buffer-pool-size=1G', '--skip-log-bin'] };

export async function open(world, settings = MIRROR, connections = {}) {
  const workspace = await openWorkspace(await world.writeConfig({ items: settings }, connections), {
    host: world.host,
  });
  world.onClose(() => workspace.close());
  return workspace;
}

export function expectCount(found, expected) {
  if (found !== expected) throw new Error(`Found ${found} differences, not ${expected}`);
}

/** Two ways to race: the command from its start to its exit, and the pass alone. Neither waits for drift to settle. */
export async function diffs(world, settings, drifted: number, connections = {}) {
  const workspace = await open(world, settings, connections);
  await world.keyrow(['--version']);
  return {
    'keyrow diff': async () => {
      const { lines } = await world.keyrow(['diff', '--json', '--settle', '0s']);
      expectCount(lines.at(-1).different, drifted);
    },
    'in an open workspace': async () => expectCount((await compare(workspace)).findings.length, drifted),
  };
}

/** The peak resident memory of the built command line, in MB. With `meanwhile`, it is stopped once that is done. */
export async function peakMemory(world, args, meanwhile?) {
  const hook = join(world.folder, 'peak.cjs');
  writeFileSync(hook, "process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))");
  const keyrow = await world.startKeyrow(args, { NODE_OPTIONS: `--require ${hook}` });
  await meanwhile?.(keyrow).finally(() => keyrow.stop());
  const { stderr } = await keyrow.ended;
  return Number(/peak (\d+)/.exec(stderr)[1]) / 1024;
}
