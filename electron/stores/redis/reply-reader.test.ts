import { expect, test } from 'vitest';
import { TYPED } from '../../features/console/replies.ts';
import { ReplyError } from './failures.ts';
import { PLAIN, ReplyReader } from './reply-reader.ts';

const LONG = 'a\r\nb\xff'.repeat(4);
const WIRE = `+OK\r\n*3\r\n$20\r\n${LONG}\r\n*2\r\n:-7\r\n$0\r\n\r\n$-1\r\n-ERR no such thing\r\n*0\r\n*-1\r\n`;

function read(format, wire, size) {
  const replies = [];
  const reader = new ReplyReader(format, (reply) => replies.push(reply));
  for (let at = 0; at < wire.length; at += size) reader.write(Buffer.from(wire.slice(at, at + size), 'latin1'));
  return replies;
}

test('replies are the same however the chunks fall, whole or cut to a limit', () => {
  for (let size = 1; size <= WIRE.length; size++) {
    const error = new ReplyError('ERR no such thing');
    expect(read(PLAIN, WIRE, size)).toEqual(['OK', [LONG, ['-7', ''], null], error, [], null]);
    const inner = [
      { type: 'integer', text: '-7' },
      { type: 'bulk', text: '', length: 0 },
    ];
    const items = [
      { type: 'bulk', text: 'a\r\nb\xffa', length: 20 },
      { type: 'array', items: inner, length: 2 },
    ];
    expect(read({ ...TYPED, maxBytes: 6, maxItems: 2 }, WIRE, size)).toEqual([
      { type: 'status', text: 'OK' },
      { type: 'array', items, length: 3 },
      { type: 'error', text: 'ERR no' },
      { type: 'array', items: [], length: 0 },
      { type: 'nil' },
    ]);
  }
});

test('bytes that are not RESP2 are an error at once', () => {
  expect(() => read(PLAIN, '+OK\r\nHTTP', 100)).toThrow('Protocol error');
});
