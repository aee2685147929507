import { readFile } from 'node:fs/promises';
import { expect, vi } from 'vitest';
import { LEAVING_EVENT } from '../../../shared/api/desktop.ts';
import { apiOver, launchOnStandIn } from '../../testing/electron-stand-in.ts';
import { built } from '../../testing/shared-by-run.ts';
import { test } from '../../testing/test.ts';

async function launch(world, options?) {
  await Promise.all([built('backend'), built('renderer')]);
  vi.stubEnv('KEYROW_HOME', world.host.dataFolder);
  const desktop = launchOnStandIn(process.cwd(), options);
  const { seen, answers, app } = desktop;
  await expect.poll(() => seen.hasQuit || seen.errors.length + seen.windows.length).toBeTruthy();
  expect(seen.errors).toEqual([]);
  world.onClose(async () => {
    answers.question = 0;
    app.quit();
    await expect.poll(() => seen.errors[0] ?? seen.hasQuit).toBe(true);
  });
  return desktop;
}

async function launchOnMac(world) {
  await Promise.all([built('backend'), built('renderer')]);
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
  return launch(world).finally(() => platform.mockRestore());
}

async function startHeldEngine(world, api) {
  await world.query('CREATE TABLE carts (id INT PRIMARY KEY, total INT); INSERT INTO carts VALUES (1, 5)');
  await world.redis.hset('cart:1', 'total', 6);
  const carts = { table: 'carts', key: 'cart:{id}', truth: 'redis', sync: { feed: 'schedule', every: '1s' } };
  await api.workspace.open({ path: await world.writeConfig({ carts }) });
  await api.sync.start({ mapping: 'carts' });
}

test('a call, an error and a stream pass through the built preload and main process', async ({ world }) => {
  const { keyrow } = (await launch(world)).loadPage();
  expect(Object.keys(keyrow)).toEqual(['connect', 'send', 'onMenu', 'setLanguage']);
  const api = apiOver(keyrow);

  const states = await api.workspace.state();
  expect((await states.next()).value).toBeNull();
  await expect(api.demo.setTraffic({ on: true })).rejects.toMatchObject({ code: 'invalid' });
  await api.workspace.open({ path: await world.writeConfig() });
  expect((await states.next()).value).toMatchObject({ path: world.configPath });
});

test('only our own top frame reaches the backend, and a reload drops the page before it', async ({ world }) => {
  const { loadPage, seen } = await launch(world);
  const closed = new Set();
  const connect = (frame?) => {
    const api = apiOver(loadPage(frame).keyrow);
    const place = seen.ports.length - 1;
    seen.ports[place].on('close', () => closed.add(place));
    return api;
  };
  const first = connect();
  connect(null);
  connect({ parent: {}, url: 'keyrow://app/' });
  connect({ parent: null, url: 'other://app/' });
  connect({ parent: null, url: 'keyrow://other/' });
  await expect.poll(() => closed).toEqual(new Set([1, 2, 3, 4]));
  await first.workspace.close();

  await connect().workspace.close();
  await expect.poll(() => closed).toEqual(new Set([0, 1, 2, 3, 4]));
});

test('the window is sandboxed, stays on our page and gets no permission but to copy', async ({ world }) => {
  const { seen, handlers, cancellable } = await launch(world);
  const [{ options, webContents, url }] = seen.windows;
  expect(options.webPreferences).toMatchObject({ contextIsolation: true, sandbox: true });
  expect(cancellable(webContents, 'will-navigate', { url: 'file:///dropped.html' })).toBe(true);
  expect(handlers.windowOpen({ url })).toEqual({ action: 'deny' });
  const granted = ['clipboard-sanitized-write', 'clipboard-read', 'media'].map((name) =>
    handlers.permissionCheck(null, name),
  );
  expect(granted).toEqual([true, false, false]);

  const page = await handlers.protocol(new Request(url));
  expect(page.headers.get('content-security-policy')).toContain("default-src 'none'");
  expect(await page.text()).toContain('<title>Keyrow</title>');
});

test('a second launch quits without a window', async ({ world }) => {
  expect((await launch(world, { hasLock: false })).seen).toMatchObject({ hasQuit: true, windows: [] });
});

test("the menus follow the page's language, standard items too", async ({ world }) => {
  const { handlers, loadPage } = await launch(world);
  const labels = (items) => items.flatMap(({ type, label, submenu = [] }) => (type ? [] : [label, ...labels(submenu)]));
  const { keyrow } = loadPage();
  keyrow.setLanguage('ko');
  expect(labels(handlers.menu)).toEqual(expect.arrayContaining(['워크스페이스 열기…', '붙여넣기']));
  expect(labels(handlers.menu)).not.toContain(undefined);
  keyrow.setLanguage('en');
  expect(labels(handlers.menu)).toContain('Open Workspace…');
});

test('a menu item reaches the page without the IPC event', async ({ world }) => {
  const { loadPage, handlers } = await launch(world);
  const heard = vi.fn();
  loadPage().keyrow.onMenu(heard);
  handlers.menu.find(({ label }) => label === '&File').submenu[0].click();
  expect(heard.mock.calls).toEqual([['openWorkspace']]);
});

