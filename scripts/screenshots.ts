// Takes the pictures in docs/images from the demo.
// Usage: npm run screenshots [-- NAME...] [--width 1024] [--scheme light] [--out FOLDER]

import { execFileSync } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chromium, type Page } from 'playwright';
import UPNG from 'upng-js';
import { findChromium } from '../e2e/support/chromium.ts';
import { scratchFolder } from '../electron/features/demo/servers/scratch.ts';
import { BUILT_CLI, RunningCommand } from '../electron/testing/command.ts';
import { scenes } from './screenshot-scenes.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    width: { type: 'string', multiple: true, default: ['1440'] },
    scheme: { type: 'string', multiple: true, default: ['dark'] },
    out: { type: 'string', default: 'docs/images' },
  },
});
const unknown = positionals.find((name) => !(name in scenes));
if (unknown) throw new Error(`There is no scene named ${unknown}. Choose from: ${Object.keys(scenes).join(', ')}.`);

/** With a palette of 256 colours a picture looks the same and takes a third of the room. */
function shrink(png: Buffer): Uint8Array {
  const image = UPNG.decode(new Uint8Array(png).buffer);
  return new Uint8Array(UPNG.encode(UPNG.toRGBA8(image), image.width, image.height, 256));
}

async function photograph(page: Page, name: string) {
  await page.mouse.move(0, 0);
  for (const width of values.width) {
    await page.setViewportSize({ width: Number(width), height: Math.max(700, Math.round(Number(width) * 0.58)) });
    for (const scheme of values.scheme) {
      await page.emulateMedia({ colorScheme: scheme === 'light' ? 'light' : 'dark' });
      // Charts are drawn again a moment after their size or colours change.
      await page.waitForTimeout(400);
      const variant = [name, scheme !== 'dark' && scheme, width !== '1440' && width].filter(Boolean).join('-');
      await writeFile(join(values.out, `${variant}.png`), shrink(await page.screenshot({ animations: 'disabled' })));
      console.log(variant);
    }
  }
}

execFileSync(process.execPath, ['scripts/build.ts'], { stdio: 'inherit' });
await mkdir(values.out, { recursive: true });
const home = scratchFolder();
const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu'] });
const demo = new RunningCommand(process.execPath, [BUILT_CLI, 'demo'], {
  cwd: home,
  env: { ...process.env, KEYROW_HOME: home },
});
try {
  const page = await browser.newPage({ locale: 'en-US', timezoneId: 'UTC', reducedMotion: 'reduce' });
  page.setDefaultTimeout(60_000);
  await page.goto((await demo.printed(/http:\S+(?=\s)/))[0]);
  for (const [name, stage] of Object.entries(scenes)) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    await page.reload();
    await page.getByRole('navigation').waitFor();
    await stage(page);
    await photograph(page, name);
  }
} finally {
  await browser.close();
  await demo.stop();
}
