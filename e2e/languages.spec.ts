import { expectAccessible } from './support/accessibility.ts';
import { button } from './support/button.ts';
import { savedBy } from './support/download.ts';
import { products, seedProducts } from './support/products.ts';
import { expect, test } from './support/test.ts';

test.use({ locale: 'ko-KR', timezoneId: 'Asia/Seoul' });

/** Types as an input method does: the text stays in composition until it is committed. */
async function inputMethod(page) {
  const cdp = await page.context().newCDPSession(page);
  return {
    async compose(...stages) {
      for (const text of stages) {
        await cdp.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length });
      }
    },
    /** Sends no character, since the input method takes the key. The event's `isComposing` is Chromium's own. */
    async press(...keys) {
      for (const key of keys) {
        await cdp.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key, code: key });
        await cdp.send('Input.dispatchKeyEvent', { type: 'keyUp', key, code: key });
      }
    },
    commit: (text) => cdp.send('Input.insertText', { text }),
  };
}

test("the window follows the system's language, and remembers another across launches", async ({
  page,
  world,
  openWorkspace,
  launch,
}) => {
  await seedProducts(world, 1200);
  await openWorkspace({ products });
  await expect(page.locator('html')).toHaveAttribute('lang', 'ko');
  await expect(page.getByText('레코드 1,200개가 모두 일치합니다.')).toBeVisible();
  await expect(page.getByText(/레코드 1,200개 비교\([\d.,]+(ms|밀리초|초|분)\)/)).toBeVisible();

  await button(page, '언어').click();
  await expect(page.getByRole('menu')).toContainText('AI 모델이 번역');
  await expectAccessible(page);
  await page.getByRole('menuitem', { name: 'English' }).click();
  await expect(page.getByText('All 1,200 records are equal.')).toBeVisible();
  await expect(page.locator('html')).toHaveAttribute('lang', 'en');

  await launch();
  await button(page, 'Language').click();
  await page.getByRole('menuitem', { name: 'Follow the system' }).click();
  await expect(button(page, '언어')).toBeVisible();
});

test('the palette takes English words in Korean, and a language by either of its names', async ({
  page,
  openWorkspace,
}) => {
  await openWorkspace();
  async function first(text) {
    await expect(page.getByRole('navigation')).toBeVisible();
    await page.keyboard.press('ControlOrMeta+k');
    await page.getByRole('dialog').getByRole('combobox').fill(text);
    return page.getByRole('dialog').getByRole('option').first();
  }
  const names = { console: '콘솔', profiler: '프로파일러', 'dark theme': '어두운 테마', 영어: 'English' };
  for (const [text, label] of Object.entries(names)) {
    await expect(await first(text)).toContainText(label);
    await page.keyboard.press('Escape');
  }
  await expect(await first('korean')).toContainText('한국어');
  await page.keyboard.press('Escape');
  await (await first('english')).click();
  await expect(button(page, 'Console')).toBeVisible();
  await (await first('korean')).click();
  await expect(button(page, '콘솔')).toBeVisible();
});

test("the backend's errors and titles are shown in Korean, and stored in English", async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world);
  await world.redis.hset('product:1', 'price', '1');
  await openWorkspace({ products, broken: { table: 'products', key: 'other:{sku}' } });
  await button(page, '맞추기…').click();
  await button(page, /^키 1개 (제거|쓰기)$/).click();
  await button(page, '닫기').click();
  await page
    .getByRole('navigation')
    .getByRole('button', { name: /^broken/ })
    .click();
  await expect(page.getByRole('alert')).toContainText(
    /"broken" 매핑\(.+번째 줄\): products 테이블에 "sku" 컬럼이 없습니다/,
  );

  await button(page, '변경 이력').click();
  await expect(page.getByRole('grid', { name: '작업' })).toContainText('products 맞추기');
  const { stdout } = await world.keyrow(['history', '--json'], { LC_ALL: 'ko_KR.UTF-8' });
  expect(stdout).toContain('Reconcile products');
});

