import { KeyrowError } from '../../shared/errors.ts';
import { listenToRows, type RowListener } from '../sources/row-events.ts';
import { usableMappings } from '../workspace/mappings.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Follows the binary log for each mapped table, once however many mappings it has. */
export async function listenToMappedTables(workspace: Workspace, listener: RowListener): Promise<{ close(): void }> {
  const mappings = (await usableMappings(workspace)).map(({ mapping }) => mapping).filter(({ table }) => !table.isView);
  const byTable = new Map(mappings.map(({ name, table }) => [table.name, name]));
  if (byTable.size === 0)
    throw new KeyrowError('invalid', 'Keyrow follows the tables that have a mapping, and none has one.');
  return listenToRows(workspace, [...byTable.values()], listener);
}
