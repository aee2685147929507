import { utf8 } from '../../../../shared/bytes.ts';
import type { ColumnInfo, ColumnKind } from '../../../../shared/tables.ts';
import { type RedisValue, scalarText } from '../held.ts';
import type { Zone } from '../zone.ts';
import { arrayType } from './array.ts';
import { binaryType } from './binary.ts';
import type { ColumnType } from './column-type.ts';
import { dateTimeType, dateType } from './dates.ts';
import { documentType } from './document.ts';
import { durationType } from './duration.ts';
import { intervalType } from './interval.ts';
import { kindOf } from './kinds.ts';
import { exactNumberType, floatType } from './numbers.ts';
import { setType, textType } from './text.ts';

const TYPES: Record<ColumnKind, (column: ColumnInfo, zone: Zone) => ColumnType> = {
  integer: exactNumberType,
  decimal: exactNumberType,
  float: floatType,
  datetime: dateTimeType,
  timestamp: dateTimeType,
  date: dateType,
  time: durationType,
  interval: intervalType,
  array: (column, zone) => {
    const { element = { name: 'text', kind: 'text' } } = column.type;
    return arrayType(element, columnType({ ...column, type: element }, zone));
  },
  set: setType,
  json: documentType,
  text: textType,
  binary: binaryType,
};

const NOT_FINITE = /^(?:([+-]?)inf(?:inity)?|nan)$/i;

/** Each language has its own word, such as `inf` and `Infinity`. A time has no NaN, and its cells are in lower case. */
function withInfinity(type: ColumnType, isNumber: boolean): ColumnType {
  const cellOf = ({ value }: RedisValue) => {
    const [word, sign] = NOT_FINITE.exec(scalarText(value) ?? '') ?? [];
    if (sign === undefined) return word && isNumber ? utf8('NaN') : undefined;
    return utf8(`${sign === '-' ? '-' : ''}${isNumber ? 'Infinity' : 'infinity'}`);
  };
  return {
    ...type,
    match(held, cell) {
      if (NOT_FINITE.test(cell)) return cellOf(held) === cell ? 'same' : undefined;
      // A time that no other language has, such as one before the year 1, is equal to its own text.
      return type.match(held, cell) ?? (held.value === cell ? 'same' : undefined);
    },
    toCell: (held) => cellOf(held) ?? type.toCell(held),
    spell: (cell, spelling) => (NOT_FINITE.test(cell) ? cell : type.spell(cell, spelling)),
    show: (cell) => (NOT_FINITE.test(cell) ? cell : type.show(cell)),
  };
}

export function columnType(column: ColumnInfo, zone: Zone): ColumnType {
  const kind = kindOf(column);
  const type = TYPES[kind](column, zone);
  return column.type.hasInfinity ? withInfinity(type, kind === 'decimal' || kind === 'float') : type;
}
