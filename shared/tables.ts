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
