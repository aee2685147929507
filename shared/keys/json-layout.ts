import { parse } from 'lossless-json';
import { messageOf } from '../errors.ts';

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\],:]|[^\s{}[\],:"]+/g;
const MOST_INDENTS = 40;

interface Token {
  text: string;
  /** The white space before it. */
  gap: string;
  /** What is on each side of the gap, such as `,v` between a comma and a value. */
  place: string;
  depth: number;
}

const KINDS = new Map(Object.entries({ '{': '(', '[': '(', '}': ')', ']': ')', ',': ',', ':': ':' }));

function tokensOf(json: string): Token[] {
  let depth = 0;
  let end = 0;
  let previous = '';
  return Array.from(json.matchAll(TOKEN), ({ 0: text, index }) => {
    const kind = KINDS.get(text) ?? 'v';
    if (kind === ')') depth--;
    // A bracket that opens is the start of a value, and one that closes is the end of one.
    const token = { text, gap: json.slice(end, index), place: previous + (kind === '(' ? 'v' : kind), depth };
    if (kind === '(') depth++;
    end = index + text.length;
    previous = kind === ')' ? 'v' : kind;
    return token;
  });
}

/** Why `text` is not JSON, if it is not. */
export function jsonProblem(text: string): string | undefined {
  try {
    parse(text, undefined, { onDuplicateKey: () => undefined });
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Changes white space and nothing else, so every digit, escape and member stays as it is and where it is. */
export function indentJson(json: string): string {
  const gapOf = ({ place, depth }: Token) => {
    if (place === ':v') return ' ';
    return ['(v', ',v', 'v)'].includes(place) ? `\n${'  '.repeat(Math.min(depth, MOST_INDENTS))}` : '';
  };
  return tokensOf(json)
    .map((token) => gapOf(token) + token.text)
    .join('');
}

/**
 * `edited`, spaced as `original` is. What comes before the first change and after the last keeps its very spacing;
 * what lies between is spaced as the original is in such places.
 */
export function spaceLike(edited: string, original: string): string {
  const [old, next] = [tokensOf(original), tokensOf(edited)];
  const alike = (a?: Token, b?: Token) => a !== undefined && a.place === b?.place && a.depth === b.depth;
  let head = 0;
  while (alike(old[head], next[head])) head++;
  let tail = 0;
  while (head + tail < Math.min(old.length, next.length) && alike(old.at(-1 - tail), next.at(-1 - tail))) tail++;

  const habits = new Map<string, string>();
  for (const { place, depth, gap } of old) habits.set(place, gap).set(place + depth, gap);
  const spaced = next.map(({ text, place, depth }, at) => {
    const kept = at < head ? old[at] : at >= next.length - tail ? old.at(at - next.length) : undefined;
    return (kept?.gap ?? habits.get(place + depth) ?? habits.get(place) ?? '') + text;
  });
  return spaced.join('') + original.slice(original.trimEnd().length);
}
