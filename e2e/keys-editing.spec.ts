import { button } from './support/button.ts';
import { test } from './support/keys.ts';
import { expect } from './support/test.ts';

const raw = (bytes) => Buffer.from(bytes, 'latin1');

test('a saved string changes only where it was typed, and can be undone', async ({ page, shared, keys }) => {
  const { redis } = shared;
  const { panel, editor } = keys;
  const json = '{"id":1281148133983686752,"price":22.00,"10":1,"2":2}';
  await redis.mset({ j: json, crlf: 'a\r\nb', blank: '' });
  await redis.set('java', raw('\xac\xed\x00\x05t\x00\x02hi'));
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await shared.open();
  await keys.show();

  await keys.open('j');
  await expect(editor).toContainText('"id": 1281148133983686752,');
  await panel.getByRole('button', { name: 'Copy the value' }).click();
  expect((await page.evaluate(() => navigator.clipboard.readText())).replace(/\s/g, '')).toBe(json);
  for (const key of ['ControlOrMeta+End', 'ArrowLeft', 'ArrowLeft', '7']) await editor.press(key);
  await keys.save.click();
  await expect.poll(() => redis.get('j')).toBe(json.replace('2}', '27}'));
  await page.getByRole('button', { name: 'Undo', exact: true }).click();
  await keys.apply(/1 key/);
  expect(await redis.get('j')).toBe(json);

  await keys.open('crlf');
  await keys.typeAtEnd('c');
  await keys.open('blank');
  await expect(panel).toContainText('Empty string');
  await keys.open('crlf');
  await keys.save.click();
  await expect.poll(() => redis.get('crlf')).toBe('a\r\nbc');
  await expect(panel.getByRole('button', { name: 'Discard' })).toHaveCount(0);
  await panel.getByText('Hex').click();
  await expect(editor).toHaveText('61 0d 0a 62 63');
  await editor.fill('');
  await keys.save.click();
  await expect.poll(() => redis.get('crlf')).toBe('');

  await keys.open('java');
  await expect(editor).toHaveText('hi');
  await keys.typeAtEnd('!');
  await keys.save.click();
  await expect.poll(() => redis.getBuffer('java')).toEqual(raw('\xac\xed\x00\x05t\x00\x03hi!'));
});

test('a string that changed during an edit is not overwritten unasked, and keeps its expiry', async ({
  shared,
  keys,
}) => {
  const { redis } = shared;
  const { panel, editor } = keys;
  await redis.set('s', 'v', 'EX', 3_456_000);
  await shared.open();
  await keys.show();

  await keys.open('s');
  await expect(panel).toContainText(/Expires in 40 days, on \w+ \d+, \d{4}/);
  await keys.typeAtEnd('-mine');
  await redis.set('s', 'theirs', 'KEEPTTL');
  await editor.press('ControlOrMeta+s');
  await expect(panel).toContainText('Changed in Redis while you were editing');
  expect(await redis.get('s')).toBe('theirs');
  await panel.getByRole('button', { name: 'Keep editing' }).click();
  await keys.save.click();
  await expect.poll(() => redis.get('s')).toBe('v-mine');
  expect(await redis.ttl('s')).toBeGreaterThan(3_450_000);
});

test('a number can be stepped, markup stays text, and a big string is saved to a file', async ({
  page,
  shared,
  keys,
}) => {
  const { redis } = shared;
  const { panel, editor } = keys;
  await redis.mset({ n: 5, x: '<img src=x onerror=alert(1)>' });
  await redis.setrange('big', 12_582_911, 'x');
  await shared.open();
  await keys.show();

  await keys.open('n');
  await panel.getByRole('button', { name: 'Add one' }).click();
  await expect(editor).toHaveText('6');
  await panel.getByLabel('Step').fill('0.5');
  await panel.getByRole('button', { name: 'INCRBYFLOAT' }).click();
  await expect(editor).toHaveText('6.5');

  await keys.open('x');
  await expect(editor).toHaveText('<img src=x onerror=alert(1)>');
  await expect(panel.locator('img[src=x]')).toHaveCount(0);

  await keys.open('big');
  await expect(panel).toContainText('The first 64 KB of 12 MB');
  await expect(keys.save).toHaveCount(0);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    panel.getByRole('button', { name: 'Save to file' }).click(),
  ]);
  expect(Buffer.concat(await (await download.createReadStream()).toArray()).equals(await redis.getBuffer('big'))).toBe(
    true,
  );
});

