import type { Page } from '@playwright/test';

export async function typeInPalette(page: Page, text: string) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Go to key, row or command' }).fill(text);
}

export async function command(page: Page, text: string) {
  await typeInPalette(page, text);
  await page.keyboard.press('Enter');
}
