import type { Page } from 'playwright';

const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
const visit = (page: Page, name: string) =>
  page
    .getByRole('navigation')
    .getByRole('button', { name: new RegExp(`^${name}\\b`) })
    .click();

async function type(page: Page, text: string) {
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox', { name: 'Go to key, row or command' }).fill(text);
}

async function command(page: Page, text: string) {
  await type(page, text);
  await page.keyboard.press('Enter');
}

/** Each takes the demo, from any screen, to what one picture shows. Those that change its data come last. */
export const scenes: Record<string, (page: Page) => Promise<unknown>> = {
  async compare(page) {
    await command(page, 'Compare every mapping');
    await visit(page, 'products');
    await page.getByText(/records compared in/).waitFor();
    await page.getByRole('img', { name: 'comparing' }).first().waitFor({ state: 'detached' });
    await page
      .getByRole('row', { name: /Different.*price/ })
      .first()
      .click();
    await page.getByText(/^decimal/).waitFor();
  },
  async mapping(page) {
    await command(page, 'Edit the mapping products');
    await page.getByRole('region', { name: 'Preview' }).getByRole('table').first().waitFor();
  },
  async plan(page) {
    await command(page, 'Reconcile products');
    await page.getByRole('region', { name: 'Before and after' }).waitFor();
  },
  async palette(page) {
    await visit(page, 'products');
    await type(page, '42');
    await page.getByRole('option', { name: /product:42/ }).waitFor();
  },
  overview: (page) => visit(page, 'Overview'),
  activity: (page) => visit(page, 'Activity'),
  console: (page) => visit(page, 'Console'),
  async history(page) {
    for (const mapping of ['products', 'stock', 'carts']) {
      await command(page, `Reconcile ${mapping}`);
      await button(page, /^(Evict|Write|Insert|Update) \d/).click();
      await button(page, 'Close').click();
    }
    await visit(page, 'History');
    await page.getByRole('region', { name: 'Before and after' }).waitFor();
  },
};
