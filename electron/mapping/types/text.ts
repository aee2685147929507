import { isNumber, LosslessNumber } from 'lossless-json';
import { type Bytes, fromArray, showBytes, textOf, utf8 } from '../../../shared/bytes.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import { attempt, type Value } from '../../codecs/codec.ts';
import { parseJson } from '../../codecs/json.ts';
import { listOf, scalarText } from '../held.ts';
import { type ColumnType, unfit } from './column-type.ts';
import { documentType } from './document.ts';
import { labelsOf, mayBeGarbled } from './kinds.ts';

const LONE_SURROGATE = /\p{Surrogate}/u;

const isStructure = (value: Value | undefined) => value instanceof Map || Array.isArray(value);

function textBytes(value: Value): Bytes | undefined {
  if (value instanceof Uint8Array) return fromArray(value);
  const text = scalarText(value);
  return text === undefined || LONE_SURROGATE.test(text) ? undefined : utf8(text);
}

/** Throws unless all are labels of the column. Where its labels are not certain, that is left to the server. */
function labelCheck(column: ColumnInfo): (texts: string[]) => void {
  const labels = new Set(labelsOf(column));
  const isCertain = ![...labels].some(mayBeGarbled);
  return (texts) => {
    if (isCertain && !texts.every((text) => labels.has(text))) throw unfit("is not among the column's labels");
  };
}

/** Text and `ENUM`. JSON that an application keeps in a text column may be inlined in its document. */
export function textType(column: ColumnInfo): ColumnType {
  const inlined = documentType();
  const assertLabels = column.dataType === 'enum' ? labelCheck(column) : undefined;
  return {
    match(held, cell) {
      if (isStructure(held.value)) return inlined.match(held, cell);
      return textBytes(held.value) === cell ? 'same' : undefined;
    },
    toCell(held) {
      if (isStructure(held.value)) return inlined.toCell(held);
      const bytes = textBytes(held.value);
      if (bytes === undefined || textOf(bytes) === undefined)
        throw unfit(`is not UTF-8 text, as ${column.dataType} needs`);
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
      if (members.some((member) => member.includes(','))) throw unfit('is not a list of members');
      assertLabels(members);
      return utf8(members.join(','));
    },
    spell: (cell, { examples }) => (examples.some(listOf) ? splitMembers(showBytes(cell)) : showBytes(cell)),
    show: showBytes,
  };
}
