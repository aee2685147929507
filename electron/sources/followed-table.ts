import type { RecordRef } from '../../shared/findings.ts';
import type { Mapping } from '../mapping/mapping.ts';
import { logVariables } from '../sql/binlog.ts';
import { type CascadeParent, cascadeParents } from '../sql/cascade-parents.ts';
import { effectOfStatement, sameTable, type TableName } from '../sql/logged-statement.ts';
import type { SqlStore } from '../sql/store.ts';
import type { RowImage, RowImages, RowsEvent, TableEvent } from './table-events.ts';

/** What an event means for one mapping. */
export interface Consequence {
  /** Records that may have changed. */
  refs?: RecordRef[];
  /** Why others may have changed too. */
  missed?: string;
  truncated?: boolean;
  /** Why the columns or foreign keys may be different from here on. */
  reshaped?: string;
}

/** Turns a change log's events into a mapping's records. What it cannot name with certainty it calls missed. */
export class FollowedTable {
  readonly name: TableName;
  readonly parents: CascadeParent[];
  readonly mapping: Mapping;
  /** XA transactions whose rows were seen. */
  readonly #prepared = new Set<string>();

  constructor(mapping: Mapping, database: string, parents: CascadeParent[]) {
    this.mapping = mapping;
    this.name = { database, table: mapping.table.name };
    this.parents = parents;
  }

  static async open(sql: SqlStore, mapping: Mapping): Promise<FollowedTable> {
    const { database } = sql;
    // MySQL 9.6 moved cascades out of InnoDB, and since then logs their rows.
    const logsCascades = (await logVariables(sql)).innodb_native_foreign_keys === 'OFF';
    const parents = logsCascades ? [] : await cascadeParents(sql, { database, table: mapping.table.name });
    return new FollowedTable(mapping, database, parents);
  }

  /** Those whose rows matter. */
  get tables(): TableName[] {
    return [this.name, ...this.parents];
  }

  consequenceOf(event: TableEvent): Consequence {
    if (event.type === 'rows') return this.#ofRows(event);
    if (event.type === 'statement') return this.#ofStatement(event.text, event.database);
    // A parent cannot be truncated in a way that cascades.
    const concerned = event.truncated ? [this.name] : this.tables;
    const concernsIt = event.tables?.some((table) => concerned.some((own) => sameTable(own, table))) ?? true;
    return concernsIt ? { missed: event.reason, truncated: event.truncated } : {};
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

  #ofRows(event: RowsEvent): Consequence {
    const parent = this.parents.find((candidate) => sameTable(candidate, event));
    let missed = parent && cascades(event, parent) ? `a change to ${event.table} may have cascaded` : undefined;
    if (!sameTable(event, this.name)) return { missed };
    const refs: RecordRef[] = [];
    for (const row of event.rows) {
      const found = this.refsOf(row);
      if (found) refs.push(...found);
      else missed ??= 'a change came without an id that is certain';
    }
    return { refs, missed };
  }

  #ofStatement(text: string, database: string): Consequence {
    const effect = effectOfStatement(text, database);
    switch (effect.kind) {
      case 'none':
        return {};
      case 'rows':
        return { missed: 'a change was logged as a statement, without its rows' };
      case 'truncate': {
        const { tables } = effect;
        return this.consequenceOf({
          type: 'opaque',
          reason: `${this.name.table} was truncated`,
          tables,
          truncated: true,
        });
      }
      case 'reshape': {
        const own = this.tables.find((table) => effect.tables.some((named) => sameTable(named, table)));
        return { reshaped: own && `the definition of ${own.table} changed` };
      }
      case 'dropDatabase':
        return sameTable({ ...this.name, database: effect.database }, this.name)
          ? { reshaped: 'the database was dropped' }
          : {};
      case 'xaPrepare':
        this.#prepared.add(effect.xid);
        return {};
      default: {
        const unseen = !this.#prepared.delete(effect.xid) && effect.kind === 'xaCommit';
        return unseen ? { missed: 'an XA transaction that was prepared earlier was committed' } : {};
      }
    }
  }
}

function cascades({ kind, rows }: RowsEvent, { onDelete, onUpdateOf }: CascadeParent): boolean {
  if (kind !== 'update') return kind === 'delete' && onDelete;
  return rows.some(({ before, after }) =>
    onUpdateOf.some((column) => before?.spelled(column) !== after?.spelled(column)),
  );
}
