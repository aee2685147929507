const isDigit = (code: number): boolean => code >= 48 && code <= 57;

function digitsFrom(name: string, start: number): number {
  let end = start;
  while (end < name.length && isDigit(name.charCodeAt(end))) end++;
  return end - start;
}

/**
 * Byte order, except that a shorter run of digits comes before a longer one, so `item:9` is before `item:10`.
 * Only equal names compare as equal, and names that share a prefix ending in anything but a digit stay together.
 */
export function compareNames(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  let at = 0;
  while (at < shared && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  if (at === shared) return a.length - b.length;
  const left = a.charCodeAt(at);
  const right = b.charCodeAt(at);
  const inNumber = (isDigit(left) && isDigit(right)) || (at > 0 && isDigit(a.charCodeAt(at - 1)));
  return (inNumber && digitsFrom(a, at) - digitsFrom(b, at)) || left - right;
}
