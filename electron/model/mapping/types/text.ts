import { isNumber, LosslessNumber } from 'lossless-json';
import { type Bytes, fromArray, isAscii, showBytes, textOf, utf8 } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { ColumnInfo } from '../../../../shared/tables.ts';
import { attempt, type Value } from '../../codecs/codec.ts';
import { parseJson } from '../../codecs/json.ts';
import { withDashes } from '../../codecs/scalars.ts';
import { listOf, type RedisValue, scalarText } from '../held.ts';
import { type ColumnType, unfit } from './column-type.ts';
import { documentType } from './document.ts';
import { mayBeGarbled } from './kinds.ts';
import { latin1Bytes, latin1Text, utf8InLatin1 } from './latin1.ts';
import { UUID, UUID_DIGITS, withoutDashes } from './uuid.ts';

const LONE_SURROGATE = /\p{Surrogate}/u;

const isStructure = (value: Value | undefined) => value instanceof Map || Array.isArray(value);

function textBytes(value: Value): Bytes | undefined {
  if (value instanceof Uint8Array) return fromArray(value);
  const text = scalarText(value);
  return text === undefined || LONE_SURROGATE.test(text) ? undefined : utf8(text);
}

/** Throws unless all are labels of the column. Where its labels are not certain, that is left to the server. */
function labelCheck(column: ColumnInfo): (texts: string[]) => void {
  const labels = new Set(column.type.labels);
  const isCertain = ![...labels].some(mayBeGarbled);
  return (texts) => {
    if (isCertain && !texts.every((text) => labels.has(text))) throw unfit(msg('mapping.notAmongColumnLabels'));
  };
}

/** JSON that an application keeps in a text column may be inlined in its document. */
function plainTextType(column: ColumnInfo): ColumnType {
  const inlined = documentType();
  const assertLabels = column.type.variant === 'enum' ? labelCheck(column) : undefined;
  return {
    match(held, cell) {
      if (isStructure(held.value)) return inlined.match(held, cell);
      return textBytes(held.value) === cell ? 'same' : undefined;
    },
    toCell(held) {
      if (isStructure(held.value)) return inlined.toCell(held);
      const bytes = textBytes(held.value);
      if (bytes === undefined || textOf(bytes) === undefined)
        throw unfit(msg('mapping.notUtf8', { type: column.type.name }));
      assertLabels?.([showBytes(bytes)]);
      return bytes;
    },
    spell(cell, spelling) {
      const text = showBytes(cell);
      const [example] = spelling.examples;
      if (example instanceof LosslessNumber && isNumber(text)) return new LosslessNumber(text);
      if (typeof example === 'boolean' && (text === 'true' || text === 'false')) return text === 'true';
      return isStructure(example) && isStructure(attempt(() => parseJson(text))) ? inlined.spell(cell, spelling) : text;
    },
    keepsCells: ([example]) => !isStructure(example),
    show: showBytes,
  };
}

/** A column that keeps UUIDs without the dashes that the application gives them, or with those that it leaves out. */
function withUuids(type: ColumnType, isDashedInRedis: boolean): ColumnType {
  const [inRedis, inSql] = isDashedInRedis ? [UUID, UUID_DIGITS] : [UUID_DIGITS, UUID];
  const [toRedis, toSql] = isDashedInRedis ? [withDashes, withoutDashes] : [withoutDashes, withDashes];
  const isUuid = (value: Value | undefined): value is string => typeof value === 'string' && inRedis.test(value);
  return {
    ...type,
    match: (held, cell) =>
      type.match(held, cell) ??
      (isUuid(held.value) && toSql(held.value).toLowerCase() === cell.toLowerCase() ? 'uuid' : undefined),
    toCell: (held) => (isUuid(held.value) ? utf8(toSql(held.value)) : type.toCell(held)),
    spell: (cell, spelling) =>
      isUuid(spelling.examples[0]) && inSql.test(cell) ? toRedis(cell) : type.spell(cell, spelling),
    keepsCells: (examples) => !isUuid(examples[0]) && !!type.keepsCells?.(examples),
  };
}

