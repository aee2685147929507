import type { FindingFilter } from '../../../shared/api/compare.ts';
import { DRIFT_STATUSES, type Status } from '../../../shared/findings.ts';

export interface Filter {
  /** Without one, all drift. */
  status?: Status;
  column?: string;
  search: string;
}

export const NO_FILTER: Filter = { search: '' };

export const toFindingFilter = ({ status, column, search }: Filter): FindingFilter => ({
  statuses: status ? [status] : [...DRIFT_STATUSES],
  column,
  search: search || undefined,
});
