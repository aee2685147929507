import type { ColumnInfo, ColumnKind } from '../../../../shared/tables.ts';
import type { Zone } from '../zone.ts';
import { binaryType } from './binary.ts';
import type { ColumnType } from './column-type.ts';
import { dateTimeType, dateType } from './dates.ts';
import { documentType } from './document.ts';
import { durationType } from './duration.ts';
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
  set: setType,
  json: documentType,
  text: textType,
  binary: binaryType,
};

export const columnType = (column: ColumnInfo, zone: Zone): ColumnType => TYPES[kindOf(column)](column, zone);
