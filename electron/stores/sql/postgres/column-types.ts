import type { Bytes } from '../../../../shared/bytes.ts';
import type { SqlType } from '../../../../shared/tables.ts';
import { epochText, parseTimeText } from '../../../model/mapping/types/moment.ts';

/** A row of `pg_type`, with its column's modifier. For a domain it is the type beneath. */
export interface CatalogType {
  name: string;
  /** `atttypmod`, which is -1 where the declaration has no sizes. An array's belongs to its element. */
  modifier?: number;
  labels?: string[];
  element?: CatalogType;
}

/** The modifiers of text and numbers count a header of four bytes. */
const HEADER = 4;

function meaningOf({ name, modifier = -1, labels, element }: CatalogType): Omit<SqlType, 'name'> {
  if (labels) return { kind: 'text', variant: 'enum', labels };
  // An array of boxes alone is not separated by commas.
  if (element && element.name !== 'box') return { kind: 'array', element: parseType({ modifier, ...element }) };
  const size = modifier < 0 ? undefined : modifier - HEADER;
  const scale = modifier < 0 ? 6 : modifier;
  switch (name) {
    case 'bool':
      return { kind: 'integer', variant: 'boolean', flag: 'declared', bits: 1, unsigned: true };
    case 'int2':
    case 'int4':
    case 'int8':
      return { kind: 'integer', bits: 8 * Number(name.at(-1)) };
    case 'float4':
    case 'float8':
      return { kind: 'float', bits: 8 * Number(name.at(-1)), hasInfinity: true };
    case 'numeric': {
      // The scale is the low eleven bits, and signed.
      const sizes = size === undefined ? {} : { precision: size >> 16, scale: Math.max(0, (size << 21) >> 21) };
      return { kind: 'decimal', hasInfinity: true, ...sizes };
    }
    case 'timestamp':
      return { kind: 'datetime', scale, hasInfinity: true };
    case 'timestamptz':
      return { kind: 'timestamp', scale, hasInfinity: true };
    case 'date':
      return { kind: 'date', hasInfinity: true };
    case 'time':
      return { kind: 'time', scale, maxHours: 24 };
    case 'interval':
      return { kind: 'interval', hasInfinity: true };
    case 'json':
    case 'jsonb':
      return { kind: 'json' };
    case 'bytea':
      return { kind: 'binary' };
    case 'uuid':
      return { kind: 'text', variant: 'uuid' };
    case 'bpchar':
      return { kind: 'text', length: size, isPadded: true };
    case 'varchar':
    case 'text':
      return { kind: 'text', length: size };
    case 'citext':
      return { kind: 'text', ignoresCase: true };
    default:
      return { kind: 'text', variant: 'other' };
  }
}

export const parseType = (type: CatalogType): SqlType => ({ name: type.name, ...meaningOf(type) });

/** The cell for the server's text of a value, with `DateStyle` at ISO and `bytea_output` at hex. */
export function cellOfOutput(text: Bytes, { kind, variant, isPadded, scale = 0 }: SqlType): Bytes {
  if (variant === 'boolean') return (text === 't' ? '1' : '0') as Bytes;
  if (kind === 'binary') return Buffer.from(text.slice(2), 'hex').toString('latin1') as Bytes;
  if (isPadded) return text.replace(/ +$/, '') as Bytes;
  if (kind === 'datetime' && scale && /^\d{4}-.*\d$/.test(text)) {
    return (text.length > 19 ? text : `${text}.`).padEnd(20 + scale, '0') as Bytes;
  }
  const moment = kind === 'timestamp' && parseTimeText(text);
  return moment ? (epochText(moment.nanos, scale, 0) as Bytes) : text;
}
