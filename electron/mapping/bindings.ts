import { KeyrowError } from '../../shared/errors.ts';
import type { MappingSettings } from '../../shared/settings/mapping.ts';
import type { ColumnInfo, TableInfo } from '../../shared/tables.ts';
import { findColumn, looseName } from './columns.ts';
import type { ColumnType } from './types/column-type.ts';
import { columnType } from './types/index.ts';
import { type ColumnKind, kindOf } from './types/kinds.ts';
import { atScorePrecision } from './types/numbers.ts';
import { isTypeMarker } from './wrappers/index.ts';
import type { Zone } from './zone.ts';

/** A compared column. */
export interface Binding {
  column: ColumnInfo;
  kind: ColumnKind;
  type: ColumnType;
  /** Its place in a row. */
  position: number;
  /** Its Redis name, where the settings give one. */
  name?: string;
  isId: boolean;
  /** Compared only where Redis has it: an id, which the key already holds, or a number that SQL hands out. */
  optional: boolean;
}

const CACHED_NAMES = 10_000;

/** Which columns are compared, and which Redis name belongs to which. */
export class Bindings {
  readonly all: Binding[];
  /** Those that are not `optional`. */
  readonly required: Binding[];
  /** What a row holds: the id columns, then the other compared ones. */
  readonly columns: ColumnInfo[];
  readonly #byName = new Map<string, Binding>();
  readonly #byLooseName = new Map<string, Binding>();
  readonly #looked = new Map<string, Binding | undefined>();
  readonly #ignored: Set<string>;
  readonly #idNames: Set<string>;

  constructor(settings: MappingSettings, table: TableInfo, idColumns: ColumnInfo[], zone: Zone) {
    this.#ignored = new Set(settings.ignore?.map(looseName));
    this.#idNames = new Set(idColumns.map((column) => looseName(column.name)));
    const chosen = this.#choose(settings, table, idColumns);
    this.columns = [...new Set([...idColumns, ...chosen.map(({ column }) => column)])];
    this.all = chosen.map(({ column, name }) => {
      const type = columnType(column, zone);
      const isId = idColumns.includes(column);
      return {
        column,
        name,
        kind: kindOf(column),
        type: settings.layout === 'zset-member' ? atScorePrecision(type, column) : type,
        position: this.columns.indexOf(column),
        isId,
        optional: name === undefined && (isId || (settings.truth === 'redis' && column.autoIncrement)),
      };
    });
    this.required = this.all.filter((binding) => !binding.optional);
    for (const binding of this.all) {
      this.#byName.set(binding.name ?? binding.column.name, binding);
      if (binding.name === undefined) this.#byLooseName.set(looseName(binding.column.name), binding);
    }
  }

  /** The column that a Redis name stands for. */
  find(name: string): Binding | undefined {
    const known = this.#looked.get(name);
    if (known || this.#looked.has(name)) return known;
    const binding = this.#byName.get(name) ?? (isTypeMarker(name) ? undefined : this.#byLooseName.get(looseName(name)));
    if (this.#looked.size < CACHED_NAMES) this.#looked.set(name, binding);
    return binding;
  }

  /** Whether an unmapped Redis name may go with its record: it is ignored, or only repeats the id. */
  isDispensable(name: string): boolean {
    return isTypeMarker(name) || this.#ignored.has(looseName(name)) || this.#idNames.has(looseName(name));
  }

  #choose(
    settings: MappingSettings,
    table: TableInfo,
    idColumns: ColumnInfo[],
  ): { column: ColumnInfo; name?: string }[] {
    const isIgnored = (name: string) => this.#ignored.has(looseName(name));
    if (settings.value !== undefined) {
      const column = findColumn(table, settings.value);
      return [{ column, name: column.name }];
    }
    if (settings.fields) {
      const named = Object.entries(settings.fields)
        .map(([name, column]) => ({ name, column: findColumn(table, column) }))
        .filter(({ name, column }) => !isIgnored(name) && !isIgnored(column.name));
      if (named.length === 0) throw new KeyrowError('invalid', 'fields leaves no column to compare.');
      const twice = named.find(({ column }, index) => named.findIndex((other) => other.column === column) < index);
      if (twice && settings.truth === 'redis') {
        throw new KeyrowError('invalid', `fields names ${twice.column.name} twice, so it would have two truths.`);
      }
      return named;
    }
    const isKeptBySql = (column: ColumnInfo) =>
      settings.truth === 'redis' && !idColumns.includes(column) && (column.generated || column.stampedOnUpdate);
    return table.columns
      .filter((column) => !isIgnored(column.name) && !isKeptBySql(column))
      .map((column) => ({ column }));
  }
}
