const SEGMENT = /[^:/|#{}.]+/g;
const WHOLE_ID = /^(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=.*\d)[\w+=-]{16,}|(?=.*\d)[\da-f]{6,}|.*@.*)$/i;

/** A key with whatever looks like an id replaced by `*`, so that `user:7:cart` and `user:12:cart` have one shape. */
export const shapeOf = (key: string): string =>
  key.replace(SEGMENT, (segment) => (WHOLE_ID.test(segment) ? '*' : segment.replace(/\d+(?:[-_]\d+)*/g, '*')));

const hasWord = (words: string): RegExp => new RegExp(`(?:^|[^a-z])(?:${words})(?:$|[^a-z])`);
const LOCK = hasWord('locks?|mutex|redlock');
const COUNTER = hasWord(
  '(?:count|counter|hit|view|visit|click|like|vote|attempt|quota|limit|ratelimit|credit|point|total)s?|seq|stock|balance',
);
const CACHE = hasWord('cached?|caches');

const wordsIn = (key: string): string => key.replace(/([a-z])([A-Z])/g, '$1 $2').toLowerCase();

export const isNamedLock = (key: string): boolean => LOCK.test(wordsIn(key));
export const isNamedCounter = (key: string): boolean => COUNTER.test(wordsIn(key)) && !isNamedCache(key);
export const isNamedCache = (key: string): boolean => CACHE.test(wordsIn(key));
