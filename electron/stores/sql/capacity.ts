import { type Bytes, textOf } from '../../../shared/bytes.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import { count } from '../../../shared/wording.ts';
import { kindOf, sizesOf } from '../../model/mapping/types/kinds.ts';
import type { RowWrite } from './row-write.ts';
import type { Table } from './table.ts';

const INTEGER_BITS: Record<string, number> = { tinyint: 8, smallint: 16, mediumint: 24, int: 32, bigint: 64 };
const LENGTH_BITS: Record<string, number> = { tiny: 8, '': 16, medium: 24, long: 32 };
const LARGEST_FLOAT = 3.4028235e38;
const MOST_HOURS = 838;

function isInRange(column: ColumnInfo, cell: Bytes): boolean {
  const { dataType, declared } = column;
  const [size = 1, scale = 0] = sizesOf(column);
  const isUnsigned = declared.includes('unsigned');
  const number = Number(cell);
  if (dataType === 'time') return !(Math.abs(Number.parseInt(cell, 10)) > MOST_HOURS);
  if (!['integer', 'decimal', 'float'].includes(kindOf(column)) || Number.isNaN(number)) return true;
  if (isUnsigned && number < 0) return false;
  if (dataType === 'float') return Math.abs(number) <= LARGEST_FLOAT;
  if (dataType === 'year') return number === 0 || (number >= 1901 && number <= 2155);
  const whole = /^(-?\d+)(\.\d*)?$/.exec(cell)?.[1];
  if (whole === undefined || dataType === 'double') return true;
  if (dataType === 'decimal') return whole.replace(/^-?0*/, '').length <= size - scale;
  const wrap = isUnsigned || dataType === 'bit' ? BigInt.asUintN : BigInt.asIntN;
  return wrap(INTEGER_BITS[dataType] ?? size, BigInt(whole)) === BigInt(whole);
}

function excessOf(column: ColumnInfo, cell: Bytes): string | undefined {
  const { dataType, charset } = column;
  const characters = () => [...(textOf(cell) ?? '')].length;
  const [size = Infinity] = sizesOf(column);
  const lengthBits = LENGTH_BITS[/^(.*)(text|blob)$/.exec(dataType)?.[1] ?? 'none'];
  const mostBytes = dataType.endsWith('binary') ? size : 2 ** (lengthBits ?? Infinity) - 1;
  if (dataType.endsWith('char') && cell.length > size && characters() > size) {
    return `it has ${count(characters())} characters`;
  }
  // In another character set, a character takes at least one byte.
  if (cell.length > mostBytes && (!charset || charset.startsWith('utf8') || characters() > mostBytes)) {
    return `it has ${count(cell.length)} bytes`;
  }
  return isInRange(column, cell) ? undefined : 'it is out of range';
}

/**
 * Why a write is sure to fail for a value's length or range, going by the declarations alone, so that a preview does not
 * offer it. The server has the last word on whatever passes.
 */
export function capacityProblem({ info }: Table, { set }: RowWrite): string | undefined {
  for (const [name, cell] of set ?? []) {
    const column = info.columns.find((other) => other.name === name);
    const excess = column && cell !== null && excessOf(column, cell);
    if (excess) return `${name} (${column.declared}) cannot hold this value: ${excess}.`;
  }
  return undefined;
}
