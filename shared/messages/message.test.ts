import { globSync, readFileSync } from 'node:fs';
import { format } from 'node:util';
import { expect, test } from 'vitest';
import { z } from 'zod';
import * as en from './en/index.ts';
import * as ko from './ko/index.ts';
import {
  findMessage,
  forZod,
  joined,
  messageOfIssue,
  msg,
  pack,
  parseWithIds,
  render,
  stringifyWithIds,
  unpack,
} from './message.ts';

const outline = (catalogue) =>
  Object.entries(catalogue).flatMap(([area, entries]) =>
    Object.entries(entries)
      .filter(([key]) => !key.endsWith('_one'))
      .map(([key, text]) => `${area}.${key} ${[...new Set(text.match(/(?<={{)\w+/g))].sort()}`),
  );

test('Korean has every English entry and no other, with the same values', () => {
  expect(outline(ko).sort()).toEqual(outline(en).sort());
});

test('every entry is in use', () => {
  const source = globSync('{electron,renderer,shared}/**/*.{ts,tsx}')
    .filter((file) => !file.includes('.test.'))
    .map((file) => readFileSync(file, 'utf8'))
    .join('');
  const isComputed = (id) => /^status\.|^report\.\w+Filter$/.test(id);
  const ids = outline(en).map((line) => line.split(/_other| /)[0]);
  expect(ids.filter((id) => !isComputed(id) && !source.includes(`'${id}'`))).toEqual([]);
});

test.each(['Dr. Kim', '{{field}}', '{{key}}', '$t(common.keys)', '$& <b>', 'First pass'])(
  '%s stays as it is',
  (text) => {
    const message = msg('keys.alreadyHasField', { key: text, field: text });
    expect(render(message, 'en')).toBe(`${text} already has a field ${text}.`);
    expect(render(message, 'ko')).toBe(`${text} 키에 ${text} 필드가 이미 있습니다.`);
  },
);

test('a message inside another is translated and counted, and can be found by its id', () => {
  const undo = (count) => msg('repair.undo', { title: msg('keys.delete', { key: msg('common.keys', { count }) }) });
  expect([undo(1), undo(1200)].map(String)).toEqual(['Undo: Delete 1 key', 'Undo: Delete 1,200 keys']);
  expect(render(undo(1), 'ko')).toBe('되돌리기: 키 1개 삭제');
  expect(findMessage(undo(2), 'common.keys').values).toEqual({ count: 2 });
  expect(findMessage(undo(2), 'common.rows')).toBeUndefined();
});

test('a stored message is English with its id beside it, and shows as stored without a fitting id', () => {
  const json = stringifyWithIds({ run: { title: msg('keys.delete', { key: 'a' }) } });
  const shown = (stored) => render(parseWithIds(stored).run.title, 'ko');
  expect(JSON.parse(json).run.title).toBe('Delete a');
  expect(Object.keys(parseWithIds(json).run)).toEqual(['title']);
  expect(shown(json)).toBe('a 삭제');
  expect(shown(json.replace('keys.delete', 'keys.retired'))).toBe('Delete a');
  expect(shown('{"run":{"title":"Delete a"}}')).toBe('Delete a');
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

test('the console prints a message as its English', () => {
  expect(format(msg('common.keys', { count: 2 }))).toBe('2 keys');
});
