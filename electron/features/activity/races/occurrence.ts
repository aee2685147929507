import type { Bytes } from '../../../../shared/bytes.ts';
import type { RaceKind } from '../../../../shared/profile.ts';
import type { Monitored } from '../monitor.ts';
import type { Step } from '../steps.ts';

/** One case of a race. */
export interface RaceOccurrence {
  kind: RaceKind;
  key: Bytes;
  client: string;
  happened: boolean;
  evidence: Monitored[];
  fix: string;
}

/** Is given every step of one server, in the order that they ran. */
export type Detector = (step: Step) => void;
export type Report = (occurrence: RaceOccurrence) => void;

export const KEPT_CLIENTS = 2000;
export const KEPT_KEYS = 5000;

/** Two commands further apart than this are not taken for one piece of work. */
export const RELATED_MS = 2000;
