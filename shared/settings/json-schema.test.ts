import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { workspaceJsonSchema } from './json-schema.ts';

const published = JSON.parse(readFileSync('keyrow.schema.json', 'utf8'));

test('keyrow.schema.json is what `keyrow schema` prints', () => {
  expect(published).toEqual(workspaceJsonSchema());
});

test("the schema accepts the manual's workspace and rejects a misspelt setting or word", () => {
  const accepts = (text) => z.fromJSONSchema(published).safeParse(parse(text)).success;
  const [, example] = /```yaml\n(.*?)```/s.exec(readFileSync('docs/mappings.md', 'utf8'));
  expect(accepts(example)).toBe(true);
  expect(accepts('version: 1\nredis: redis://127.0.0.1')).toBe(true);
  expect(accepts(example.replace('truth: sql', 'truht: sql'))).toBe(false);
  expect(accepts(example.replace('feed: keyspace', 'feed: keyspaces'))).toBe(false);
});
