import type { Exchange } from '../../../shared/api/console.ts';
import { type Bytes, showBytes } from '../../../shared/bytes.ts';
import { showCommand } from '../../../shared/console/secrets.ts';
import { lookUpCommand, quote, type Words } from '../../../shared/console/words.ts';
import type { ReplyFormat } from '../../stores/redis/reply-reader.ts';

/** A reply with the RESP2 type that it came in: `+OK` and `"OK"` differ here. */
export type TypedReply =
  | { type: 'status' | 'error' | 'integer'; text: Bytes }
  | { type: 'bulk'; text: Bytes; length: number }
  | { type: 'nil' }
  | { type: 'array'; items: TypedReply[]; length: number };

export const TYPED: ReplyFormat<TypedReply> = {
  maxBytes: 256 * 1024,
  maxItems: 10_000,
  nil: { type: 'nil' },
  line: (type, text) => ({ type, text }),
  bulk: (text, length) => ({ type: 'bulk', text, length }),
  array: (items, length) => ({ type: 'array', items, length }),
};

const SHOWN_REPLY = 100_000;

/** Commands whose reply is a report for people, which `redis-cli` prints unquoted. */
const REPORTS = new Map(
  [
    ...['INFO', 'LOLWUT', 'CLIENT LIST', 'CLIENT INFO', 'CLUSTER INFO', 'CLUSTER NODES'],
    ...['MEMORY DOCTOR', 'MEMORY MALLOC-STATS', 'LATENCY DOCTOR', 'LATENCY GRAPH'],
  ].map((name) => [name, true]),
);

function* linesOf(reply: TypedReply): Generator<string> {
  if (reply.type === 'nil') yield '(nil)';
  else if (reply.type === 'bulk') yield quote(reply.text);
  else if (reply.type === 'status') yield showBytes(reply.text);
  else if (reply.type !== 'array') yield `(${reply.type}) ${showBytes(reply.text)}`;
  else if (reply.length === 0) yield '(empty array)';
  else {
    const width = String(reply.length).length + 2;
    for (const [index, item] of reply.items.entries()) {
      let label = `${index + 1}) `;
      for (const line of linesOf(item)) {
        yield label.padStart(width) + line;
        label = '';
      }
    }
  }
}

const isCut = (reply: TypedReply): boolean =>
  (reply.type === 'bulk' && reply.text.length < reply.length) ||
  (reply.type === 'array' && (reply.items.length < reply.length || reply.items.some(isCut)));

function textOfReply(words: Words, reply: TypedReply): string {
  if (reply.type === 'bulk' && lookUpCommand(REPORTS, words)) {
    return showBytes(reply.text).replaceAll('\r\n', '\n').trimEnd();
  }
  let text = '';
  for (const line of linesOf(reply)) {
    text += `${line}\n`;
    if (text.length > SHOWN_REPLY + 1) break;
  }
  return text.slice(0, -1);
}

export function exchangeOf(words: Words, reply: TypedReply): Exchange {
  const text = textOfReply(words, reply);
  return {
    command: showCommand(words),
    reply: text.slice(0, SHOWN_REPLY),
    failed: reply.type === 'error',
    cut: text.length > SHOWN_REPLY || isCut(reply),
  };
}
