import { expect, test } from 'vitest';
import { HOLE, phrasebook } from './phrasebook.ts';
import { titles } from './titles.ts';
import { koreanMessage, koreanTitle, sentences } from './translate.ts';

test('a message is translated sentence by sentence, with the reasons inside it', () => {
  expect(
    koreanMessage(
      'Cannot connect to Redis at 127.0.0.1:1: the connection was refused. Check that it is running, and the host and port.',
    ),
  ).toBe(
    'Redis(127.0.0.1:1)에 연결할 수 없습니다: 연결이 거부되었습니다. 서버가 실행 중인지, 호스트와 포트가 맞는지 확인하세요.',
  );
  expect(koreanMessage('Mapping "a" (keyrow.yaml, line 4): items has no column "x". Its columns are id, name.')).toBe(
    '"a" 매핑(keyrow.yaml, 4번째 줄): items 테이블에 "x" 컬럼이 없습니다. 있는 컬럼: id, name.',
  );
  expect(koreanMessage('keyrow.yaml, line 2: redis.tls is not a known setting.\nNothing was changed.')).toBe(
    'keyrow.yaml, 2번째 줄: redis.tls 알 수 없는 설정입니다.\n아무것도 바꾸지 않았습니다.',
  );
});

test("a user's names stay as they are, even those that read like a message or a placeholder", () => {
  expect(koreanMessage('First pass no longer has the field {1} $&.')).toBe(
    'First pass 키에 {1} $& 필드가 더 이상 없습니다.',
  );
  expect(koreanTitle('Undo: Create Import keys')).toBe('되돌리기: Import keys 만들기');
});

test.each([
  'WRONGTYPE Operation against a key holding the wrong kind of value',
  "You have an error in your SQL syntax; check the manual near 'x' at line 1",
  "Duplicate entry '1' for key 'PRIMARY'",
  'ERR invalid key',
  'Set it later.  Or not: a. b\n\n',
])("a server's own words come through unchanged: %j", (message) => {
  expect(koreanMessage(message)).toBe(message);
});

test.each([
  ['sentences', sentences],
  ['titles', titles],
])('each template of the %s is the one chosen for its own English, and loses no value', (_name, phrases) => {
  const chosen = phrasebook(Object.fromEntries(Object.keys(phrases).map((english, at) => [english, `${at}`])));
  const wrong = Object.entries(phrases).filter(([english, korean], at) => {
    const parts = english.split(HOLE);
    const used = new Set([...korean.matchAll(/\{\+?(\d)\}/g)].map(([, place]) => Number(place)));
    return chosen(parts.join('7')) !== `${at}` || used.size !== parts.length - 1 || Math.max(0, ...used) > used.size;
  });
  expect(wrong).toEqual([]);
});