test('a hash is edited and decoded', async ({ shared, keys }) => {
  const { redis } = shared;
  const { panel, entry, act, press, submit } = keys;
  await redis.hset('h', raw('\xff'), 1, raw('\xfe'), 2, '__proto__', 3);
  await redis.hset('m', raw('\xa2k1'), raw('\x01'));
  await shared.open();
  await keys.show();

  await keys.open('h');
  await act('\\xfe', 'Open');
  await keys.saveAs('two');
  await expect(entry('\\xfe')).toContainText('two');
  await act('\\xff', 'Remove');
  await press('Remove');
  await expect(entry('\\xff')).toHaveCount(0);
  await panel.getByRole('button', { name: 'Add field' }).click();
  await submit({ Field: '가격', Value: '값' }, 'Add field');
  await expect(entry('가격')).toContainText('값');
  expect(await redis.hmget('h', raw('\xff'), raw('\xfe'), '__proto__', '가격')).toEqual([null, 'two', '3', '값']);

  await keys.open('m');
  await panel.getByRole('button', { name: 'Decoders' }).click();
  await panel.page().getByLabel('Decode values as').selectOption('msgpack');
  await expect(entry('k1').getByRole('gridcell')).toContainText(['k1MessagePack', '1MessagePack']);
});

test('a list is edited, and a chosen item is followed as it moves', async ({ page, shared, keys }) => {
  const { redis } = shared;
  const { panel, dialog, entry, act, press, submit } = keys;
  await redis.rpush('l', 'a', 'b', 'a');
  await redis.rpush('jobs', 'first', 'second', 'third');
  await shared.open();
  await keys.show();

  await keys.open('l');
  await act('2', 'Remove');
  await press('Remove');
  await expect(entry('2')).toHaveCount(0);
  await act('b', 'Open');
  await keys.saveAs('B');
  await expect(entry('B')).toBeVisible();
  await panel.getByRole('button', { name: 'Add item' }).click();
  await submit({ Value: 'end' }, 'Add item');
  await expect.poll(() => redis.lrange('l', 0, -1)).toEqual(['a', 'B', 'end']);

  await keys.open('jobs');
  await entry('second').click();
  await redis.lpop('jobs');
  await expect(entry('first')).toHaveCount(0);
  await page.keyboard.press('Delete');
  await expect(dialog).toContainText('second');
  await press('Remove');
  await expect.poll(() => redis.lrange('jobs', 0, -1)).toEqual(['third']);
});

test('a set and a sorted set are edited', async ({ shared, keys }) => {
  const { redis } = shared;
  const { panel, entry, act, press, submit } = keys;
  await redis.sadd('n', 1, 2, 10, 104);
  await redis.zadd('z', 1447852714, 'a', '1767225600123456', 'b', '+inf', 'c');
  await shared.open();
  await keys.show();

  await keys.open('n');
  await panel.getByRole('button', { name: /^Member$/ }).click();
  await panel.getByRole('button', { name: /^Member$/ }).click();
  await expect(panel.getByRole('gridcell')).toHaveText(['104', '10', '2', '1']);
  await act('10', 'Remove');
  await press('Remove');
  await expect(panel.getByRole('gridcell')).toHaveText(['104', '2', '1']);
  await panel.getByRole('button', { name: 'Add member' }).click();
  await submit({ Member: '7' }, 'Add member');
  await expect.poll(() => redis.smembers('n')).toEqual(['1', '2', '7', '104']);

  await keys.open('z');
  await expect(entry('a')).toContainText('1447852714Nov 18, 2015, 13:18:34');
  await expect(entry('b')).toContainText('1767225600123456Jan 1, 2026, 00:00:00');
  await act('inf', 'Edit score');
  await submit({ Score: 'high' }, 'Save');
  await expect(keys.dialog).toContainText('A score is a number');
  await submit({ Score: '2.5' }, 'Save');
  await expect.poll(() => redis.zscore('z', 'c')).toBe('2.5');
});

test('a stream is edited, and its pending entries acknowledged', async ({ shared, keys }) => {
  const { redis } = shared;
  const { panel, editor, entry, act, press, submit } = keys;
  await redis.xadd('x', '1-1', 'first', 'one');
  await shared.open();
  await keys.show();

  await keys.open('x');
  await panel.getByRole('button', { name: 'Add entry' }).click();
  await submit({ 'Field 1': 'second', 'Value 1': 'two' }, 'Add entry');
  await expect(entry('second=two')).toBeVisible();
  await act('1-1', 'Open');
  await expect(editor).toHaveText('one');
  await press('Close');
  await act('1-1', 'Remove');
  await press('Remove');
  await expect.poll(() => redis.xlen('x')).toBe(1);
  await redis
    .multi()
    .xgroup('CREATE', 'x', 'workers', 0)
    .xreadgroup('GROUP', 'workers', 'ann', 'STREAMS', 'x', '>')
    .exec();
  await panel.getByText('Consumer groups').click();
  await act('ann', 'Acknowledge');
  await press('Acknowledge');
  await expect(panel).toContainText('Nothing is pending');
});

