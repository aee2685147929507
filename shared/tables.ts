/**
 * How an application spells a column's values, where that is not as SQL reads them: a `ZEROFILL` number with its zeros,
 * a `uuid` with the dashes or as `hex` without those that the column has, the byte order of a binary one, or
 * `utf8` for text whose UTF-8 bytes lie in a latin1 column.
 */
export type ColumnFormat = 'plain' | 'zerofill' | 'uuid' | 'hex' | 'swapped' | 'guid' | 'utf8';

export interface ColumnInfo {
  name: string;
  /** Lower case and bare, such as `decimal`. A MariaDB `JSON` column is `json` too. */
  dataType: string;
  /** As declared, such as `decimal(10,2) unsigned`. */
  declared: string;
  nullable: boolean;
  /** Left out of an insert, it takes a default other than NULL or 0. */
  fillsIn: boolean;
  generated: boolean;
  autoIncrement: boolean;
  /** It has `ON UPDATE CURRENT_TIMESTAMP`. */
  stampedOnUpdate: boolean;
  charset: string | null;
  collation: string | null;
  /** Not from the catalogue: it is found when a mapping is bound. */
  format?: ColumnFormat;
}

export interface TableInfo {
  name: string;
  /** A query counts as a view. */
  isView: boolean;
  /** The `SELECT` that stands in place of a table. */
  query?: string;
  /** False for a view and for engines such as MyISAM. */
  transactional: boolean;
  /** The server's estimate. */
  estimatedRows: number;
  columns: ColumnInfo[];
  /** Column names of each unique index, the primary key first. */
  uniqueKeys: string[][];
}

export interface ForeignKey {
  table: string;
  columns: string[];
  parent: string;
  parentColumns: string[];
}