/** An application that connects as latin1 caches the column's own bytes, and those are mostly UTF-8. */
function withLatin1(type: ColumnType, keepsUtf8: boolean): ColumnType {
  const isGarbled = (value: Value) => typeof value === 'string' && utf8InLatin1(value) !== undefined;
  return {
    ...type,
    match(held, cell) {
      const stored = () => latin1Bytes(showBytes(cell)) ?? cell;
      return type.match(held, cell) ?? (!isAscii(cell) && type.match(held, stored()) ? 'latin1' : undefined);
    },
    toCell: (held) => (keepsUtf8 && !isGarbled(held.value) ? utf8(latin1Text(type.toCell(held))) : type.toCell(held)),
    spell(cell, spelling) {
      const meant = spelling.examples.some(isGarbled) ? undefined : utf8InLatin1(showBytes(cell));
      return type.spell(meant === undefined ? cell : utf8(meant), spelling);
    },
    keepsCells: undefined,
  };
}

/** A column of UUIDs reads one in either case, with or without its dashes. */
function withAnyUuid(type: ColumnType): ColumnType {
  const cellOf = ({ value }: RedisValue) =>
    typeof value === 'string' && (UUID.test(value) || UUID_DIGITS.test(value))
      ? utf8(withDashes(withoutDashes(value).toLowerCase()))
      : undefined;
  return {
    ...type,
    match: (held, cell) => type.match(held, cell) ?? (cellOf(held) === cell ? 'uuid' : undefined),
    toCell: (held) => cellOf(held) ?? type.toCell(held),
  };
}

/** PostgreSQL gives applications a `char` with its padding, which a cell never has. */
function withPadding(type: ColumnType, length: number): ColumnType {
  const isPadded = (value: Value | undefined): value is string =>
    typeof value === 'string' && value.endsWith(' ') && [...value].length === length;
  const unpadded = (held: RedisValue): RedisValue =>
    isPadded(held.value) ? { ...held, value: held.value.replace(/ +$/, '') } : held;
  return {
    ...type,
    match: (held, cell) =>
      type.match(held, cell) ?? (isPadded(held.value) && type.match(unpadded(held), cell) ? 'padding' : undefined),
    toCell: (held) => type.toCell(unpadded(held)),
    spell(cell, spelling) {
      const text = showBytes(cell);
      return spelling.examples.some(isPadded)
        ? text + ' '.repeat(Math.max(0, length - [...text].length))
        : type.spell(cell, spelling);
    },
    keepsCells: (examples) => !examples.some(isPadded) && !!type.keepsCells?.(examples),
  };
}

/** Text and `ENUM`. */
export function textType(column: ColumnInfo): ColumnType {
  const { variant, isPadded, length } = column.type;
  let plain = plainTextType(column);
  if (variant === 'uuid') plain = withAnyUuid(plain);
  if (isPadded && length) plain = withPadding(plain, length);
  const type = column.charset === 'latin1' ? withLatin1(plain, column.format === 'utf8') : plain;
  if (column.format === 'hex') return withUuids(type, false);
  return column.format === 'uuid' || length === 32 ? withUuids(type, true) : type;
}

const splitMembers = (text: string): string[] => (text === '' ? [] : text.split(','));

function membersOf(value: Value): Set<string> | undefined {
  const text = scalarText(value);
  const members = listOf(value)?.map(scalarText) ?? (text === undefined ? undefined : splitMembers(text));
  return members?.every((member) => member !== undefined) ? new Set(members) : undefined;
}

export function setType(column: ColumnInfo): ColumnType {
  const assertLabels = labelCheck(column);
  return {
    match({ value }, cell) {
      const members = membersOf(value);
      const expected = splitMembers(showBytes(cell));
      return members?.size === expected.length && expected.every((member) => members.has(member))
        ? 'members'
        : undefined;
    },
    toCell({ value }) {
      const members = [...(membersOf(value) ?? [','])];
      if (members.some((member) => member.includes(','))) throw unfit(msg('mapping.notMemberList'));
      assertLabels(members);
      return utf8(members.join(','));
    },
    spell: (cell, { examples }) => (examples.some(listOf) ? splitMembers(showBytes(cell)) : showBytes(cell)),
    show: showBytes,
  };
}
