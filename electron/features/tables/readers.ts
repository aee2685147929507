import { hasCode, KeyrowError } from '../../../shared/errors.ts';
import { type Message, msg } from '../../../shared/messages/message.ts';
import { relatedTableNames } from '../../../shared/settings/related.ts';
import type { TableInfo } from '../../../shared/tables.ts';
import { splitTableName } from '../../stores/sql/catalog.ts';
import { mayDrawOn } from '../../stores/sql/view-sources.ts';
import { type BoundMapping, requireSql } from '../../workspace/mappings.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { isSameTable } from './places.ts';

export interface Readers {
  /** The mappings that take rows from the table, or may. */
  names: string[];
  searchable: BoundMapping[];
  /** Why the others cannot be searched. */
  gaps: Message[];
}

export async function readersOf(
  workspace: Workspace,
  table: TableInfo,
  bind: (workspace: Workspace, name: string) => Promise<BoundMapping>,
): Promise<Readers> {
  const sql = requireSql(workspace);
  const isNamed = (name = '') => splitTableName(name).table.toLowerCase() === table.location.table.toLowerCase();
  const each = Object.entries(workspace.settings.mappings).map(async ([name, settings]) => {
    try {
      const bound = await bind(workspace, name);
      const read = [bound.mapping.table, ...bound.mapping.relatedTables];
      const views = read.filter((other) => other.isView && !isSameTable(other, table));
      const isBehindView = (await Promise.all(views.map((view) => mayDrawOn(sql, view, table)))).includes(true);
      return {
        name,
        bound: read.some((other) => isSameTable(other, table)) ? bound : undefined,
        gap: isBehindView ? msg('tables.behindView', { name }) : undefined,
      };
    } catch (error) {
      if (hasCode(error, 'connection') || !(error instanceof KeyrowError)) throw error;
      const mayRead = settings.query !== undefined || [settings.table, ...relatedTableNames(settings)].some(isNamed);
      return { name, gap: mayRead ? msg('tables.notSearched', { name, reason: error.wording }) : undefined };
    }
  });
  const found = (await Promise.all(each)).filter(({ bound, gap }) => bound || gap);
  return {
    names: found.map(({ name }) => name),
    searchable: found.flatMap(({ bound }) => bound ?? []),
    gaps: found.flatMap(({ gap }) => gap ?? []),
  };
}
