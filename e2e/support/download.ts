import { readFile } from 'node:fs/promises';
import type { Locator } from '@playwright/test';

/** The text of the file that a click saves. */
export async function savedBy(target: Locator) {
  const [download] = await Promise.all([target.page().waitForEvent('download'), target.click()]);
  return readFile(await download.path(), 'utf8');
}
