import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import type { ColumnInfo, ColumnKind, TableInfo } from '../../../shared/tables.ts';
import { columnNamed, findColumn, looseName } from './columns.ts';
import { COUNT, compileJoin, type Relation, type RelationDefinition } from './relations.ts';
import { type CodeType, codeType } from './types/codes.ts';
import type { ColumnType } from './types/column-type.ts';
import { columnType } from './types/index.ts';
import { kindOf } from './types/kinds.ts';
import { atScorePrecision } from './types/numbers.ts';
import { isTypeMarker } from './wrappers/index.ts';
import type { Zone } from './zone.ts';

/** A compared column. */
export interface Binding {
  /** One of a related table is named with that table, as `customers.name`. */
  column: ColumnInfo;
  kind: ColumnKind;
  type: ColumnType;
  /** Set, and the same as `type`, where `values` names the column's codes. */
  codes?: CodeType;
  /** Its place in a row. */
  position: number;
  /** For a flattened field or a count: the relations that lead to its cell, and its place in the last one's row. */
  source?: { relations: Relation[]; position: number };
  /** Its Redis name, where the settings give one. */
  name?: string;
  isId: boolean;
  /** Compared only where Redis has it: an id or a foreign key, which the record implies, or a number that SQL hands out. */
  optional: boolean;
}

export type BindingSettings = Pick<MappingSettings, 'value' | 'fields' | 'ignore' | 'values' | 'layout' | 'truth'> & {
  related?: Record<string, RelationDefinition>;
};

export interface BindingContext {
  zone: Zone;
  tableNamed(name: string): TableInfo;
  /** How many relations lie between these rows and the record. */
  depth?: number;
  /** Columns are named with their table, to tell them from the record's own. */
  qualified?: boolean;
  /** Columns that a join already settles. */
  implied?: ColumnInfo[];
  /** What the parent flattens into its own fields, as `name` or `country.name`. */
  flattened?: string[];
}

const CACHED_NAMES = 10_000;
const MAX_DEPTH = 6;

/** Where a setting's `name` or `customer.name` is found. */
interface Target {
  table: TableInfo;
  column: ColumnInfo;
  source?: Binding['source'];
}

/** Which columns and relations of one table's rows are compared, and which Redis name belongs to which. */
export class Bindings {
  readonly table: TableInfo;
  readonly all: Binding[];
  /** Those that are not `optional`. */
  readonly required: Binding[];
  /** What is read of a row: the id columns, then the others. The cells of bindings with a `source` follow them. */
  readonly columns: ColumnInfo[];
  readonly relations: Relation[];
  /** Redis holds the one binding's value, rather than a document or a hash. */
  readonly isSingleValue: boolean;
  readonly #idCount: number;
  readonly #byName = new Map<string, Binding>();
  readonly #byLooseName = new Map<string, Binding>();
  readonly #looked = new Map<string, Binding | undefined>();
  readonly #members: Map<string, Relation>;
  readonly #ignored: Set<string>;
  readonly #idNames: Set<string>;

