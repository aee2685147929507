export interface Piece {
  text: string;
  /** It stands for a character that would not be seen. */
  standIn: boolean;
}

/** Controls, format characters (which can reorder or hide text) and unusual spaces. */
const UNSEEN_INSIDE = /([\p{Cc}\p{Cf}\p{Zl}\p{Zp}\u3164]|[^\P{Zs} ])/u;
/** The same, and spaces at either end, which are easy to miss. */
const UNSEEN = new RegExp(`(${UNSEEN_INSIDE.source.slice(1, -1)}|^ +| +$)`, 'u');
const SYMBOLS: Record<string, string> = { ' ': '·', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function standIn(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  return SYMBOLS[character] ?? (character < '\x80' ? `\\x${hex.padStart(2, '0')}` : `\\u{${hex}}`);
}

/** Splits text so that every character in it can be seen. `unseen` captures the characters that need a stand-in. */
export const visiblePieces = (text: string, unseen = UNSEEN): Piece[] =>
  text
    .split(unseen)
    .map((part, place) =>
      place % 2 ? { text: [...part].map(standIn).join(''), standIn: true } : { text: part, standIn: false },
    )
    .filter((piece) => piece.text !== '');

type Split = [head: string, change: string, tail: string];

const DATE_TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?)?( ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)(?:\[.+\])?)?$/d;
const DIGIT_GROUPS = [1, 2, 3, 4, 5, 6, 7];
const ZONE_GROUP = 8;

/** Between two times the change is the digits that differ, or else the zone: a `T` or a `.000` is only spelling. */
function splitTime(text: string, other: string): Split | undefined {
  const [mine, theirs] = [DATE_TIME.exec(text), DATE_TIME.exec(other)];
  if (!mine || !theirs) return undefined;
  const digits = (time: RegExpExecArray, group: number) => (time[group] ?? '').replace(/0+$/, '');
  const groups = DIGIT_GROUPS.filter((group) => digits(mine, group) !== digits(theirs, group));
  if (groups.length === 0 && mine[ZONE_GROUP] === theirs[ZONE_GROUP]) return undefined;
  const spans = (groups.length > 0 ? groups : [ZONE_GROUP]).map((group) => mine.indices?.[group]).filter(Boolean);
  const [start, end] = [spans[0]?.[0] ?? text.length, spans.at(-1)?.[1] ?? text.length];
  return [text.slice(0, start), text.slice(start, end), text.slice(end)];
}

const WORDS = /[\p{L}\p{M}]+|\p{N}+|./gsu;

function splitWords(text: string, other: string): Split {
  const [mine, theirs] = [text.match(WORDS) ?? [], other.match(WORDS) ?? []];
  const most = Math.min(mine.length, theirs.length);
  let head = 0;
  while (head < most && mine[head] === theirs[head]) head++;
  let tail = 0;
  while (head + tail < most && mine.at(-1 - tail) === theirs.at(-1 - tail)) tail++;
  const end = mine.length - tail;
  return [mine.slice(0, head).join(''), mine.slice(head, end).join(''), mine.slice(end).join('')];
}

/** `text` as what it shares with `other` at the start, what differs, and what it shares at the end, in whole words. */
export const splitChange = (text: string, other: string): Split => splitTime(text, other) ?? splitWords(text, other);

/** Splitting more than this into words would stall the window. */
const LONGEST_SPLIT = 50_000;
/** A word longer than this, such as a token, is marked from the character that differs. */
const LONGEST_WORD = 24;

/** A value as far as it is shown. `skipped` and `more` count the characters left out before and after. */
export interface Excerpt {
  skipped: number;
  head: Piece[];
  change: Piece[];
  tail: Piece[];
  more: number;
}

const appearance = (text: string) => text.normalize('NFKC').replace(/\p{Default_Ignorable_Code_Point}/gu, '');

/**
 * At most `limit` characters of `value`, which always take in where it first differs from `against`, and `lead` before
 * that. So two values that differ never look the same.
 */
export function excerptOf(value: string, against: string, { limit, lead }: { limit: number; lead: number }): Excerpt {
  let shared = 0;
  while (shared < value.length && value[shared] === against[shared]) shared++;
  const differs = value !== against;
  const from = differs ? Math.max(0, shared - LONGEST_SPLIT / 2) : 0;
  const [mine, theirs] = [value.slice(from, from + LONGEST_SPLIT), against.slice(from, from + LONGEST_SPLIT)];
  const [head, change] = differs ? splitChange(mine, theirs) : [value, ''];
  const whole = (at: number) => (/[\udc00-\udfff]/.test(value[at] ?? '') ? at - 1 : at);
  const [wordStart, end] = [from + head.length, from + head.length + change.length];
  const start = shared - wordStart > LONGEST_WORD ? whole(shared) : wordStart;
  const skipped = differs && start > lead + 1 ? whole(start - lead) : 0;
  const last = whole(Math.min(value.length, skipped + limit));
  const part = (first: number, after: number) => value.slice(Math.max(first, skipped), Math.min(after, last));
  const looksSame = differs && appearance(mine) === appearance(theirs);
  return {
    skipped,
    head: visiblePieces(part(0, start), change || skipped > 0 ? UNSEEN_INSIDE : UNSEEN),
    change: visiblePieces(part(start, end), looksSame ? /([^ -~])/u : UNSEEN),
    tail: visiblePieces(part(end, last), UNSEEN_INSIDE),
    more: value.length - last,
  };
}
