// Gets the servers and the browser that the tests need, where they are missing.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { findChromium } from '../e2e/support/chromium.ts';
import { serverProgram } from '../electron/features/demo/servers/programs.ts';

const run = (program: string, ...args: string[]) => execFileSync(program, args, { stdio: ['inherit', 2, 2] });

function installChromium(): void {
  // Ubuntu's package is a snap, which cannot read the tests' scratch folders.
  if (existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'))) {
    console.error("Chromium is not installed. Installing Debian's package, which needs root.");
    const apt = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', '-o', 'DPkg::Lock::Timeout=300'];
    const asRoot = process.getuid?.() === 0 ? 'env' : 'sudo';
    run(asRoot, ...apt, 'update');
    run(asRoot, ...apt, 'install', '--no-install-recommends', 'chromium', 'fonts-dejavu-core');
  } else {
    console.error("Chromium is not installed. Installing Playwright's; on Linux its libraries need root.");
    run(process.execPath, 'node_modules/playwright/cli.js', 'install', '--with-deps', 'chromium');
  }
}

if (!findChromium() && !existsSync(chromium.executablePath())) installChromium();
for (const kind of ['redis', 'sql', 'postgres'] as const) await serverProgram(kind);
