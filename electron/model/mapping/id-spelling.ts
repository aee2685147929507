import { DateTime } from 'luxon';
import { type Bytes, showBytes, textOf, utf8 } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { ColumnFormat, ColumnInfo } from '../../../shared/tables.ts';
import { withDashes } from '../codecs/scalars.ts';
import { columnType } from './types/index.ts';
import { isUuidColumn, kindOf } from './types/kinds.ts';
import { latin1Bytes, latin1Text } from './types/latin1.ts';
import { UUID, UUID_DIGITS, UUID_ORDERS, uuidBytes, uuidText, withoutDashes } from './types/uuid.ts';
import type { Zone } from './zone.ts';

/** How one id column appears in a key. Each id has one spelling, so that each row has one key. */
export interface IdSpelling {
  /** Any text can be an id, so nothing shows where one ends. */
  isText: boolean;
  /** The bytes that ids are made of, leaving aside the `:` that a text id without a pattern might hold. */
  alphabet: RegExp;
  /** The format that the template names, other than a date's. */
  format?: ColumnFormat;
  /** Undefined if the cell has no spelling. */
  spell(cell: Bytes): Bytes | undefined;
  /** The cell, or undefined unless `text` is exactly its spelling. */
  parse(text: Bytes): Bytes | undefined;
}

const SQL_FORMAT = 'yyyy-MM-dd HH:mm:ss';
const LUXON = { zone: 'utc', locale: 'en-US' };
const UUID_ALPHABET = /[\da-f-]/;

/** No integer column of any database holds more than 64 bits. */
const isInteger = (text: string): boolean =>
  /^(0|-?[1-9]\d{0,19})$/.test(text) &&
  (text.length < 20 || (BigInt(text) < 2n ** 64n && BigInt(text) >= -(2n ** 63n)));

function verbatim(accepts: (text: Bytes) => boolean, alphabet: RegExp, isText = false): IdSpelling {
  const same = (text: Bytes) => (accepts(text) ? text : undefined);
  return { isText, alphabet, spell: same, parse: same };
}

/** Keeps the two directions honest: a spelling counts only if it leads back to where it came from. */
function converted(
  alphabet: RegExp,
  spell: (cell: Bytes) => Bytes | undefined,
  parse: (text: Bytes) => Bytes | undefined,
): IdSpelling {
  const thereAndBack = (there: typeof spell, back: typeof spell) => (from: Bytes) => {
    const to = there(from);
    return to !== undefined && back(to) === from ? to : undefined;
  };
  return { isText: false, alphabet, spell: thereAndBack(spell, parse), parse: thereAndBack(parse, spell) };
}

/** Syntax that matches nothing by itself, or else, in the group, one character, class or escape. */
const PATTERN_PART = /\(\?(?:<?[=!]|<\w+>|:)|\{\d+,?\d*\}|[()|^$*+?]|(\[(?:\\.|[^\]\\])*\]|\\x\w\w|\\u\w{4}|\\.|.)/gs;

/** At least the bytes that a text id can hold. */
function textAlphabet(idPattern: RegExp | undefined): RegExp {
  if (!idPattern) return /[^:]/;
  const atoms = [...idPattern.source.matchAll(PATTERN_PART)].flatMap(([, atom]) => atom ?? []);
  return new RegExp(`^(?:${['[\\x80-\\xff]', ...atoms].join('|')})$`);
}

