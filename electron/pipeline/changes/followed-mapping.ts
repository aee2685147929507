import { itemAt } from '../../../shared/batches.ts';
import type { RecordRef } from '../../../shared/findings.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import type { ColumnInfo, TableName } from '../../../shared/tables.ts';
import { type Dependency, dependenciesOf, type LookupStep } from '../../model/mapping/dependencies.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import type { Id } from '../../model/mapping/template.ts';
import { sameTable } from '../../stores/sql/catalog.ts';
import type { CascadeParent, Database } from '../../stores/sql/database.ts';
import { effectOfStatement } from '../../stores/sql/mysql/logged-statement.ts';
import { groupKey, isWhole } from '../../stores/sql/related-rows.ts';
import { mayHaveChanged, startsOf } from './changed-rows.ts';
import { type RowImage, type RowImages, type RowsEvent, type TableEvent, truncation } from './table-events.ts';

/** What an event means for one mapping. */
export interface EventEffect {
  /** Records that may have changed. */
  refs?: RecordRef[];
  /** Related rows whose records must be looked up. */
  lookups?: { steps: LookupStep[]; start: Id }[];
  /** Why others may have changed too. */
  missed?: Message;
  /** With `missed`: no row went unheard, but some name no record. */
  areRowsHeard?: boolean;
  truncated?: boolean;
  /** Why the columns or foreign keys may be different from here on. */
  reshaped?: Message;
}

/** Turns a log's events, in any of a mapping's tables, into its records. What it cannot name with certainty it calls missed. */
export class FollowedMapping {
  readonly name: TableName;
  readonly parents: CascadeParent[];
  readonly mapping: Mapping;
  readonly dependencies: Dependency[];
  /** XA transactions whose rows were seen. */
  readonly #prepared = new Set<string>();

  constructor(mapping: Mapping, parents: CascadeParent[]) {
    this.mapping = mapping;
    this.name = mapping.table.location;
    this.parents = parents;
    this.dependencies = dependenciesOf(mapping);
  }

  static async open(sql: Database, mapping: Mapping): Promise<FollowedMapping> {
    return new FollowedMapping(mapping, await hiddenCascades(sql, dependenciesOf(mapping)));
  }

  /** Those whose rows matter. */
  get tables(): TableName[] {
    return [...this.#mapped, ...this.parents];
  }

  get #mapped(): TableName[] {
    return this.dependencies.map(({ table }) => table.location);
  }

  /** The places where the mapping takes rows from a table. */
  dependenciesOn(name: TableName): Dependency[] {
    return this.dependencies.filter(({ table }) => sameTable(table.location, name));
  }

  effectOfEvent(event: TableEvent): EventEffect {
    if (event.type === 'rows') return this.#ofRows(event);
    if (event.type === 'statement') return this.#ofStatement(event.text, event.database);
    // A parent cannot be truncated in a way that cascades.
    const concerned = event.truncated ? this.#mapped : this.tables;
    const names = (own: TableName) => event.tables?.some((table) => sameTable(own, table)) ?? true;
    // Only the mapping's own table can leave keys without their rows.
    return concerned.some(names) ? { missed: event.reason, truncated: event.truncated && names(this.name) } : {};
  }

  /** Where the row's record lay and where it lies, each once. Undefined if an id is not certain. */
  refsOf({ before, after }: RowImages): RecordRef[] | undefined {
    const { identity } = this.mapping;
    const [was, is] = [before && this.#idOf(before), after && this.#idOf(after)];
    if ((before && !was) || (after && !is)) return undefined;
    const ids = was?.every((cell, at) => cell === is?.[at]) ? [was] : [was, is];
    return ids.flatMap((id) => (id && identity.refOf(id)) ?? []);
  }

  #idOf(row: RowImage) {
    const id = this.mapping.identity.columns.map((column) => row.cell(column));
    return id.every((cell) => cell !== undefined) ? id : undefined;
  }

