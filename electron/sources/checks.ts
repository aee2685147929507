import type { Check } from '../../shared/engines.ts';
import type { Mapping } from '../mapping/mapping.ts';
import { HiddenParent } from '../sql/cascade-parents.ts';
import type { SqlStore } from '../sql/store.ts';
import { FollowedTable } from './followed-table.ts';

export const requirement = (
  title: string,
  met: boolean,
  otherwise: 'warning' | 'failed',
  finding: Pick<Check, 'title' | 'detail' | 'fix'>,
): Check => (met ? { title, status: 'passed' } : { status: otherwise, ...finding });

/** Nothing, unless a foreign key changes the mapped table behind the log's back. */
export async function checkCascades(sql: SqlStore, mapping: Mapping, advice = ''): Promise<Check[]> {
  try {
    const { parents } = await FollowedTable.open(sql, mapping);
    if (parents.length === 0) return [];
    const names = new Intl.ListFormat('en', { type: 'disjunction' }).format(parents.map(({ table }) => table));
    const detail = `The log names no rows for a cascade, so one from ${names} costs a full pass. ${advice}`.trim();
    return [{ title: 'A foreign key cascades into this table', status: 'warning', detail }];
  } catch (error) {
    if (!(error instanceof HiddenParent)) throw error;
    return [{ title: 'A parent table cannot be read', status: 'failed', detail: error.message, fix: error.fix }];
  }
}
