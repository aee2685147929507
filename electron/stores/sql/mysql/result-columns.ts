import mysql, { type FieldPacket } from 'mysql2';
import type { ColumnInfo } from '../../../../shared/tables.ts';
import { madeUpColumn } from '../../../model/mapping/columns.ts';
import { parseType } from './column-types.ts';

const { Types } = mysql;
const BINARY_CHARSET = 63;
const MAX_FRACTION = 6;

const PLAIN_TYPES = new Map<number | undefined, string>([
  [Types.TINY, 'tinyint'],
  [Types.SHORT, 'smallint'],
  [Types.INT24, 'mediumint'],
  [Types.LONG, 'int'],
  [Types.LONGLONG, 'bigint'],
  [Types.YEAR, 'year'],
  [Types.FLOAT, 'float'],
  [Types.DOUBLE, 'double'],
  [Types.DATE, 'date'],
  [Types.JSON, 'json'],
]);
const TIME_TYPES = new Map<number | undefined, string>([
  [Types.DATETIME, 'datetime'],
  [Types.TIMESTAMP, 'timestamp'],
  [Types.TIME, 'time'],
]);

function declaration({ columnType: type, columnLength = 0, decimals, characterSet }: FieldPacket): string {
  const plain = PLAIN_TYPES.get(type);
  if (plain) return plain;
  const time = TIME_TYPES.get(type);
  if (time) return decimals ? `${time}(${Math.min(decimals, MAX_FRACTION)})` : time;
  if (type === Types.NEWDECIMAL) return `decimal(65,${decimals})`;
  if (type === Types.BIT) return `bit(${columnLength})`;
  if (characterSet !== BINARY_CHARSET) return 'text';
  return type === Types.STRING ? `binary(${columnLength})` : 'blob';
}

/** A column of a query, from what the server says of its result. */
export const resultColumn = (field: FieldPacket): ColumnInfo =>
  madeUpColumn(field.name, parseType(declaration(field)), declaration(field));
