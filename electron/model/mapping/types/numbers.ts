import { LosslessNumber } from 'lossless-json';
import { toArray, utf8 } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { ColumnInfo } from '../../../../shared/tables.ts';
import type { Value } from '../../codecs/codec.ts';
import { type RedisValue, scalarText } from '../held.ts';
import { type ColumnType, type Spelling, unfit } from './column-type.ts';
import { parseDecimal, sameNumber, scaled, unscaledText, wholeDigits } from './decimal.ts';

const MAX_DIGITS = 65;
/** On either side of the point, in a decimal whose column sets no limit. */
const MAX_FREE_DIGITS = 1000;
/** Servers print a `FLOAT` with six significant digits. */
const FLOAT_DIGITS = 6;
/** The relative error that some thousands of additions leave in a double. */
const SCORE_NOISE = 1e-12;

function booleanOf(value: Value): boolean | undefined {
  const word = typeof value === 'string' && value.length <= 5 ? value.toLowerCase() : value;
  if (word === true || word === 'true' || word === 't') return true;
  return word === false || word === 'false' || word === 'f' ? false : undefined;
}

function spellBoolean(truth: boolean, example: Value): Value {
  if (typeof example !== 'string') return truth;
  if (example.length === 1) return truth ? 't' : 'f';
  if (example === example.toUpperCase()) return String(truth).toUpperCase();
  if (example === example.toLowerCase()) return String(truth);
  return truth ? 'True' : 'False';
}

/** A number stays in quotes where the application quotes it. */
function spellNumber(text: string, { examples }: Spelling): Value {
  const example = examples.find((value) => parseDecimal(scalarText(value)));
  return typeof example === 'string' ? text : new LosslessNumber(text);
}

/** No value passes through a double. */
function plainNumberType(column: ColumnInfo): ColumnType {
  const { kind, variant, flag: isFlag, precision } = column.type;
  const isBoolean = variant === 'boolean';
  const isFree = kind === 'decimal' && precision === undefined;
  const flagOf = (value: Value) => (isFlag ? booleanOf(value) : undefined);
  return {
    match({ value }, cell) {
      const flag = flagOf(value);
      if (flag !== undefined) return cell === (flag ? '1' : '0') ? 'boolean' : undefined;
      const text = scalarText(value);
      return text === cell || sameNumber(text, cell) ? 'number' : undefined;
    },
    toCell({ value }) {
      const flag = flagOf(value);
      const number = parseDecimal(flag === undefined ? scalarText(value) : String(Number(flag)));
      if (!number) throw unfit(msg('mapping.isNotNumber'));
      const scale = Math.max(0, isFree ? Math.min(-number.exponent, MAX_FREE_DIGITS) : (column.type.scale ?? 0));
      if (-number.exponent > scale)
        throw unfit(scale ? msg('mapping.tooManyDecimals', { scale }) : msg('mapping.notWholeNumber'));
      if (wholeDigits(number) > (isFree ? MAX_FREE_DIGITS : Math.max(MAX_DIGITS, precision ?? 0)))
        throw unfit(msg('mapping.isTooLarge'));
      const cell = utf8(unscaledText(scaled(number, scale), scale));
      if (isBoolean && cell !== '0' && cell !== '1') throw unfit(msg('mapping.isTooLarge'));
      return cell;
    },
    spell(cell, spelling) {
      const example = spelling.examples.find((value) => flagOf(value) !== undefined || parseDecimal(scalarText(value)));
      if (isBoolean && example === undefined) return cell === '1';
      const asFlag = example !== undefined && flagOf(example) !== undefined && (cell === '0' || cell === '1');
      return asFlag ? spellBoolean(cell === '1', example) : spellNumber(cell, spelling);
    },
    keepsCells: (examples) => !isBoolean && examples.every((value) => flagOf(value) === undefined),
    show: (cell) => (isBoolean ? String(cell === '1') : cell),
  };
}

