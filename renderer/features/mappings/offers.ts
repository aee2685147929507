import type { RelationSettings } from '../../../shared/settings/related.ts';
import type { ForeignKey, TableInfo } from '../../../shared/tables.ts';

/** A relation that a table could have. */
export interface Offer {
  name: string;
  settings: RelationSettings;
  /** Foreign keys say so, not only names. */
  declared: boolean;
}

export interface TableReference extends ForeignKey {
  declared: boolean;
}

const REFERENCE = /^(.+?)(?:_(?:id|ID|code|no|key|uuid)|Id|ID|Code|No|Key|Uuid)$/;

export const singular = (name: string): string =>
  name.replace(/ies$/, 'y').replace(/(?<=ss|x|ch|sh)es$|(?<![su])s$/, '');

const loose = (name: string) => name.replaceAll('_', '').toLowerCase();

/** The declared foreign keys, then the columns that are named after a table, as `customer_id` after `shop_customers`. */
export function linksAmong(tables: TableInfo[], foreignKeys: ForeignKey[]): TableReference[] {
  const keyed = tables.filter(({ uniqueKeys }) => uniqueKeys[0]?.length === 1);
  const byStem = new Map([
    ...keyed.map((table) => [loose(singular(table.name.replace(/^[^_]*_/, ''))), table] as const),
    ...keyed.map((table) => [loose(singular(table.name)), table] as const),
  ]);
  const likely = tables.flatMap((table) =>
    table.columns.flatMap(({ name }): TableReference[] => {
      const stem = loose(REFERENCE.exec(name)?.[1] ?? '');
      const parent = stem === 'parent' && keyed.includes(table) ? table : byStem.get(stem);
      const parentColumns = parent?.uniqueKeys[0] ?? [];
      const isDeclared = foreignKeys.some((key) => key.table === table.name && key.columns.includes(name));
      if (!parent || isDeclared || (parent === table && parentColumns.includes(name))) return [];
      return [{ table: table.name, columns: [name], parent: parent.name, parentColumns, declared: false }];
    }),
  );
  return [...foreignKeys.map((key) => ({ ...key, declared: true })), ...likely];
}

const pairs = (from: string[], to: string[]) => Object.fromEntries(from.map((name, at) => [name, to[at] ?? '']));
const toParent = ({ columns, parentColumns }: TableReference) => pairs(columns, parentColumns);
const toChild = ({ columns, parentColumns }: TableReference) => pairs(parentColumns, columns);

/** A table's parents, its children, and what its link tables lead to. */
export function offersFor(name: string, tables: TableInfo[], links: TableReference[]): Offer[] {
  const parents = links
    .filter(({ table }) => table === name)
    .map((link) => ({
      name: REFERENCE.exec(link.columns.at(-1) ?? '')?.[1] ?? singular(link.parent),
      settings: { table: link.parent, join: toParent(link) },
      declared: link.declared,
    }));
  const children = links
    .filter(({ parent }) => parent === name)
    .flatMap((link): Offer[] => {
      const { table, declared } = link;
      const { uniqueKeys = [], columns = [] } = tables.find((each) => each.name === table) ?? {};
      const isWithin = (names: string[]) => uniqueKeys.some((key) => key.every((column) => names.includes(column)));
      const isOne = isWithin(link.columns);
      const short = table.startsWith(`${singular(name)}_`) ? table.slice(singular(name).length + 1) : table;
      const child = { table, join: toChild(link), ...(!isOne && { many: true }) };
      const beyond = links
        .filter((far) => !isOne && far.table === table && far !== link)
        .filter(
          (far) => columns.length <= 4 || uniqueKeys.some((key) => far.columns.every((each) => key.includes(each))),
        )
        .map((far) => ({
          name: far.parent,
          settings: { table: far.parent, through: { table, join: toChild(link) }, join: toParent(far), many: true },
          declared: declared && far.declared,
        }));
      return [{ name: isOne ? singular(short) : short, settings: child, declared }, ...beyond];
    });
  return [...parents, ...children];
}
