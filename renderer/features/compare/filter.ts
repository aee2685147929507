import type { FindingFilter } from '../../../shared/api/compare.ts';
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
