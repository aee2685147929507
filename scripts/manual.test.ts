import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { workspaceSchema } from '../shared/settings/workspace.ts';

const pages = ['README.md', 'CHANGELOG.md', ...globSync('docs/*.md')];
const FENCED = /^```(\w*)\n(.*?)^```/gms;

const proseOf = (page) => readFileSync(page, 'utf8').replace(FENCED, '');

/** As GitHub names them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

test.for(pages)('every link leads to a file or a heading: %s', (page) => {
  const links = [...proseOf(page).matchAll(/\]\((?!https?:)(.*?)\)/g)].map(([, link]) => link);
  const broken = links.filter((link) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test('every YAML example is a valid workspace, or the top-level settings of one', () => {
  const examples = pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(FENCED)].filter(([, language]) => language === 'yaml'),
  );
  expect(examples).not.toEqual([]);
  for (const [, , text] of examples) {
    const { error } = workspaceSchema.safeParse({ version: 1, redis: 'redis://localhost', ...parse(text) });
    expect(error?.issues, text).toBeUndefined();
  }
});
