import type { ColumnInfo } from '../../../../shared/tables.ts';

const KINDS = {
  integer: ['tinyint', 'smallint', 'mediumint', 'int', 'bigint', 'year', 'bit'],
  decimal: ['decimal'],
  float: ['float', 'double'],
  datetime: ['datetime'],
  timestamp: ['timestamp'],
  date: ['date'],
  time: ['time'],
  set: ['set'],
  json: ['json'],
  text: ['char', 'varchar', 'tinytext', 'text', 'mediumtext', 'longtext', 'enum', 'uuid', 'inet4', 'inet6'],
};

export type ColumnKind = keyof typeof KINDS | 'binary';

const KIND_OF = new Map(
  Object.entries(KINDS).flatMap(([kind, types]) => types.map((type) => [type, kind as ColumnKind])),
);

/** Whatever else a server has, such as geometry and vectors, is compared and copied as its bytes. */
export const kindOf = (column: ColumnInfo): ColumnKind => KIND_OF.get(column.dataType) ?? 'binary';

export const isUuidColumn = (column: ColumnInfo): boolean => column.declared === 'binary(16)';

/** The numbers in a declaration: `[10, 2]` for `decimal(10,2)`. */
export const sizesOf = (column: ColumnInfo): number[] =>
  /\(([\d,]+)\)/.exec(column.declared)?.[1]?.split(',').map(Number) ?? [];

/** How many characters the server pads a `ZEROFILL` number to; 0 for any other column. */
export function paddedWidth(column: ColumnInfo): number {
  const [digits = 0, scale = 0] = column.declared.includes(' zerofill') ? sizesOf(column) : [];
  return digits + (scale ? 1 : 0);
}

/** The labels of an `ENUM` or a `SET`, in order. */
export const labelsOf = ({ declared }: ColumnInfo): string[] =>
  Array.from(declared.matchAll(/'((?:[^']|'')*)'/g), ([, label = '']) => label.replaceAll("''", "'"));

/** The catalogue garbles backslashes and four-byte characters in labels. */
export const mayBeGarbled = (label: string): boolean => /[?\\]/.test(label);