/** Drivers give a `BIT` as its bytes, the highest first. */
function withBitBytes(type: ColumnType, bits: number): ColumnType {
  const length = Math.ceil(bits / 8);
  const bytesOf = (value: Value | undefined) => {
    const isRaw = typeof value === 'string' && /\p{Cc}/u.test(value);
    const bytes = isRaw ? toArray(utf8(value)) : value;
    return bytes instanceof Uint8Array && bytes.length === length ? Buffer.from(bytes) : undefined;
  };
  const asNumber = (held: RedisValue): RedisValue => {
    const bytes = bytesOf(held.value);
    return bytes ? { ...held, value: BigInt(`0x${bytes.toString('hex')}`).toString() } : held;
  };
  const toBytes = (cell: string) =>
    new Uint8Array(
      Buffer.from(
        BigInt(cell)
          .toString(16)
          .padStart(2 * length, '0'),
        'hex',
      ),
    );
  return {
    ...type,
    match: (held, cell) => type.match(asNumber(held), cell),
    toCell: (held) => type.toCell(asNumber(held)),
    spell: (cell, spelling) => (bytesOf(spelling.examples[0]) ? toBytes(cell) : type.spell(cell, spelling)),
    keepsCells: (examples) => !bytesOf(examples[0]) && !!type.keepsCells?.(examples),
  };
}

/** A cell never has the zeros. They are written where the application's own values have them. */
function withZeros(type: ColumnType, width: number): ColumnType {
  const isPadded = (examples: Value[]) => {
    const texts = examples.filter((value) => typeof value === 'string' && parseDecimal(value));
    return texts.length > 0 && texts.every((text) => String(text).length >= width);
  };
  return {
    ...type,
    spell: (cell, spelling) => (isPadded(spelling.examples) ? cell.padStart(width, '0') : type.spell(cell, spelling)),
    keepsCells: (examples) => !isPadded(examples) && !!type.keepsCells?.(examples),
  };
}

/** Integers, `DECIMAL`, `BIT` and `YEAR`. */
export function exactNumberType(column: ColumnInfo): ColumnType {
  const type = plainNumberType(column);
  const { zeroFill, variant, bits = 1 } = column.type;
  if (zeroFill) return withZeros(type, zeroFill);
  return variant === 'bit' ? withBitBytes(type, bits) : type;
}

function finiteOf(value: Value): number | undefined {
  const text = scalarText(value);
  return parseDecimal(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

function shortestSingle(single: number): string {
  let digits = 1;
  while (digits < 9 && Math.fround(Number(single.toPrecision(digits))) !== single) digits++;
  return String(Number(single.toPrecision(digits)));
}

/** Whether `number` is what the server prints for `single`. It rounds a tie to even, where JavaScript rounds up. */
function isPrintedSingle(number: number, single: number): boolean {
  const [mantissa = '', power] = single.toExponential(FLOAT_DIGITS).split('e');
  const isTie = /[02468]5$/.test(mantissa) && Number(`${mantissa}e${power}`) === single;
  return number === Number(isTie ? `${mantissa.slice(0, -1)}e${power}` : single.toPrecision(FLOAT_DIGITS));
}

export function floatType(column: ColumnInfo): ColumnType {
  const isSingle = column.type.bits === 32;
  const show = (cell: string) => (isSingle ? shortestSingle(Math.fround(Number(cell))) : String(Number(cell)));
  return {
    match({ value }, cell) {
      const number = finiteOf(value);
      if (number === undefined) return undefined;
      if (!isSingle) return number === Number(cell) ? 'float' : undefined;
      const single = Math.fround(Number(cell));
      return Math.fround(number) === single || isPrintedSingle(number, single) ? 'float' : undefined;
    },
    toCell({ value }) {
      const number = finiteOf(value);
      if (number === undefined) throw unfit(msg('mapping.isNotNumber'));
      return utf8(String(number));
    },
    spell: (cell, spelling) => spellNumber(show(cell), spelling),
    show,
  };
}

/**
 * A sorted set keeps scores as doubles, so a number in one is right if it is the column's nearest double. Adding to a
 * score leaves noise in its last digits, 0.30000000000000004 for 0.1 + 0.2, which a `DECIMAL` does not hold against it.
 */
export function atScorePrecision(type: ColumnType, column: ColumnInfo): ColumnType {
  const scale = column.type.kind === 'decimal' ? column.type.scale : undefined;
  const withoutNoise = (held: RedisValue): RedisValue => {
    const score = finiteOf(held.value);
    if (!scale || score === undefined) return held;
    const rounded = score.toFixed(scale);
    const noise = Math.abs(Number(rounded) - score);
    const isNoise = noise > 0 && noise < Math.min(Math.abs(score) * SCORE_NOISE, 10 ** -(scale + 2));
    return isNoise ? { ...held, value: new LosslessNumber(rounded) } : held;
  };
  return {
    ...type,
    match: (held, cell) =>
      type.match(held, cell) ??
      (parseDecimal(cell) && finiteOf(withoutNoise(held).value) === Number(cell) ? 'float' : undefined),
    toCell: (held) => type.toCell(withoutNoise(held)),
  };
}
