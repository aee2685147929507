interface Piece {
  text: string;
  /** It stands for a character that would not be seen. */
  standIn: boolean;
}

/** Controls, format characters (which can reorder or hide text), unusual spaces, and spaces that are easy to miss. */
const UNSEEN = /([\p{Cc}\p{Cf}\p{Zl}\p{Zp}\u3164]|[^\P{Zs} ]|^ +| +$)/u;
const SYMBOLS: Record<string, string> = { ' ': '·', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function standIn(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return SYMBOLS[character] ?? (character < '\x80' ? `\\x${hex.padStart(2, '0')}` : `\\u{${hex}}`);
}

/** Splits text so that every character in it can be seen. */
export const visiblePieces = (text: string): Piece[] =>
  text
    .split(UNSEEN)
    .map((part, place) =>
      place % 2 ? { text: [...part].map(standIn).join(''), standIn: true } : { text: part, standIn: false },
    )
    .filter((piece) => piece.text !== '');

const WORDS = /\p{L}+|\p{N}+|./gsu;

/** `text` as what it shares with `other` at the start, what differs, and what it shares at the end, in whole words. */
export function splitChange(text: string, other: string): [string, string, string] {
  const [mine, theirs] = [text.match(WORDS) ?? [], other.match(WORDS) ?? []];
  const most = Math.min(mine.length, theirs.length);
  let head = 0;
  while (head < most && mine[head] === theirs[head]) head++;
  let tail = 0;
  while (head + tail < most && mine.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const end = mine.length - tail;
  return [mine.slice(0, head).join(''), mine.slice(head, end).join(''), mine.slice(end).join('')];
}
