// Builds this system's installers. Arguments go to electron-builder.
import { spawnSync } from 'node:child_process';
import { debDetails } from './deb-details.ts';

function linuxArgs(): string[] {
  const { homepage, maintainer } = debDetails(process.env);
  if (homepage && maintainer) return [`-c.extraMetadata.homepage=${homepage}`, `-c.linux.maintainer=${maintainer}`];
  console.error('Only the AppImage is built, since a deb must name a homepage and a maintainer.');
  if (!homepage) console.error('Set KEYROW_HOMEPAGE, or give this clone a remote "origin" on a web host.');
  if (!maintainer) console.error('Set KEYROW_MAINTAINER to "Name <address>", or git\'s user.name and user.email.');
  return ['--linux', 'AppImage'];
}

const args = [...(process.platform === 'linux' ? linuxArgs() : []), ...process.argv.slice(2)];
const { status } = spawnSync(process.execPath, ['node_modules/electron-builder/cli.js', ...args], { stdio: 'inherit' });
process.exitCode = status ?? 1;
