import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { parseOrder, type RelationSettings, WHOLE_VALUE } from '../../../shared/settings/related.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import type { BindingSettings, Bindings } from './bindings.ts';
import { columnNamed, findColumn, madeUpColumn } from './columns.ts';

/** A relation's settings, or those made for a mapping whose whole record is a list or a count. */
export type RelationDefinition = RelationSettings & { isWhole?: boolean; byItemIds?: boolean };

/** Which rows of a table belong to a row of another. */
export interface Join {
  /** The columns of the parent row, and those of the related table that hold the same values. */
  own: ColumnInfo[];
  theirs: ColumnInfo[];
  /** The link table between the two: `near` holds the parent's values and `far` the related row's. */
  through?: { table: TableInfo; near: ColumnInfo[]; far: ColumnInfo[]; where?: string };
  /** No column says which rows belong: they are those whose ids the cached items hold. */
  byItemIds: boolean;
  where?: string;
  order: { column: ColumnInfo; descending: boolean; inLink: boolean }[];
  limit?: number;
}

export interface Relation {
  /** The member that holds it in Redis; empty if that is the whole value. */
  name: string;
  kind: 'one' | 'many' | 'count';
  /** False if Redis holds only a count of it, or some columns among the parent's own fields. */
  isMember: boolean;
  join: Join;
  /** Where `join.own` lie in the parent's row. */
  from: number[];
  bindings: Bindings;
}

/** The one cell that is read of a counted relation. */
export const COUNT = madeUpColumn('count', { name: 'bigint', kind: 'integer', bits: 64 });

const columnsOf = (table: TableInfo, names: string[]) => names.map((name) => findColumn(table, name));

export function compileJoin(
  { join, through, where, orderBy, limit, byItemIds = false }: RelationDefinition,
  parent: TableInfo,
  table: TableInfo,
  tableNamed: (name: string) => TableInfo,
): Join {
  const link = through && tableNamed(through.table);
  const order = (orderBy === undefined ? [] : (parseOrder(orderBy) ?? [])).map(({ column: name, descending }) => {
    const ofLink =
      link && columnNamed(link, name.startsWith(`${link.name}.`) ? name.slice(link.name.length + 1) : name);
    const inLink = !!ofLink && !columnNamed(table, name);
    return { column: inLink ? ofLink : findColumn(table, name), descending, inLink };
  });
  if (byItemIds && table.uniqueKeys.length === 0) {
    throw new KeyrowError('invalid', msg('mapping.anyNeedsPrimaryKey', { table: table.name }));
  }
  return {
    own: columnsOf(parent, Object.keys(through?.join ?? join)),
    theirs: columnsOf(table, byItemIds ? (table.uniqueKeys[0] ?? []) : Object.values(join)),
    through: link && {
      table: link,
      near: columnsOf(link, Object.values(through.join)),
      far: columnsOf(link, Object.keys(join)),
      where: through.where,
    },
    byItemIds,
    where,
    order,
    limit,
  };
}

/**
 * A list or a count is compiled as a row that holds only the key's ids, with one relation to the rows that share them. So
 * everything that serves a record's relations serves it too.
 */
export function rootSettings(settings: MappingSettings, table: TableInfo, idColumns: ColumnInfo[]): BindingSettings {
  const { rows, at = '', value, fields, ignore, values, where, orderBy, limit, related } = settings;
  const wholeList = related?.[WHOLE_VALUE];
  if (!rows) return wholeList ? { ignore, fields: {}, related: { '': wholeList } } : settings;
  const byItemIds = rows === 'any';
  const join = Object.fromEntries(byItemIds ? [] : idColumns.map(({ name }) => [name, name]));
  const group = { table: table.name, join, where, isWhole: true };
  if (rows === 'count') {
    return { ignore, related: { [at]: { ...group, count: true } }, ...(at ? { fields: {} } : { value: '' }) };
  }
  const items = { ...group, many: true, byItemIds, value, fields, ignore, values, orderBy, limit, related };
  return { ignore, fields: {}, related: { [at]: items } };
}
