import { type Bytes, textOf } from '../../../shared/bytes.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';

import type { RowWrite } from './row-write.ts';
import type { Table } from './table.ts';

const LARGEST_FLOAT = 3.4028235e38;

function isInRange({ type }: ColumnInfo, cell: Bytes): boolean {
  const { kind, bits = 64, unsigned, precision = Infinity, scale = 0, maxHours = Infinity } = type;
  const number = Number(cell);
  if (kind === 'time') return !(Math.abs(Number.parseInt(cell, 10)) > maxHours);
  if (!['integer', 'decimal', 'float'].includes(kind) || !Number.isFinite(number)) return true;
  if (unsigned && number < 0) return false;
  if (kind === 'float') return bits > 32 || Math.abs(number) <= LARGEST_FLOAT;
  if (type.variant === 'year') return number === 0 || (number >= 1901 && number <= 2155);
  const whole = /^(-?\d+)(\.\d*)?$/.exec(cell)?.[1];
  if (whole === undefined) return true;
  if (kind === 'decimal') return whole.replace(/^-?0*/, '').length <= Math.max(0, precision - scale);
  return (unsigned ? BigInt.asUintN : BigInt.asIntN)(bits, BigInt(whole)) === BigInt(whole);
}

function excessOf(column: ColumnInfo, cell: Bytes): Message | undefined {
  const { charset } = column;
  const { length = Infinity, maxBytes: mostBytes = Infinity } = column.type;
  const characters = () => [...(textOf(cell) ?? '')].length;
  if (cell.length > length && characters() > length) return msg('sql.lengthInCharacters', { characters: characters() });
  // In another character set, a character takes at least one byte.
  if (cell.length > mostBytes && (!charset || charset.startsWith('utf8') || characters() > mostBytes)) {
    return msg('sql.lengthInBytes', { count: cell.length });
  }
  return isInRange(column, cell) ? undefined : msg('sql.outOfRange');
}

/**
 * Why a write is sure to fail for a value's length or range, going by the declarations alone, so that a preview does not
 * offer it. The server has the last word on whatever passes.
 */
export function capacityProblem(table: Table, { set }: RowWrite): Message | undefined {
  for (const [name, cell] of set ?? []) {
    const column = table.columns[table.positionOf(name)];
    const excess = column && cell !== null && excessOf(column, cell);
    if (excess) return msg('sql.cannotHoldThisValue', { name, declared: column.declared, excess });
  }
  return undefined;
}
