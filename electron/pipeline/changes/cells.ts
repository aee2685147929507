import { type Bytes, isAscii, utf8 } from '../../../shared/bytes.ts';
import type { ColumnInfo } from '../../../shared/tables.ts';
import { kindOf, mayBeGarbled } from '../../model/mapping/types/kinds.ts';

/** With exactly `digits` after the point, unless that would lose some. */
function withFraction(text: string, digits = 0): string | undefined {
  const [whole, fraction = ''] = text.split('.');
  if (/[^0]/.test(fraction.slice(digits))) return undefined;
  return digits ? `${whole}.${fraction.padEnd(digits, '0').slice(0, digits)}` : whole;
}

/** A time without its zone names no instant. */
function epochSeconds(text: string): string | undefined {
  const [, day, time, fraction = ''] = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(\.\d+)?Z$/.exec(text) ?? [];
  const seconds = Date.parse(`${day}T${time}Z`) / 1000;
  return seconds > 0 ? `${seconds}${fraction}` : undefined;
}

function spell(text: string, column: ColumnInfo): string | undefined {
  switch (kindOf(column)) {
    case 'integer':
      if (column.type.variant === 'year' && text === '1900') return '0';
      return column.type.variant === 'bit' ? undefined : /^(?:0+(?=\d))?(-?\d+)$/.exec(text)?.[1];
    case 'decimal':
      // Such a column keeps each value's own number of decimals, which a message need not.
      if (column.type.precision === undefined) return undefined;
      return /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text) ? withFraction(text, column.type.scale) : undefined;
    case 'date':
      return /^\d{4}-\d\d-\d\d$/.test(text) ? text : undefined;
    case 'datetime':
      return /^\d{4}-\d\d-\d\d [\d:.]+$/.test(text) ? withFraction(text, column.type.scale) : undefined;
    case 'timestamp': {
      const seconds = epochSeconds(text);
      return seconds && withFraction(seconds, column.type.scale);
    }
    case 'text':
      if (column.type.variant === 'uuid')
        return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(text) ? text : undefined;
      // Each reader has its own tables for other character sets, and its own mistakes.
      if (column.charset?.startsWith('utf8')) return text.includes('\ufffd') ? undefined : text;
      return column.charset && isAscii(text) && !text.includes('\0') ? text : undefined;
    default:
      return undefined;
  }
}

/**
 * The cell that reading the table would give, for a value that a change log spelled much as SQL does; undefined where
 * that is not certain. A key is built from it, so a near miss would leave the real key stale.
 */
export function cellOfText(text: string, column: ColumnInfo): Bytes | undefined {
  const spelled = spell(text, column);
  return spelled === undefined ? undefined : utf8(column.type.isPadded ? spelled.replace(/ +$/, '') : spelled);
}

/** The log drops the zero bytes at the end of a `BINARY` value. */
export function cellOfBytes(bytes: string, column: ColumnInfo): Bytes | undefined {
  const { isPadded, maxBytes: size = 1 } = column.type;
  if (!isPadded) return bytes as Bytes;
  return bytes.length <= size ? (bytes.padEnd(size, '\0') as Bytes) : undefined;
}

/** Only a label that the catalogue lists plainly is certain. */
export const cellOfLabel = (label: string, column: ColumnInfo): Bytes | undefined =>
  !mayBeGarbled(label) && column.type.labels?.includes(label) ? utf8(label) : undefined;
