import { existsSync } from 'node:fs';
import { _electron, test as base, expect, type Page } from '@playwright/test';
import { built } from '../electron/testing/shared-by-run.ts';
import { findDriftInDemo } from './support/demo-journey.ts';

const test = base.extend<{ window: Page }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  window: async ({}, use, info) => {
    await Promise.all([built('backend'), built('renderer')]);
    const app = await _electron.launch({ args: ['.'], env: { ...process.env, KEYROW_HOME: info.outputPath('home') } });
    await use(await app.firstWindow());
    await app.close();
  },
});

test.skip(!existsSync('node_modules/electron/path.txt'), "Electron's binary is not installed: npm run test:desktop");
test.skip(process.platform === 'linux' && !process.env.DISPLAY, 'There is no display: use xvfb-run');

test('the desktop app reaches its backend from a page without Node', async ({ window }) => {
  await expect(window.getByRole('button', { name: 'Try the demo' })).toBeVisible();
  expect(window.url()).toBe('keyrow://app/');
  expect(await window.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined']);
});

test('the desktop app finds drift in the demo', { tag: '@servers' }, ({ window }) => findDriftInDemo(window));
