import { loadSpringShop } from '../electron/testing/spring-shop.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, test } from './support/test.ts';

test("two URLs lead from nothing to the drift in a Spring application's caches", async ({ page, world, launch }) => {
  await loadSpringShop(world);
  await world.query(`
    UPDATE offers SET unit_price = 99.90 WHERE title = 'Offer 3';
    DELETE FROM offers WHERE title = 'Offer 9';
    UPDATE orders SET status = 'SHIPPED' WHERE id = 4;
    UPDATE customers SET full_name = '새 이름' WHERE id = 5;
    UPDATE customers SET nickname = 'renamed' WHERE id = 6;
    UPDATE inventory SET quantity = 0 WHERE sku = 'SKU-10'`);
  await launch();
  for (const url of [world.redisUrl, world.sqlUrl]) {
    const field = page.getByPlaceholder(`Paste ${url.slice(0, 8)}`);
    await field.fill(url);
    await field.blur();
  }
  await page.getByRole('button', { name: 'Connect', exact: true }).click();

  const sideBar = page.getByRole('navigation');
  await expect(sideBar.getByRole('button', { name: '5 suggested' })).toBeVisible();
  await sideBar.getByRole('button', { name: 'Compare' }).click();
  const offers = page.getByRole('listitem', { name: 'offers' });
  await expect(offers).toContainText('29 of 30 sampled keys have a row; 5 of 5 fields agree');
  await expect(offers).toContainText('times in Asia/Seoul');
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Add offers' }).click();
  await expect(page.getByRole('region', { name: 'Record' })).toContainText('offers::');
  await sideBar.getByRole('button', { name: '4 suggested' }).click();
  await page.getByRole('button', { name: 'Add all 4' }).click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(sideBar.getByRole('button', { name: /suggested/ })).toBeHidden();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(/^(orders|customers|inventory)/);

  const drift = {
    offers: [/offers::1281148133983686703.*unit_price.*4\.50.*99\.90/, /offers::1281148133983686709.*no row/],
    orders: [/orders::4.*status.*OPEN.*SHIPPED/],
    customers: [/customer:5.*full_name.*고객 5.*새 이름/],
    'customers-nickname': [/nickname:6.*nick6.*renamed/],
    inventory: [/stock.*SKU-10.*quantity.*70.*0/],
  };
  for (const [mapping, findings] of Object.entries(drift)) {
    await sideBar.getByRole('button', { name: new RegExp(`^${mapping}(?!-)`) }).click();
    const rows = page
      .getByRole('grid')
      .first()
      .getByRole('row')
      .filter({ hasNot: page.getByRole('columnheader') });
    for (const finding of findings) await expect(rows.filter({ hasText: finding })).toBeVisible();
    await expect(page.getByRole('button', { name: 'Compare again' })).toBeVisible();
    await expect(rows).toHaveCount(findings.length);
  }
});
