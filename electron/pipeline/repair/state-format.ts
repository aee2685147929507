import { hash } from 'node:crypto';
import { type Bytes, showBytes, utf8 } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg, parseWithIds, stringifyWithIds } from '../../../shared/messages/message.ts';

/** The format of everything that engines store. 2 has a note of each key, which an engine of format 1 would let go stale. */
const STATE_FORMAT = 2;

/** An id that fits the state table. */
export const digest = (text: string): string => hash('sha256', text).slice(0, 32);

export const pack = (value: object): Bytes => utf8(stringifyWithIds({ format: STATE_FORMAT, ...value }));

function assertReadable(format: unknown): void {
  if (Number(format) <= STATE_FORMAT) return;
  throw new KeyrowError('refused', msg('sync.stateTooNew', { format: Number(format), stateFormat: STATE_FORMAT }));
}

export function unpack<Value>(text: Bytes): Value {
  const { format, ...value } = parseWithIds(showBytes(text));
  assertReadable(format);
  return value;
}
