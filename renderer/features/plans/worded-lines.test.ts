import { expect, test, vi } from 'vitest';
import { inEnglish } from '../../ui/catalogue.ts';
import { linesOf } from './worded-lines.ts';

vi.mock('../../ui/language.ts', () => ({ language: 'ko' }));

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

test("a key edit's remarks follow the language, and the user's data does not", () => {
  expect(inEnglish(() => linesOf({ fields: REMARKS }))).toEqual(REMARKS);
  for (const line of linesOf({ fields: REMARKS })) expect(JSON.stringify(line)).toMatch(/[가-힣]/);
  expect(linesOf({ fields: DATA })).toEqual(DATA);
  expect(linesOf({ mapping: 'products', fields: REMARKS })).toEqual(REMARKS);
});
