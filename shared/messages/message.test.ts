import { expect, test } from 'vitest';
import { z } from 'zod';
import { en } from './en/index.ts';
import { ko } from './ko/index.ts';
import { forZod, joined, messageOfIssue, pack, render, unpack } from './message.ts';

const outline = (catalogue) =>
  Object.entries(catalogue).flatMap(([area, entries]) =>
    Object.entries(entries)
      .filter(([key]) => !key.endsWith('_one'))
      .map(([key, text]) => `${area}.${key} ${[...new Set(text.match(/(?<={{)\w+/g))].sort()}`),
  );

test('Korean has every English entry and no other, with the same values', () => {
  expect(outline(ko).sort()).toEqual(outline(en).sort());
});

test('a message keeps its id through JSON, a thread and a schema, and is English otherwise', () => {
  const message = joined([joined(['a', '{"id":"b"}']), 'c'], ', ');
  const { issues } = z.string(forZod(message)).safeParse(1).error;
  for (const copy of [
    unpack(JSON.parse(JSON.stringify(pack(message)))),
    unpack(structuredClone(pack(message))),
    messageOfIssue(issues[0]),
  ]) {
    expect(copy.id).toBe('common.joined');
    expect(render(copy, 'ko')).toBe('a {"id":"b"}, c');
  }
  expect(JSON.parse(JSON.stringify({ message }))).toEqual({ message: `${message}` });
  expect({ message }).toEqual({ message: expect.stringContaining(', c') });
  expect(message).not.toBe('c');
});
