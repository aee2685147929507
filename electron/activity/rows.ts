import { KeyrowError } from '../../shared/errors.ts';
import type { RowChange } from '../../shared/row-change.ts';
import type { Gap } from '../sources/key-events.ts';
import type { Workspace } from '../workspace/workspace.ts';

export async function hearRows(
  _workspace: Workspace,
  _listener: { change(change: RowChange): void; gap(gap: Gap): void },
): Promise<{ close(): void }> {
  throw new KeyrowError('refused', 'The binary log is not followed.');
}
