import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import { listenToRows, type RowListener } from '../../pipeline/changes/row-events.ts';
import type { Sources } from '../../pipeline/changes/sources.ts';
import { usableMappings } from '../../workspace/mappings.ts';

/** Follows the binary log for each mapped table, once however many mappings it has. */
export async function listenToMappedTables(sources: Sources, listener: RowListener): Promise<{ close(): void }> {
  const mappings = (await usableMappings(sources.workspace)).map(({ mapping }) => mapping);
  const byTable = new Map(
    mappings.flatMap(({ name, table, relatedTables }) =>
      [table, ...relatedTables].flatMap((each) => (table.isView || each.isView ? [] : [[each.name, name] as const])),
    ),
  );
  if (byTable.size === 0) throw new KeyrowError('invalid', msg('tools.followsTablesMapping'));
  return listenToRows(sources, [...new Set(byTable.values())], {
    change: (change) => byTable.get(change.table.name) === change.mapping && listener.change(change),
    // Every row is listed, whether or not its records can be named.
    gap: (gap) => gap.areRowsHeard || listener.gap(gap),
  });
}
