import { oc, type } from '@orpc/contract';
import type { Check } from '../engines.ts';

export interface CheckGroup {
  /** Absent for the connections. */
  mapping?: string;
  checks: Check[];
}

export const doctorContract = {
  /** The connections, then each mapping. No record and no setting is changed. */
  examine: oc.output(type<CheckGroup[]>()),
};
