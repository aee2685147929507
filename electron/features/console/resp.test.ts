import { expect, test } from 'vitest';
import { ReplyReader } from './resp.ts';

const WIRE = Buffer.from('+OK\r\n*3\r\n$4\r\na\r\nb\r\n*2\r\n:7\r\n$0\r\n\r\n$-1\r\n-ERR no\r\n*0\r\n');

test.for([1, 2, 3, 7, WIRE.length])('replies are the same in chunks of %i bytes', (size) => {
  const replies = [];
  const reader = new ReplyReader((reply) => replies.push(reply));
  for (let at = 0; at < WIRE.length; at += size) reader.write(WIRE.subarray(at, at + size));
  const inner = [
    { type: 'integer', text: '7' },
    { type: 'bulk', text: '', length: 0 },
  ];
  const items = [
    { type: 'bulk', text: 'a\r\nb', length: 4 },
    { type: 'array', items: inner, length: 2 },
    { type: 'nil' },
  ];
  expect(replies).toEqual([
    { type: 'status', text: 'OK' },
    { type: 'array', items, length: 3 },
    { type: 'error', text: 'ERR no' },
    { type: 'array', items: [], length: 0 },
  ]);
});
