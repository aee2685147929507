import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openWorkspace } from '../electron/workspace/open.ts';

export const MIRROR = { table: 'items', key: 'item:{id}', truth: 'sql', coverage: 'full' };
export const SERVERS = { sqlArgs: ['--innodb-buffer-pool-size=1G', '--skip-log-bin'] };

export async function open(world, settings = MIRROR) {
  const workspace = await openWorkspace(await world.writeConfig({ items: settings }), { host: world.host });
  world.onClose(() => workspace.close());
  return workspace;
}

export function expectCount(found, expected) {
  if (found !== expected) throw new Error(`Found ${found} differences, not ${expected}`);
}

/** The peak resident memory of the built command line, in MB. */
export async function peakMemory(world, args) {
  const hook = join(world.folder, 'peak.cjs');
  writeFileSync(hook, "process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))");
  const { stderr } = await world.keyrow(args, { NODE_OPTIONS: `--require ${hook}` });
  return Number(/peak (\d+)/.exec(stderr)[1]) / 1024;
}