  /** Throws, naming the cause, if the settings do not fit the tables. */
  constructor(settings: BindingSettings, table: TableInfo, idColumns: ColumnInfo[], context: BindingContext) {
    this.table = table;
    this.columns = [...idColumns];
    this.isSingleValue = settings.value !== undefined;
    this.#idCount = idColumns.length;
    this.#ignored = new Set(settings.ignore?.map(looseName));
    this.#idNames = new Set(idColumns.map((column) => looseName(column.name)));

    const paths = [...Object.values(settings.fields ?? {}), settings.value ?? [], context.flattened ?? []].flat();
    this.relations = Object.entries(settings.related ?? {}).map(([name, definition]) =>
      this.#relation(name, definition, paths, context),
    );
    this.#members = new Map(this.relations.filter(({ isMember }) => isMember).map((each) => [each.name, each]));

    const chosen = this.#choose(settings, idColumns);
    if (!context.depth && chosen.length + this.relations.length === 0) {
      throw new KeyrowError('invalid', msg('mapping.nothingToCompare'));
    }
    for (const { column, source } of chosen) if (!source) this.#positionOf(column);
    for (const path of context.flattened ?? []) this.#sourceOf(path);
    const implied = [...idColumns, ...(context.implied ?? []), ...this.relations.flatMap(({ join }) => join.own)];
    const coded = new Map(
      Object.entries(settings.values ?? {}).map(([path, codes]) => [this.#target(path).column, codes]),
    );
    let nextPosition = this.columns.length;
    this.all = chosen.map(({ table: owner, column, source, name }) => {
      const plain = columnType(column, context.zone);
      const named = coded.get(column);
      const codes = named && codeType(plain, column.name, named);
      const label = column === COUNT ? `COUNT(${owner.name})` : `${owner.name}.${column.name}`;
      const binding = {
        column: source || context.qualified ? { ...column, name: label } : column,
        name,
        kind: kindOf(column),
        type: codes ?? (settings.layout === 'zset-member' ? atScorePrecision(plain, column) : plain),
        codes,
        position: source ? nextPosition++ : this.columns.indexOf(column),
        source,
        isId: !source && idColumns.includes(column),
        optional:
          name === undefined && (implied.includes(column) || (settings.truth === 'redis' && column.autoIncrement)),
      };
      this.#byName.set(name ?? column.name, binding);
      if (name === undefined) this.#byLooseName.set(looseName(column.name), binding);
      return binding;
    });
    this.required = this.all.filter((binding) => !binding.optional);
  }

  /** The column that a Redis name stands for. */
  find(name: string): Binding | undefined {
    const known = this.#looked.get(name);
    if (known || this.#looked.has(name)) return known;
    const isTaken = this.#members.has(name) || isTypeMarker(name);
    const binding = isTaken ? undefined : (this.#byName.get(name) ?? this.#byLooseName.get(looseName(name)));
    if (this.#looked.size < CACHED_NAMES) this.#looked.set(name, binding);
    return binding;
  }

  /** The relation whose rows a Redis name holds. */
  findRelation(name: string): Relation | undefined {
    return this.#members.get(name);
  }

  /** Whether an unmapped Redis name may go with its record: it is ignored, or only repeats the id. */
  isDispensable(name: string): boolean {
    const isIgnored = (path: string): boolean =>
      this.#ignored.has(looseName(path)) || (path.includes('.') && isIgnored(path.slice(0, path.lastIndexOf('.'))));
    return isTypeMarker(name.slice(name.lastIndexOf('.') + 1)) || isIgnored(name) || this.#idNames.has(looseName(name));
  }

  /** The names among a record's extras that nothing checks and nothing excuses. */
  unmapped(extras: { name: string }[]): string[] {
    return extras.flatMap(({ name }) => (this.isDispensable(name) ? [] : name));
  }

  /** The bindings of the id's columns, unless one of them is not compared. */
  get idBindings(): Binding[] | undefined {
    const found = this.columns.slice(0, this.#idCount).map((_, at) => this.all.find(({ position }) => position === at));
    return found.length > 0 && found.every((binding) => binding !== undefined) ? found : undefined;
  }

  #positionOf(column: ColumnInfo): number {
    return this.columns.includes(column) ? this.columns.indexOf(column) : this.columns.push(column) - 1;
  }

  #relation(name: string, definition: RelationDefinition, paths: string[], context: BindingContext): Relation {
    const { depth = 0, zone, tableNamed } = context;
    if (depth === MAX_DEPTH) throw new KeyrowError('invalid', msg('mapping.relationsTooDeep', { maxDepth: MAX_DEPTH }));
    const table = tableNamed(definition.table);
    const join = compileJoin(definition, this.table, table, tableNamed);
    const flattened = paths.flatMap((path) => (path.startsWith(`${name}.`) ? path.slice(name.length + 1) : []));
    const isDescribed = definition.fields || definition.ignore || definition.value;
    const isMember = !definition.count && (flattened.length === 0 || !!isDescribed);
    const idColumns = (isMember && table.uniqueKeys[0]?.map((column) => findColumn(table, column))) || [];
    const settings = isMember ? definition : { related: definition.related, fields: {} };
    const qualified = !definition.isWhole;
    const inner = { zone, tableNamed, depth: depth + 1, qualified, implied: join.theirs, flattened };
    return {
      name,
      kind: definition.count ? 'count' : definition.many ? 'many' : 'one',
      isMember,
      join,
      from: join.own.map((column) => this.#positionOf(column)),
      bindings: new Bindings(settings, table, idColumns, inner),
    };
  }

  #target(path: string): Target {
    const column = columnNamed(this.table, path);
    const counted = this.relations.find(({ name, kind }) => name === path && kind === 'count');
    if (counted) return { table: counted.bindings.table, column: COUNT, source: { relations: [counted], position: 0 } };
    if (column || !path.includes('.')) return { table: this.table, column: findColumn(this.table, path) };
    const relation = this.relations.find(({ name }) => path.startsWith(`${name}.`));
    if (relation?.kind !== 'one') {
      const names =
        this.relations.flatMap(({ name, kind }) => (kind === 'one' ? name : [])).join(', ') || msg('common.none');
      throw new KeyrowError('invalid', msg('mapping.unknownColumnPath', { path, table: this.table.name, names }));
    }
    const { source, ...target } = relation.bindings.#sourceOf(path.slice(relation.name.length + 1));
    return { ...target, source: { relations: [relation, ...source.relations], position: source.position } };
  }

  /** Has the column read, whether or not these rows compare it themselves. */
  #sourceOf(path: string): Required<Target> {
    const target = this.#target(path);
    return { ...target, source: target.source ?? { relations: [], position: this.#positionOf(target.column) } };
  }

  #choose(settings: BindingSettings, idColumns: ColumnInfo[]): (Target & { name?: string })[] {
    const { table } = this;
    const isIgnored = (name: string) => this.#ignored.has(looseName(name));
    if (settings.value !== undefined) {
      const target = this.#target(settings.value);
      return [{ ...target, name: settings.value === '' ? 'count' : target.column.name }];
    }
    const named = Object.entries(settings.fields ?? {})
      .map(([name, path]) => ({ name, ...this.#target(path) }))
      .filter(({ name, column, source }) => !isIgnored(name) && (source || !isIgnored(column.name)));
    const counts = this.relations
      .filter((relation) => relation.kind === 'count' && !named.some(({ source }) => source?.relations[0] === relation))
      .map(({ name }) => ({ name, ...this.#target(name) }));
    const twice = named.find(({ column }, index) => named.findIndex((other) => other.column === column) < index);
    if (twice && settings.truth === 'redis') {
      throw new KeyrowError('invalid', msg('mapping.fieldsNamesTwice', { column: twice.column.name }));
    }
    // Fields that are all flattened say nothing about the table's own columns.
    if (settings.fields && (named.length === 0 || named.some(({ source }) => !source))) return [...named, ...counts];

    const isKeptBySql = (column: ColumnInfo) =>
      settings.truth === 'redis' && !idColumns.includes(column) && (column.generated || column.stampedOnUpdate);
    const taken = new Set([...named, ...counts].map(({ name }) => looseName(name)));
    const isTaken = ({ name }: ColumnInfo) => taken.has(looseName(name)) || this.#members.has(name);
    const own = table.columns.filter((column) => !isIgnored(column.name) && !isKeptBySql(column) && !isTaken(column));
    return [...own.map((column) => ({ table, column })), ...named, ...counts];
  }
}