test('the report is in Korean, with its time in the reader’s zone, and the CSV is not', async ({
  page,
  world,
  openWorkspace,
}) => {
  await seedProducts(world, 1200);
  await world.redis.set('product:1', 'text');
  await openWorkspace({ products });
  await expect(page.getByText(/레코드 1,200개 비교/)).toBeVisible();
  async function exported(name) {
    await button(page, '내보내기').click();
    return savedBy(page.getByRole('menuitem', { name }));
  }
  expect(await exported(/CSV/)).toMatch(/products,unreadable,product:1,.*not a hash/);

  await page.setContent(await exported(/보고서/));
  await expect(page.locator('html')).toHaveAttribute('lang', 'ko');
  await expect(page.getByText(/\d{4}년 .+(GMT\+9|KST)에 비교했습니다/)).toBeVisible();
  await expect(page.getByText('일치 1,199개, 읽을 수 없음 1개')).toBeVisible();
  await expect(page.getByRole('row', { name: /product:1/ })).toContainText('해시 타입이 아니라 문자열 타입입니다');
});

test('Enter, Escape and the arrows belong to the input method while it composes', async ({
  page,
  world,
  openWorkspace,
}) => {
  await world.redis.mset('한글', 'found', 'other', 'x');
  await openWorkspace();
  const ime = await inputMethod(page);
  async function typeHangul() {
    await ime.compose('ㅎ', '하', '한');
    await ime.commit('한');
    await ime.compose('ㄱ', '그', '글');
    await ime.press('ArrowDown', 'ArrowUp', 'ArrowDown', 'Enter', 'Escape');
    await ime.commit('글');
  }

  await test.step('a search', async () => {
    await page.getByRole('navigation').getByRole('button', { name: '키', exact: true }).click();
    const search = page.getByLabel('키 검색');
    await search.click();
    await typeHangul();
    await expect(search).toHaveValue('한글');
    await expect(search).toBeFocused();
    await expect(page.getByText('other', { exact: true })).toBeHidden();
    await search.press('Escape');
    await expect(search).toHaveValue('');
  });

  await test.step('a dialog', async () => {
    await button(page, '새 키').first().click();
    const name = page.getByRole('dialog').getByRole('textbox', { name: '이름' });
    await name.click();
    await typeHangul();
    await expect(name).toHaveValue('한글');
    await name.press('Escape');
    await button(page, '버리기').click();
    await expect(page.getByRole('dialog')).toBeHidden();
  });

  await test.step("a value's editor", async () => {
    await page.getByRole('grid').getByText('other', { exact: true }).click();
    const editor = page.getByRole('textbox', { name: '값', exact: true });
    await editor.press('End');
    await typeHangul();
    await expect(editor).toHaveText('x한글');
    await button(page, '저장').click();
    await expect.poll(() => world.redis.get('other')).toBe('x한글');
  });

  await test.step('a list to pick from, and a list of tags', async () => {
    await button(page, '매핑 추가').click();
    const table = page.getByRole('dialog').getByLabel('테이블', { exact: true });
    await table.click();
    await typeHangul();
    await expect(table).toHaveValue('한글');
    await button(page, '추가 설정').click();
    const tags = page.getByRole('dialog').getByPlaceholder('컬럼 또는 Redis에서의 이름');
    await tags.click();
    await typeHangul();
    await expect(tags).toHaveValue('한글');
    await button(page, '취소').click();
  });

  await test.step('the palette', async () => {
    await page.keyboard.press('ControlOrMeta+k');
    const palette = page.getByRole('combobox', { name: '키, 행, 명령으로 이동' });
    await palette.click();
    await ime.compose('코', '콘');
    await ime.commit('콘');
    await ime.compose('소', '솔');
    await ime.press('ArrowDown', 'Enter', 'Escape');
    await ime.commit('솔');
    await expect(palette).toHaveValue('콘솔');
    await palette.press('Enter');
  });

  await test.step("the console's editor", async () => {
    const prompt = page.getByRole('textbox', { name: 'Redis 명령' });
    await prompt.pressSequentially('GET ');
    await typeHangul();
    await expect(prompt).toHaveText('GET 한글');
    await button(page, '실행').click();
    await expect(page.getByRole('log', { name: '응답' }).locator('pre')).toHaveText(['"found"']);
  });
});
