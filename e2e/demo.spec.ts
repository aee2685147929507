import { findDriftInDemo } from './support/demo-journey.ts';
import { expect, test } from './support/test.ts';

test('the demo opens on drift, runs its traffic, and is left without a trace', async ({ page, launch }) => {
  await launch();
  await findDriftInDemo(page);

  const bar = page.getByRole('region', { name: 'Demo shop' });
  await bar.getByRole('switch', { name: 'Traffic' }).click();
  await expect(bar).toContainText('wait in Redis');
  await page.reload();
  await expect(bar.getByRole('switch', { name: 'Traffic' })).toBeChecked();

  await bar.getByRole('button', { name: 'Leave the demo' }).click();
  await expect(page.getByRole('button', { name: 'Try the demo' })).toBeEnabled();
  await expect(page.getByText('demo-shop')).toHaveCount(0);
});

test('without servers the demo says what is missing', async ({ page, launch, world }) => {
  await launch(['web'], { KEYROW_SERVERS: world.folder });
  await page.getByRole('button', { name: 'Try the demo' }).click();
  await expect(page.getByRole('alert')).toContainText('has no redis-server');
  await expect(page.getByRole('button', { name: 'Try the demo' })).toBeEnabled();
});
