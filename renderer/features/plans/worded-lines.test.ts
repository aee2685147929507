import i18next from 'i18next';
import { expect, test } from 'vitest';
import { linesOf } from './worded-lines.ts';

const REMARKS = [
  { name: 'hash', before: 'not kept: this cannot be undone' },
  { name: '…', after: '1,200 more' },
  { name: 'replaces', before: 'a list' },
  { name: '1-0', before: 'pending for w', after: 'acknowledged' },
  { name: 'f expires', before: 'never', after: '2026-01-31T09:00:00.000Z' },
];
const DATA = [
  { name: 'when', before: 'never', after: '3 more' },
  { name: 'offer expires', before: 'never', after: 'soon' },
];

test("a key edit's remarks follow the language, and the user's data does not", async () => {
  expect(linesOf({ fields: REMARKS })).toEqual(REMARKS);
  await i18next.changeLanguage('ko');
  for (const line of linesOf({ fields: REMARKS })) expect(JSON.stringify(line)).toMatch(/[가-힣]/);
  expect(linesOf({ fields: DATA })).toEqual(DATA);
  expect(linesOf({ mapping: 'products', fields: REMARKS })).toEqual(REMARKS);
});
