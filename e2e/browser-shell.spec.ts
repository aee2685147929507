import { expect, test } from './support/test.ts';

const LOST = 'Keyrow is not answering';

test('the token leaves the address and lasts through a reload, in this tab alone', async ({
  page,
  context,
  launch,
}) => {
  await launch();
  await expect(page.getByRole('button', { name: 'Try the demo' })).toBeVisible();
  expect(page.url()).not.toContain('token');
  await page.reload();
  await expect(page.getByRole('button', { name: 'Try the demo' })).toBeVisible();
  expect(await context.cookies()).toEqual([]);

  const other = await context.newPage();
  await other.goto(page.url());
  await expect(other.getByText(LOST)).toBeVisible();
});

test('a page says that Keyrow is gone, and carries on when it is back', async ({ page, launch, openWorkspace }) => {
  const first = await openWorkspace();
  await expect(page.getByRole('navigation')).toBeVisible();
  await first.stop();
  await expect(page.getByText(LOST)).toBeVisible();

  // Only the fragment differs, so the page is not loaded again.
  await launch(['web', '--port', new URL(page.url()).port]);
  await expect(page.getByText(LOST)).toBeHidden();
  await expect(page.getByRole('navigation')).toBeVisible();
});
