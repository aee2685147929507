import type { Hold } from '../../../shared/engines.ts';
import { refId } from '../../../shared/findings.ts';
import type { BatchSize } from '../../workspace/batch-size.ts';
import type { Destination, DriftCandidate, Inspection, InspectOptions } from './destination.ts';
import { holdFor, mayHold, type PassContext, PassTotals, type Release, stakeOf } from './holds.ts';

/** A survey remembers this many records. If it finds more, the pass scans again as it writes. */
const MOST_REMEMBERED = 100_000;

type Work = Pick<DriftCandidate, 'ref' | 'causes'>;

export type PassStep =
  | { type: 'work'; work: Work[]; records: number; progress: number }
  /** Comes once, before any work. With a hold that is not released, go no further. */
  | { type: 'verdict'; hold?: Hold; isReleased: boolean };

export interface PassSource {
  destination: Destination;
  /** The removals that a feed would report if it started now, for a pass in doubt. */
  removals?(): AsyncIterable<Inspection>;
}

/** Everything that a pass looks at. */
export async function* inspectAll(source: PassSource, options: InspectOptions): AsyncGenerator<Inspection> {
  yield* source.destination.inspect(options);
  if (source.removals) yield* source.removals();
}

/**
 * A full pass, in steps of a few milliseconds. It only finds records; the runner reads each again as it writes, so a
 * pass can take turns with live changes and never writes what it saw earlier. Where a rule could hold the engine, it
 * surveys everything first.
 */
export async function* passSteps(
  source: PassSource,
  passContext: () => PassContext,
  release: Release | undefined,
  batchSize: BatchSize,
  signal: AbortSignal,
): AsyncGenerator<PassStep> {
  const surveys = mayHold(passContext());
  const surveyShare = surveys ? 0.3 : 0;
  const { settings } = passContext();
  const tally = new PassTotals();
  const wasShown = (suspect: DriftCandidate) => {
    const stake = release?.shown && stakeOf(suspect, settings);
    return stake === undefined || release?.shown?.has(stake);
  };
  let unshown = 0;
  let remembered: Map<string, Work> | undefined;

  if (surveys) {
    remembered = new Map();
    const forecasts = settings.truth === 'redis';
    for await (const inspection of inspectAll(source, { signal, forecasts })) {
      tally.add(inspection);
      unshown += inspection.suspects.filter((suspect) => !wasShown(suspect)).length;
      for (const { ref, causes } of inspection.suspects) remembered?.set(refId(ref), { ref, causes });
      if (remembered && remembered.size > MOST_REMEMBERED) remembered = undefined;
      yield { type: 'work', work: [], records: tally.records, progress: inspection.progress * surveyShare };
    }
  }
  const hold = holdFor(tally, passContext());
  const isAgreed = release?.cause === 'any' || release?.cause === hold?.cause;
  if (hold && isAgreed && unshown > 0) hold.unshown = unshown;
  yield { type: 'verdict', hold, isReleased: isAgreed && unshown === 0 };

  const overall = (progress: number) => surveyShare + progress * (1 - surveyShare);
  if (remembered) {
    let done = 0;
    for (const work of batchSize.split([...remembered.values()])) {
      yield { type: 'work', work, records: tally.records, progress: overall(done / remembered.size) };
      done += work.length;
    }
    return;
  }
  let seen = 0;
  for await (const { suspects, records, progress } of inspectAll(source, { signal, forecasts: false })) {
    seen += records;
    for (const work of suspects.length > 0 ? batchSize.split(suspects) : [[]]) {
      yield { type: 'work', work, records: Math.max(seen, tally.records), progress: overall(progress) };
    }
  }
}
