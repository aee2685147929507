import type { Page } from '@playwright/test';
import { test as base, expect } from './test.ts';

/** The Keys screen, as a user works it. */
export function keysScreen(page: Page) {
  const list = page.getByRole('grid', { name: 'Keys' });
  const panel = page.getByRole('region', { name: 'Key', exact: true });
  const dialog = page.getByRole('dialog');
  const editor = page.getByRole('textbox', { name: 'Value', exact: true });
  const named = (name: string) => page.getByText(name, { exact: true });
  const entry = (name: string) => panel.getByRole('row').filter({ has: named(name) });
  const press = (name: string) => dialog.getByRole('button', { name, exact: true }).click();
  return {
    list,
    panel,
    dialog,
    entry,
    press,
    editor,
    save: panel.getByRole('button', { name: 'Save', exact: true }),
    async typeAtEnd(text: string) {
      await editor.press('ControlOrMeta+End');
      await editor.pressSequentially(text);
    },
    /** Replaces the value in the open dialog. */
    async saveAs(text: string) {
      await editor.fill(text);
      await press('Save');
    },
    show: () => page.getByRole('navigation').getByText('Keys', { exact: true }).click(),
    async open(name: string) {
      await list.getByText(name, { exact: true }).click();
      await expect(panel.getByRole('heading')).toContainText(name);
    },
    async act(name: string, action: string) {
      await entry(name).hover();
      await entry(name).getByRole('button', { name: action, exact: true }).click();
    },
    /** Fills in the open form and sends it. */
    async submit(fields: Record<string, string>, act: string) {
      for (const [name, value] of Object.entries(fields)) await dialog.getByLabel(name, { exact: true }).fill(value);
      await press(act);
    },
    async menu(button: string, item: string) {
      await page.getByRole('button', { name: button }).click();
      await page.getByRole('menuitem', { name: item, exact: true }).click();
    },
    /** Applies the plan in the sheet, and closes it. */
    async apply(act: string | RegExp) {
      await dialog.getByRole('button', { name: act }).click();
      await expect(dialog.getByText(/changes? made/)).toBeVisible();
      await page.keyboard.press('Escape');
      await expect(page.getByRole('dialog')).toHaveCount(0);
    },
  };
}

export const test = base.extend<{ keys: ReturnType<typeof keysScreen> }>({
  keys: ({ page }, use) => use(keysScreen(page)),
});
