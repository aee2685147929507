import type { CompareState, FindingFilter } from '../../../shared/api/compare.ts';
import { type Cause, DRIFT_STATUSES, type Status } from '../../../shared/findings.ts';

export interface Filter {
  /** Without one, all drift. */
  status?: Status;
  column?: string;
  cause?: Cause;
  search: string;
}

export const NO_FILTER: Filter = { search: '' };

export const toFindingFilter = ({ status, column, cause, search }: Filter): FindingFilter => ({
  statuses: status ? [status] : [...DRIFT_STATUSES],
  column,
  cause,
  search: search || undefined,
});

/** The filter without a field or cause that no finding has any more, since its chip is gone and could not switch it off. */
export function withoutVanished(filter: Filter, state: CompareState | undefined): Filter {
  if (!state || state.phase === 'running') return filter;
  const column = state.patterns.byColumn.find((each) => each.column === filter.column)?.column;
  const cause = state.patterns.byCause.find((each) => each.cause === filter.cause)?.cause;
  return column === filter.column && cause === filter.cause ? filter : { ...filter, column, cause };
}
