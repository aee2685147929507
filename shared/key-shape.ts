const SEGMENT = /[^:/|#{}.]+/g;
const WHOLE_ID = /^(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=.*\d)[\w+=-]{16,}|(?=.*\d)[\da-f]{6,}|.*@.*)$/i;

/** A key with whatever looks like an id replaced by `*`, so that `user:7:cart` and `user:12:cart` have one shape. */
export const shapeOf = (key: string): string =>
  key.replace(SEGMENT, (segment) => (WHOLE_ID.test(segment) ? '*' : segment.replace(/\d+(?:[-_]\d+)*/g, '*')));

const wordsIn = (key: string): string => key.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();

/** Tests whether a key has one of `words`, a regular expression, as a whole word. */
export function hasWord(words: string): (key: string) => boolean {
  const pattern = new RegExp(`(?:^|[^a-z])(?:${words})(?:$|[^a-z])`);
  return (key) => pattern.test(wordsIn(key));
}

export const isNamedLock = hasWord('locks?|mutex|redlock');
export const isNamedCache = hasWord('cached?|caches');

const hasCounterWord = hasWord(
  '(?:count|counter|hit|view|visit|click|like|vote|attempt|quota|limit|ratelimit|credit|point|total)s?|seq|stock|balance',
);
export const isNamedCounter = (key: string): boolean => hasCounterWord(key) && !isNamedCache(key);