  #ofRows(event: RowsEvent): EventEffect {
    const cascaded = this.parents.some((parent) => sameTable(parent, event) && cascades(event, parent));
    const result: EventEffect = {
      missed: cascaded ? msg('changes.possibleCascade', { table: event.table }) : undefined,
    };
    for (const dependency of this.dependenciesOn(event)) {
      for (const row of event.rows) {
        const missed = this.#addRow(result, dependency, event.kind, event.keyOnly ? withOldKey(row, dependency) : row);
        if (missed && !result.missed) Object.assign(result, { missed, areRowsHeard: true });
      }
    }
    return result;
  }

  /** Returns why the row's records cannot be named, if so. */
  #addRow(result: EventEffect, dependency: Dependency, kind: RowsEvent['kind'], row: RowImages): Message | undefined {
    const { table, columns, route, isOwn } = dependency;
    const { identity, isSingleRow } = this.mapping;
    if (!isSingleRow && !columns.some((column) => mayHaveChanged(row, column))) return undefined;
    result.refs ??= [];
    if (isOwn) {
      const refs = this.refsOf(row);
      result.refs.push(...(refs ?? []));
      return refs ? undefined : msg('changes.uncertainId');
    }
    if (!route) return msg('changes.rowsHaveNoKey', { table: table.name });
    const starts = startsOf(route, kind, row)?.filter((cells) => cells !== undefined);
    if (!starts) return msg('changes.changeCameWithoutColumns', { table: table.name });
    result.lookups ??= [];
    for (const start of new Map(starts.filter(isWhole).map((cells) => [groupKey(cells), cells])).values()) {
      const ref = route.steps.length === 0 && identity.refOf(start);
      if (ref) result.refs.push(ref);
      if (route.steps.length > 0) result.lookups.push({ steps: route.steps, start });
    }
    return undefined;
  }

  #ofStatement(text: string, database: string): EventEffect {
    const effect = effectOfStatement(text, database);
    switch (effect.kind) {
      case 'none':
        return {};
      case 'rows':
        return { missed: msg('changes.loggedAsStatement') };
      case 'truncate':
        return this.effectOfEvent(truncation((effect.tables?.[0] ?? this.name).table, effect.tables));
      case 'reshape': {
        const own = this.tables.find((table) => effect.tables.some((named) => sameTable(named, table)));
        return { reshaped: own && msg('changes.definitionOfChanged', { table: own.table }) };
      }
      case 'dropDatabase':
        return sameTable({ ...this.name, database: effect.database }, this.name)
          ? { reshaped: msg('changes.databaseWasDropped') }
          : {};
      case 'xaPrepare':
        this.#prepared.add(effect.xid);
        return {};
      default: {
        const unseen = !this.#prepared.delete(effect.xid) && effect.kind === 'xaCommit';
        return unseen ? { missed: msg('changes.earlierXaCommitted') } : {};
      }
    }
  }
}

/** A cascade along the very join that holds the rows is left out: the change to their parent names the same records. */
async function hiddenCascades(sql: Database, dependencies: Dependency[]): Promise<CascadeParent[]> {
  const areNamed = (columns: ColumnInfo[], names: string[]) => columns.map(({ name }) => name).join() === names.join();
  const parents: CascadeParent[] = [];
  for (const places of groupBy(dependencies, (each) => each.table.name).values()) {
    const found = await sql.changeLog.cascadeParents(itemAt(places, 0).table.location, (key) =>
      places.every(
        ({ parent }) =>
          parent &&
          sameTable(parent.table.location, key.parent) &&
          areNamed(parent.theirs, key.columns) &&
          areNamed(parent.own, key.referenced),
      ),
    );
    parents.push(...found);
  }
  return parents;
}

function withOldKey({ before, after }: RowImages, { table }: Dependency): RowImages {
  const isKey = (name: string) => table.uniqueKeys[0]?.includes(name);
  return {
    before: before && {
      cell: (column) => (isKey(column.name) ? before.cell(column) : undefined),
      spelled: (name) => (isKey(name) ? before.spelled(name) : undefined),
    },
    after,
  };
}

function cascades({ kind, rows }: RowsEvent, { onDelete, onUpdateOf }: CascadeParent): boolean {
  if (kind !== 'update') return kind === 'delete' && onDelete;
  return rows.some(({ before, after }) =>
    onUpdateOf.some((column) => before?.spelled(column) !== after?.spelled(column)),
  );
}
