import type { SqlType } from '../../../../shared/tables.ts';

const INTEGER_BITS: Record<string, number> = { tinyint: 8, smallint: 16, mediumint: 24, int: 32, bigint: 64 };
const LENGTH_BITS: Record<string, number> = { tiny: 8, '': 16, medium: 24, long: 32 };

function meaningOf(name: string, declared: string): Omit<SqlType, 'name'> {
  const [size, scale = 0] = /\(([\d,]+)\)/.exec(declared)?.[1]?.split(',').map(Number) ?? [];
  const labels = Array.from(declared.matchAll(/'((?:[^']|'')*)'/g), ([, label = '']) => label.replaceAll("''", "'"));
  const unsigned = declared.includes('unsigned');
  const zeroFill = declared.includes(' zerofill') ? (size ?? 0) + (scale ? 1 : 0) : undefined;
  const [, prefix = '', large] = /^(tiny|medium|long|)(text|blob)$/.exec(name) ?? [];
  if (large) return { kind: large === 'text' ? 'text' : 'binary', maxBytes: 2 ** (LENGTH_BITS[prefix] ?? 0) - 1 };
  if (name in INTEGER_BITS) {
    // MySQL 8 forgets the width of a `TINYINT(1) UNSIGNED`.
    const flag = declared.startsWith('tinyint(1)') ? 'declared' : declared === 'tinyint unsigned' ? 'maybe' : undefined;
    return { kind: 'integer', bits: INTEGER_BITS[name], unsigned, zeroFill, flag };
  }
  switch (name) {
    case 'bit':
      return {
        kind: 'integer',
        variant: name,
        bits: size ?? 1,
        unsigned: true,
        flag: size === 1 ? 'declared' : undefined,
      };
    case 'year':
      return { kind: 'integer', variant: name };
    case 'decimal':
      return { kind: name, precision: size, scale, unsigned, zeroFill };
    case 'float':
    case 'double':
      return { kind: 'float', bits: name === 'float' ? 32 : 64, unsigned, zeroFill };
    case 'datetime':
    case 'timestamp':
      return { kind: name, scale: size ?? 0 };
    case 'time':
      return { kind: name, scale: size ?? 0, maxHours: 838 };
    case 'date':
    case 'json':
      return { kind: name };
    case 'set':
      return { kind: name, labels };
    case 'enum':
      return { kind: 'text', variant: name, labels };
    case 'uuid':
      return { kind: 'text', variant: name };
    case 'inet4':
    case 'inet6':
      return { kind: 'text', variant: 'other' };
    case 'char':
    case 'varchar':
      return { kind: 'text', length: size, isPadded: name === 'char' };
    case 'binary':
    case 'varbinary':
      return { kind: 'binary', maxBytes: size, isPadded: name === 'binary' };
    // Whatever else a server has, such as geometry and vectors, is compared and copied as its bytes.
    default:
      return { kind: 'binary' };
  }
}

/** The meaning of a declaration such as `decimal(10,2) unsigned`. */
export function parseType(declared: string, collation?: string | null): SqlType {
  const name = /\w*/.exec(declared)?.[0].toLowerCase() ?? '';
  return { name, ...meaningOf(name, declared), ignoresCase: collation?.endsWith('_ci') };
}
