import { type Bytes, showBytes } from '../../../../shared/bytes.ts';
import { showCommand } from '../../../../shared/console/secrets.ts';
import { shapeOf } from '../../../../shared/key-shape.ts';
import { RACE_KINDS, type Race } from '../../../../shared/profile.ts';
import type { OwnClients } from '../monitor.ts';
import { expiryOrder, type LacksTtl } from './expiry-order.ts';
import { longRuns } from './long-runs.ts';
import type { Detector, RaceOccurrence } from './occurrence.ts';
import { readThenWrite } from './read-then-write.ts';

const KEPT_PER_KIND = 50;
const SHOWN = 300;

/** Gathers occurrences by kind and key shape, so that a thousand lost updates on `stock:*` read as one bug. */
export class RaceFinder {
  readonly #byKind = new Map(RACE_KINDS.map((kind) => [kind, new Map<string, Race>()]));
  readonly #own: OwnClients;
  readonly #onChange: () => void;

  /** Keyrow's own clients are never blamed, though their writes can be what came in between. */
  constructor(own: OwnClients, onChange: () => void) {
    this.#own = own;
    this.#onChange = onChange;
  }

  /** Each server has an order of its own, and so a detector of its own. */
  detector(lacksTtl: LacksTtl): Detector {
    const report = (occurrence: RaceOccurrence) => this.#add(occurrence);
    const detectors = [readThenWrite(report), expiryOrder(report, lacksTtl), longRuns(report)];
    return (step) => {
      for (const detect of detectors) detect(step);
    };
  }

  /** Those that happened come first. */
  get races(): Race[] {
    const all = [...this.#byKind.values()].flatMap((races) => [...races.values()].map((race) => ({ ...race })));
    return all.sort((one, other) => Math.sign(other.happened) - Math.sign(one.happened));
  }

  #add({ kind, key, client, happened, evidence, fix }: RaceOccurrence): void {
    const races = this.#byKind.get(kind);
    if (!races || this.#own.has(client)) return;
    const shape = showBytes(shapeOf(key) as Bytes);
    const pattern = races.has(shape) || races.size < KEPT_PER_KIND ? shape : '*';
    const race = races.get(pattern) ?? { kind, pattern, happened: 0, couldHappen: 0, client, evidence: [], fix };
    races.set(pattern, race);
    if (race.evidence.length === 0 || (happened && race.happened === 0)) {
      race.client = client;
      race.fix = fix;
      race.evidence = evidence.map((line) => ({
        at: line.at,
        client: line.client,
        own: this.#own.has(line.client),
        text: showCommand(line.words, SHOWN),
      }));
    }
    race[happened ? 'happened' : 'couldHappen']++;
    this.#onChange();
  }
}
