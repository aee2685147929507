import { expect, type Page } from '@playwright/test';

/** From the start screen to a stale price in the demo. Both shells take this one journey. */
export async function findDriftInDemo(page: Page) {
  await page.getByRole('button', { name: 'Try the demo' }).click();
  // The first start on a machine may download servers.
  await expect(page.getByRole('region', { name: 'Demo shop' })).toBeVisible({ timeout: 150_000 });
  await expect(page.getByText('18,006 records compared')).toBeVisible();
  const stale = page.getByRole('row').filter({ hasText: /Different.*product:\d+.*price/ });
  await stale.first().click();
  await expect(page.getByRole('region', { name: 'Record' })).toContainText(/Different.*price/s);
}