test('unsaved input is asked about before a reload or a quit', async ({ world }) => {
  const { page, seen, answers, handlers, app } = await launch(world);
  const reload = handlers.menu.find(({ role }) => role === 'viewMenu').submenu[0].click;
  await reload();
  expect(seen).toMatchObject({ reloads: 1, questions: [] });

  page.addEventListener(LEAVING_EVENT, (event) => event.preventDefault());
  answers.question = 1;
  await reload();
  app.quit();
  await expect.poll(() => seen.questions.length).toBe(2);
  expect(seen).toMatchObject({ reloads: 1, hasQuit: false });

  answers.question = 0;
  await reload();
  expect(seen.reloads).toBe(2);
  app.quit();
  await expect.poll(() => seen.hasQuit).toBe(true);
});

test('on macOS the window asks about unsaved input, and closes without quitting', async ({ world }) => {
  const { page, seen, answers } = await launchOnMac(world);
  page.addEventListener(LEAVING_EVENT, (event) => event.preventDefault());
  answers.question = 1;
  seen.windows[0].close();
  await expect.poll(() => seen.questions.length).toBe(1);
  expect(seen.windows).toHaveLength(1);

  answers.question = 0;
  seen.windows[0].close();
  await expect.poll(() => seen.windows.length).toBe(0);
  expect(seen.hasQuit).toBe(false);
});

test('on macOS a quit with no window open makes one to ask on', async ({ world }) => {
  const { loadPage, seen, answers, app } = await launchOnMac(world);
  await startHeldEngine(world, apiOver(loadPage().keyrow));
  await expect.poll(() => seen.badge).toBe(1);
  seen.windows[0].close();
  await expect.poll(() => seen.windows.length).toBe(0);
  answers.question = 1;
  app.quit();
  await expect.poll(() => seen).toMatchObject({ questions: { length: 1 }, windows: { length: 1 }, errors: [] });
});

test('uncaught exceptions are all logged, and the first is shown without blocking', async ({ world }) => {
  const { raise, seen } = await launch(world);
  raise(new Error('first'));
  raise(new Error('second'));
  await expect.poll(() => seen.shownFile).toMatch(/keyrow\.log$/);
  await expect.poll(() => readFile(seen.shownFile, 'utf8')).toMatch(/Error: first\n +at .*Error: second/s);
  expect(seen).toMatchObject({ errors: [], questions: [{ type: 'error' }] });
});

test('About names the version', async ({ world }) => {
  const { version } = JSON.parse(await readFile('package.json', 'utf8'));
  expect((await launch(world)).seen.about).toMatchObject({ applicationName: 'Keyrow', applicationVersion: version });
});

test('a held engine notifies and badges the icon, and quitting while it runs asks first', async ({ world }) => {
  const { loadPage, seen, answers, app } = await launch(world);
  const api = apiOver(loadPage().keyrow);
  await startHeldEngine(world, api);
  await expect.poll(() => seen).toMatchObject({ badge: 1, isFlashing: true });
  await expect.poll(() => seen.notifications).toMatchObject([{ title: expect.stringContaining('carts') }]);

  answers.question = 1;
  app.quit();
  await api.demo.setTraffic({ on: false });
  expect(seen).toMatchObject({ hasQuit: false, questions: [{ detail: expect.stringContaining('carts') }] });
  expect((await (await api.workspace.state()).next()).value).not.toBeNull();

  answers.question = 0;
  app.quit();
  await expect.poll(() => seen.hasQuit).toBe(true);
  expect((await (await api.workspace.state()).next()).value).toBeNull();
  await expect.poll(() => seen.badge).toBe(0);
});

test.for([
  { backend: 'gnome_libsecret', prefix: 'v11', isReal: true },
  { backend: 'basic_text', prefix: 'v11', isReal: false },
  { backend: 'kwallet6', prefix: 'v10', isReal: false },
])('on Linux only a real keyring is used: $backend, $prefix', async ({ isReal, ...storage }, { world }) => {
  const api = apiOver((await launch(world, storage)).loadPage().keyrow);
  expect((await api.workspace.shell()).hasKeyring).toBe(isReal || process.platform !== 'linux');
});

test('a password is sealed by the keyring, and is not asked for in the next launch', async ({ world }) => {
  await world.redis.config('SET', 'requirepass', 'sesame');
  const first = await launch(world);
  const api = apiOver(first.loadPage().keyrow);
  first.answers.path = await world.writeConfig();
  const path = await api.workspace.choosePath({ purpose: 'open' });
  const { question } = await api.workspace.open({ path });
  await api.workspace.open({ path, answers: { [question.id]: 'sesame' }, remember: true });

  const second = await launch(world);
  expect(await apiOver(second.loadPage().keyrow).workspace.open({ path })).toEqual({ result: null });
  expect(second.seen.unsealed).toContain('sesame');
});
