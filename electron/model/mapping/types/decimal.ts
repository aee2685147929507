/** An exact number, `digits` × 10^`exponent`, with no leading or trailing zero in `digits`. Zero has no digits. */
export interface Decimal {
  negative: boolean;
  digits: string;
  exponent: number;
}

const NUMBER = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,9}))?$/i;

export function parseDecimal(text: string | undefined): Decimal | undefined {
  const parts = text === undefined ? null : NUMBER.exec(text);
  if (!parts) return undefined;
  const [, sign, whole, fraction = '', power = '0'] = parts;
  const all = whole + fraction;
  let start = 0;
  let end = all.length;
  while (all[start] === '0') start++;
  if (start === end) return { negative: false, digits: '', exponent: 0 };
  while (all[end - 1] === '0') end--;
  const exponent = Number(power) - fraction.length + all.length - end;
  return { negative: sign === '-', digits: all.slice(start, end), exponent };
}

const PLAIN_INTEGER = /^[1-9]\d*$/;

const [POINT, ZERO, NINE] = [0x2e, 0x30, 0x39];

/** Whether `long` is a plain number with decimals, and `short` the same without some of the zeros at its end. */
function lacksOnlyZeros(short: string, long: string): boolean {
  let point = -1;
  for (let at = 0; at < long.length; at++) {
    const code = long.charCodeAt(at);
    if (code === POINT && point < 0) point = at;
    else if (code < ZERO || code > NINE) return false;
    if (at < short.length ? code !== short.charCodeAt(at) : code !== ZERO && at !== point) return false;
  }
  return point > 0 && point <= short.length && short.length <= long.length;
}

export function sameNumber(a: string | undefined, b: string): boolean {
  if (a !== undefined && lacksOnlyZeros(a, b)) return true;
  if (a !== undefined && PLAIN_INTEGER.test(a) && PLAIN_INTEGER.test(b)) return a === b;
  const [x, y] = [parseDecimal(a), parseDecimal(b)];
  return !!x && !!y && x.digits === y.digits && x.exponent === y.exponent && x.negative === y.negative;
}

export function isLess(a: Decimal, b: Decimal): boolean {
  if (a.negative !== b.negative) return a.negative;
  const [small, large] = a.negative ? [b, a] : [a, b];
  const magnitude = ({ digits, exponent }: Decimal) => (digits ? digits.length + exponent : -Infinity);
  return magnitude(small) === magnitude(large) ? small.digits < large.digits : magnitude(small) < magnitude(large);
}

export const wholeDigits = ({ digits, exponent }: Decimal): number => Math.max(0, digits.length + exponent);

/** The number times 10^`scale`, cut to an integer. The caller bounds `wholeDigits`. */
export function scaled({ negative, digits, exponent }: Decimal, scale: number): bigint {
  const shift = exponent + scale;
  const size = BigInt(shift >= 0 ? digits + '0'.repeat(shift) : digits.slice(0, Math.max(0, digits.length + shift)));
  return negative ? -size : size;
}

/** The inverse of `scaled`, as plain text with `scale` decimals. */
export function unscaledText(units: bigint, scale: number): string {
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, '0');
  const point = digits.length - scale;
  return `${units < 0n ? '-' : ''}${digits.slice(0, point)}${scale > 0 ? '.' : ''}${digits.slice(point)}`;
}
