import { expect, test } from 'vitest';
import { notComparedSentences, wordingFor } from './report-text.ts';

test.each([
  [[], []],
  [['badge', 'lines[].discount'], ['Not compared: badge, lines[].discount.']],
  [['[]'], ["Each list's items were checked, but not which rows belong in it."]],
  [
    ['note', 'tags[]'],
    ['Not compared: note.', 'The items of tags were checked, but not which rows belong there.'],
  ],
])('the paths %j are said in words', (paths, sentences) => {
  expect(notComparedSentences(paths, wordingFor('en'))).toEqual(sentences);
});
