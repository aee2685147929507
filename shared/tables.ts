/**
 * How an application spells a column's values, where that is not as SQL reads them: a `ZEROFILL` number with its zeros,
 * a `uuid` with the dashes or as `hex` without those that the column has, the byte order of a binary one, or
 * `utf8` for text whose UTF-8 bytes lie in a latin1 column.
 */
export type ColumnFormat = 'plain' | 'zerofill' | 'uuid' | 'hex' | 'swapped' | 'guid' | 'utf8';

/**
 * How a column's values are compared, and what its cells look like in every database: numbers in digits, a `datetime`
 * (a wall-clock time) as `2024-01-31 09:30:00.000` and a `timestamp` (an instant) as epoch seconds, each with `scale`
 * digits after the point, and `binary` as its bytes. The rest are the server's own text.
 */
export type ColumnKind =
  | 'integer'
  | 'decimal'
  | 'float'
  | 'datetime'
  | 'timestamp'
  | 'date'
  | 'time'
  | 'interval'
  | 'array'
  | 'set'
  | 'json'
  | 'text'
  | 'binary';

/** What a declaration means, whichever database made it. Each parses its own, once. */
export interface SqlType {
  /** The server's bare name for it. Only that database's own code may branch on it. */
  name: string;
  kind: ColumnKind;
  /** Integers that are only 1 or 0, a field of bits or a year; text that is a label, a UUID, or some `other` type's spelling. */
  variant?: 'boolean' | 'bit' | 'year' | 'enum' | 'uuid' | 'other';
  /** The cells 1 and 0 stand for true and false. */
  flag?: 'declared' | 'maybe';
  /** Of an integer or a float. */
  bits?: number;
  unsigned?: boolean;
  /** The most digits of a decimal. */
  precision?: number;
  /** Digits after the point, of a decimal or of seconds. A decimal without a precision has any number. */
  scale?: number;
  /** Its cells may be `Infinity`, `-Infinity` and `NaN`, or for a time `infinity` and `-infinity`. */
  hasInfinity?: boolean;
  /** Of an array. Its cell is PostgreSQL's text, `{1,2}`, and so is each element in that. */
  element?: SqlType;
  /** How many characters the server pads a number to with zeros. A cell has none. */
  zeroFill?: number;
  /** The most characters of text. */
  length?: number;
  maxBytes?: number;
  maxHours?: number;
  /** It is stored at its full length. A text cell comes without the padding. */
  isPadded?: boolean;
  ignoresCase?: boolean;
  /** Of an enum or a set, in order. */
  labels?: string[];
}

export interface ColumnInfo {
  name: string;
  type: SqlType;
  /** As declared, such as `decimal(10,2) unsigned`. It is only shown. */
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

/** Where a table lies. `database` is whatever holds tables, which some servers call a schema. */
export interface TableName {
  database: string;
  table: string;
}

export interface TableInfo {
  /** As a mapping names it: `orders`, or `sales.orders` where the server would not find it by that alone. */
  name: string;
  location: TableName;
  /** A query counts as a view. */
  isView: boolean;
  /** The `SELECT` that stands in place of a table. */
  query?: string;
  /** False for a view and for engines such as MyISAM. */
  transactional: boolean;
  /** False where this account cannot share-lock its rows. */
  isLockable?: boolean;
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
