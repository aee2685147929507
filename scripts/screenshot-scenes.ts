import type { Page } from 'playwright';
import { button } from '../e2e/support/button.ts';
import { command, typeInPalette } from '../e2e/support/palette.ts';

const visit = (page: Page, name: string) =>
  page
    .getByRole('navigation')
    .getByRole('button', { name: new RegExp(`^${name}\\b`) })
    .click();

/** Lets a live screen fill with the demo's traffic. */
async function withTraffic(page: Page, screen: string) {
  await visit(page, screen);
  const traffic = page.getByRole('switch', { name: 'Traffic' });
  if (!(await traffic.isChecked())) await command(page, 'Start the demo’s traffic');
  await page.waitForTimeout(15_000);
}

/** Each takes the demo, from any screen, to what one picture shows. Those that change its data come last. */
export const scenes: Record<string, (page: Page) => Promise<unknown>> = {
  async drift(page) {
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
  async compare(page) {
    await visit(page, 'invoices');
    await page.getByText(/records compared in/).waitFor();
    await page
      .getByRole('row', { name: /Different.*quantity/ })
      .first()
      .click();
    await page.getByRole('region', { name: 'Record' }).getByText('quantity').first().waitFor();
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
    await typeInPalette(page, '42');
    await page.getByRole('option', { name: /product:42/ }).waitFor();
  },
  async keys(page) {
    await typeInPalette(page, 'product:87');
    await page.getByRole('option', { name: /^Open the key/ }).click();
    await page.getByRole('row', { name: /^87/, selected: true }).waitFor();
    await page.getByText(/^decimal/).waitFor();
  },
  async tables(page) {
    await visit(page, 'Tables');
    await button(page, 'customers').click();
    await page
      .getByRole('row', { name: /^Stale/ })
      .first()
      .click();
    await page.getByText(/^\d+ keys? · \d+ disagrees?$/).waitFor();
  },
  async suggestions(page) {
    await visit(page, 'products');
    await command(page, 'Suggest mappings');
    await page.getByRole('dialog').getByText('reviews').first().waitFor();
  },
  async console(page) {
    await visit(page, 'Console');
    const prompt = page.getByRole('textbox', { name: 'Redis commands' });
    for (const line of ['HGETALL product:87', 'TTL product:87', 'ZREVRANGE leaderboard 0 2 WITHSCORES']) {
      await prompt.fill(line);
      await prompt.press('Enter');
      await page.getByRole('log', { name: 'Replies' }).getByText(line).waitFor();
    }
    await prompt.pressSequentially('SET greeting hello ');
  },
  async cause(page) {
    await button(page, 'Bugs').click();
    for (const bug of [/^Never invalidated/, /^Evicted before commit/, /^Old value written back/]) {
      await page.getByRole('switch', { name: bug }).click();
      await page.locator('[aria-busy=true]').first().waitFor({ state: 'detached' });
    }
    await page.keyboard.press('Escape');
    await button(page, /^Old value written back \d\d/).click({ timeout: 90_000 });
    await page
      .getByRole('row', { name: /Different/ })
      .first()
      .click();
    await page.getByText('Why: an old value was written back').waitFor();
  },
  async history(page) {
    for (const mapping of ['products', 'stock', 'carts']) {
      await command(page, `Reconcile ${mapping}`);
      await button(page, /^(Evict|Write|Insert|Update) \d/).click();
      await button(page, 'Close').click();
    }
    await visit(page, 'History');
    await page.getByRole('region', { name: 'Before and after' }).waitFor();
  },
  async activity(page) {
    await withTraffic(page, 'Activity');
    // Key events outnumber row changes, so a paused list may show none.
    const change = page.getByRole('grid').first().getByRole('row', { name: /MySQL/ }).first();
    await button(page, 'Pause').click();
    while (!(await change.isVisible())) {
      await button(page, 'Resume').click();
      await change.waitFor();
      await button(page, 'Pause').click();
    }
    await change.click();
  },
  overview: (page) => withTraffic(page, 'Overview'),
  async sync(page) {
    for (const mapping of ['products', 'carts']) {
      await command(page, `Start the engine of ${mapping}`);
      await button(page, /^Start engine|then start$/).click();
      await page.getByRole('dialog').waitFor({ state: 'detached' });
    }
    await withTraffic(page, 'Sync');
  },
  async doctor(page) {
    await visit(page, 'Console');
    await page.getByRole('textbox', { name: 'Redis commands' }).fill('CONFIG SET notify-keyspace-events ""');
    await button(page, 'Run').click();
    await button(page, 'Run CONFIG').click();
    await page.getByRole('log', { name: 'Replies' }).getByText('OK').waitFor();
    await visit(page, 'Sync');
    await command(page, 'Check the set-up');
    await button(page, 'Set it now…').first().waitFor();
  },
  async start(page) {
    await button(page, 'Leave the demo').click();
    await button(page, 'Try the demo').waitFor();
  },
};