function dateSpelling(column: ColumnInfo, zone: Zone, format?: string): IdSpelling {
  const type = columnType(column, zone);
  const toCell = (value: string) => type.toCell({ value, bare: true });
  const fraction = column.type.scale ? `\\.\\d{${column.type.scale}}` : '';
  const sqlText = new RegExp(`^\\d{4}-\\d\\d-\\d\\d${column.type.kind === 'date' ? '' : ` [\\d:]{8}${fraction}`}$`);
  const valid = (time: DateTime) => (time.isValid && time.year <= 9999 ? time : undefined);
  if (!format) {
    const parse = (text: Bytes) =>
      sqlText.test(text) && valid(DateTime.fromSQL(text, LUXON)) ? toCell(text) : undefined;
    return converted(/[\d :.-]/, (cell) => utf8(type.show(cell)), parse);
  }

  const read = (text: string) => valid(DateTime.fromFormat(text, format, LUXON));
  const newYear = DateTime.fromSQL('2001-01-01', LUXON).toFormat(format);
  const hasForeignLetter = /(?![yMdHmsS])[a-zA-Z]/.test(format.replace(/'[^']*'/g, ''));
  if (hasForeignLetter || !read(newYear)?.hasSame(DateTime.fromSQL('2001-01-01', LUXON), 'day')) {
    throw new KeyrowError('invalid', msg('mapping.notDateFormat', { format }));
  }
  return converted(
    /[a-z]/i.test(newYear) ? /[\s\S]/ : new RegExp(`[\\d${newYear.replace(/\d/g, '').replace(/./g, '\\$&')}]`),
    (cell) => {
      const time = valid(DateTime.fromSQL(type.show(cell), LUXON));
      return time && utf8(time.toFormat(format));
    },
    (text) => {
      const time = read(textOf(text) ?? '');
      return time && toCell((column.type.kind === 'date' ? time.startOf('day') : time).toFormat(SQL_FORMAT));
    },
  );
}

/** The ways in which keys may spell a column, the plain one first; none where there is only that. */
export function formatsOf(column: ColumnInfo): ColumnFormat[] {
  if (isUuidColumn(column)) return UUID_ORDERS;
  if (kindOf(column) === 'integer' && column.type.zeroFill) return ['plain', 'zerofill'];
  if (column.type.variant === 'uuid') return ['plain', 'hex'];
  const length = column.type.length ?? 0;
  const others: ColumnFormat[] = length >= 36 ? ['uuid', 'hex'] : length >= 32 ? ['uuid'] : [];
  if (length && column.charset === 'latin1') others.push('utf8');
  return others.length ? ['plain', ...others] : [];
}

/** The formats in which some of `texts` are an id that the plain one does not make of them. */
export function formatsReading(column: ColumnInfo, texts: Bytes[]): ColumnFormat[] {
  const cellsIn = (format: ColumnFormat) => texts.map(spellingIn(format, column, undefined).parse);
  return formatsOf(column).filter((format) => {
    const plain = cellsIn('plain');
    return cellsIn(format).some((cell, at) => cell !== undefined && cell !== plain[at]);
  });
}

export function idSpelling(
  column: ColumnInfo,
  { zone, format, idPattern }: { zone: Zone; format?: string; idPattern?: RegExp },
): IdSpelling {
  const kind = kindOf(column);
  if (kind === 'date' || kind === 'datetime' || kind === 'timestamp') return dateSpelling(column, zone, format);
  if (format === undefined) return spellingIn(column.format, column, idPattern);
  const formats = formatsOf(column);
  const named = formats.find((known) => known === format);
  if (named) return { ...spellingIn(named, column, idPattern), format: named };
  const hint = formats.length
    ? msg('mapping.itsFormatsAre', { formats: formats.join(', ') })
    : msg('mapping.itTakesNone');
  throw new KeyrowError(
    'invalid',
    msg('mapping.noFormat', { format, column: column.name, declared: column.declared, hint }),
  );
}

function spellingIn(format: ColumnFormat | undefined, column: ColumnInfo, idPattern: RegExp | undefined): IdSpelling {
  const kind = kindOf(column);
  const when = (pattern: RegExp, convert: (text: string) => string) => (text: Bytes) =>
    pattern.test(text) ? utf8(convert(text)) : undefined;
  const [dashed, undashed] = [when(UUID_DIGITS, withDashes), when(UUID, withoutDashes)];
  if (format === 'uuid') return converted(/[\da-f-]/i, dashed, undashed);
  if (format === 'hex') return converted(/[\da-f]/i, undashed, dashed);
  if (format === 'zerofill') {
    const padded = when(/^\d+$/, (cell) => cell.padStart(column.type.zeroFill ?? 0, '0'));
    return converted(
      /\d/,
      padded,
      when(/^\d{1,255}$/, (text) => text.replace(/^0+(?=.)/, '')),
    );
  }
  if (kind === 'integer') return verbatim(isInteger, /[\d-]/);
  if (kind === 'decimal') {
    const scale = column.type.scale ?? 0;
    const spelling = new RegExp(`^(?!-[0.]*$)-?(0|[1-9]\\d{0,64})${scale ? `\\.\\d{${scale}}` : ''}$`);
    return verbatim((text) => spelling.test(text), /[\d.-]/);
  }
  if (isUuidColumn(column))
    return converted(
      UUID_ALPHABET,
      (cell) => utf8(uuidText(cell, format)),
      (text) => uuidBytes(text, format),
    );
  if (column.type.variant === 'uuid') {
    return verbatim((text) => uuidBytes(text) !== undefined && text === text.toLowerCase(), UUID_ALPHABET);
  }
  const alphabet = textAlphabet(idPattern);
  if (kind === 'binary') return verbatim((bytes) => idPattern?.test(textOf(bytes) ?? bytes) ?? true, alphabet, true);
  if (kind !== 'text') {
    throw new KeyrowError(
      'invalid',
      msg('mapping.badKeyColumnType', { column: column.name, declared: column.declared }),
    );
  }
  const isId = (bytes: Bytes) => {
    const text = textOf(bytes);
    return text !== undefined && (idPattern?.test(text) ?? true);
  };
  if (format !== 'utf8') return verbatim(isId, alphabet, true);
  const toCell = (text: Bytes) => (isId(text) ? utf8(latin1Text(text)) : undefined);
  return { ...converted(alphabet, (cell) => latin1Bytes(showBytes(cell)), toCell), isText: true };
}
