import i18next from 'i18next';
import { expect, test } from 'vitest';

import.meta.glob(['../**/*text.ts', '!**/*.test.ts'], { eager: true });

/** Each message's path, with the placeholders in it. */
function outline(tree, path = '') {
  return Object.entries(tree).flatMap(([key, value]) =>
    typeof value === 'string'
      ? `${path}${key} ${[...new Set(value.match(/{{.*?}}/g))].sort().join('')}`
      : outline(value, `${path}${key}.`),
  );
}

test('Korean has every English message and no other, with the same placeholders', () => {
  // Korean has one form for every count.
  const english = outline(i18next.getDataByLanguage('en')).filter((line) => !line.includes('_one '));
  const korean = outline(i18next.getDataByLanguage('ko'));
  expect(english.length).toBeGreaterThan(0);
  expect({
    missing: english.filter((line) => !korean.includes(line)),
    unused: korean.filter((line) => !english.includes(line)),
  }).toEqual({ missing: [], unused: [] });
});