test('keys are created and renamed, and neither overwrites unasked', async ({ page, shared, keys }) => {
  const { redis } = shared;
  const { panel, dialog, list, press, submit, menu } = keys;
  await redis.mset({ taken: 'old', note: 'old', 'g1:a': 2 });
  await shared.open();
  await keys.show();

  await page.getByRole('button', { name: 'New key' }).click();
  await dialog.getByText('Hash').click();
  await submit({ Name: 'fresh', 'Field 1': 'f', 'Value 1': 'v' }, 'Create key');
  await panel.getByRole('button', { name: 'No expiry' }).click();
  await dialog.getByText('End of today').click();
  await press('Set expiry');
  await expect(panel).toContainText('00:00:00');
  await menu('Actions for this key', 'Rename…');
  await submit({ 'New name': 'taken' }, 'Rename');
  await expect(dialog.getByText('taken already exists, as a string')).toBeVisible();
  expect(await redis.get('taken')).toBe('old');
  await press('Replace it');
  await expect(list.getByText('fresh')).toHaveCount(0);
  expect(await redis.hgetall('taken')).toEqual({ f: 'v' });

  await menu('More actions', 'Set or get strings…');
  await press('Add a line');
  await dialog.getByText('If none exists (NX)').click();
  await submit({ 'Key 1': 'one', 'Value 1': '1', 'Key 2': 'g1:a', 'Value 2': '3' }, 'Set all (MSET)');
  await expect(dialog).toContainText('Nothing was written');
  await submit({ 'Key 2': 'two' }, 'Set all (MSET)');
  await expect.poll(() => redis.mget('one', 'two', 'g1:a')).toEqual(['1', '3', '2']);

  await keys.open('note');
  await keys.editor.fill('edited');
  await keys.menu('Actions for this key', 'Rename…');
  await keys.submit({ 'New name': 'memo' }, 'Rename');
  await expect(panel.getByRole('heading')).toHaveText('memo');
  await button(panel, 'Save').click();
  await expect.poll(() => redis.get('memo')).toBe('edited');
});

test('a folder is exported, deleted, imported and given an expiry', async ({ page, shared, keys }) => {
  const { redis } = shared;
  const { dialog, list, press, submit, menu } = keys;
  await redis.mset({ 'g[1]:a': 1, 'g1:a': 2 });
  await shared.open();
  await keys.show();

  await page.getByRole('searchbox', { name: 'Search keys' }).fill('g[1]');
  await expect(list.getByRole('row')).toHaveText([/Key/, /g\[1\]:1 key/, /^aString/]);
  const [download] = await Promise.all([page.waitForEvent('download'), menu('Actions for the folder g[1]:', 'Export')]);
  await menu('Actions for the folder g[1]:', 'Delete…');
  await keys.apply('Delete 1 key');
  await expect(page.getByText('No key matches')).toBeVisible();
  expect(await redis.mget('g[1]:a', 'g1:a')).toEqual([null, '2']);

  await menu('More actions', 'Import keys…');
  await dialog.locator('input[type=file]').setInputFiles(await download.path());
  await press('Preview');
  await keys.apply('Create 1 key');
  await menu('More actions', 'Set expiry…');
  // The list is replaced under the dialog, as the scan after an import may replace it.
  await redis.set('other', 1);
  await page.getByText('Refresh', { exact: true }).dispatchEvent('click');
  await expect(page.getByText('1 key of 3')).toBeVisible();
  await submit({ Duration: '2h' }, 'Preview');
  await keys.apply('Set the expiry of 1 key');
  await expect(list.getByRole('row').last()).toContainText(/120 min|2 hr/);
  expect([await redis.get('g[1]:a'), await redis.ttl('g1:a')]).toEqual(['1', -1]);
});

test('a key that changed after the preview is deleted only on request', async ({ page, shared, keys }) => {
  const { redis } = shared;
  const { panel, dialog, press } = keys;
  await redis.set('hits', 1);
  await shared.open();
  await keys.show();

  await keys.open('hits');
  await button(panel, /^Delete/).click();
  await expect(button(dialog, 'Delete 1 key')).toBeEnabled();
  await redis.incr('hits');
  await press('Delete 1 key');
  await expect(dialog).toContainText('0 changes made · 1 skipped');
  await press('Delete the skipped key as it is now');
  await expect.poll(() => redis.exists('hits')).toBe(0);
  await button(page, 'Undo').click();
  await keys.apply('Create 1 key');
  expect(await redis.get('hits')).toBe('2');
});
