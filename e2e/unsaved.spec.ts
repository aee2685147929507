import { button } from './support/button.ts';
import { test } from './support/keys.ts';
import { command } from './support/palette.ts';
import { products, seedProducts } from './support/products.ts';
import { expect } from './support/test.ts';

const question = (page) => page.getByRole('dialog', { name: 'Discard what you have entered?' });

const EDITORS = [
  { open: 'Edit the mapping products', field: 'Key template' },
  { open: 'Set up an engine for products', first: /^Polling/, field: 'Overlap' },
  { open: 'Edit connections', field: 'Workspace name' },
  { open: 'New key', field: 'Name' },
];

test('every editor closes at once while it is untouched, and asks before it loses input', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world, 1);
  await openWorkspace({ products });
  await expect(page.getByText('Redis and MySQL agree')).toBeVisible();
  const dialogs = page.getByRole('dialog');

  for (const { open, first, field } of EDITORS) {
    await test.step(open, async () => {
      await command(page, open);
      await expect(button(dialogs, 'Cancel')).toBeVisible();
      await page.keyboard.press('Escape');
      await expect(dialogs).toHaveCount(0);

      await command(page, open);
      if (first) await dialogs.getByRole('radio', { name: first }).check();
      const input = dialogs.getByRole('textbox', { name: field, exact: true });
      await input.fill('typed');
      await page.mouse.click(2, 400);
      await input.press('Escape');
      await expect(button(question(page), 'Keep editing')).toBeFocused();
      await page.keyboard.press('Escape');
      await expect(question(page)).toBeHidden();
      await expect(input).toHaveValue('typed');
      await expect(input).toBeFocused();

      await button(dialogs, 'Close').click();
      await button(question(page), 'Discard').click();
      await expect(dialogs).toHaveCount(0);
    });
  }
});

test('an edited value outlives a reload of the workspace, and the page is not reloaded without a question', async ({
  page,
  world,
  keys,
  openWorkspace,
}) => {
  await world.redis.mset('greeting', 'hello', 'other', 'x');
  await openWorkspace();
  await keys.show();
  await keys.open('greeting');
  await keys.editor.fill('edited');
  await keys.open('other');

  await world.writeConfig({}, { name: 'Renamed' });
  await command(page, 'Reload the file');
  await expect(button(page, 'Workspace Renamed')).toBeVisible();
  await keys.menu('1 unsaved edit', 'greeting');
  await expect(keys.editor).toHaveText('edited');

  await keys.menu('Language', '한국어');
  await button(question(page), 'Keep editing').click();
  const asked = page.waitForEvent('dialog');
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await (await asked).dismiss();
  await expect(keys.editor).toHaveText('edited');
  await expect(page.locator('html')).toHaveAttribute('lang', 'en');
});
