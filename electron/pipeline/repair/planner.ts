import { msg } from '../../../shared/messages/message.ts';
import { attempt } from '../../model/codecs/codec.ts';
import type { Opened } from '../../model/mapping/shapes/shape.ts';
import { Style } from '../../model/mapping/style.ts';
import { WrongType } from '../../stores/redis/layouts/layout.ts';
import { listRecords } from '../../stores/redis/layouts/list-records.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { Comparison } from '../compare/comparison.ts';
import { problemWith } from './naming.ts';
import type { Planned, Policy } from './policy.ts';
import { keepingSpringIndexes } from './spring-indexes.ts';
import { needsStyle, planToRedis } from './to-redis.ts';
import { planToSql } from './to-sql.ts';

const NO_STYLE = new Style([]);
const SAMPLES = 100;
/** Samples stay in memory, so of very large records only this many are taken. */
const FEWEST_SAMPLES = 8;

/**
 * Learns the application's names and spellings from some of a mapping's records. It looks through every key before it
 * concludes that there are none, since a record in the wrong spelling could break the application.
 */
async function learnStyle({ mapping, layout, redis, batchSize }: BoundMapping, signal?: AbortSignal): Promise<Style> {
  const wanted = Math.min(SAMPLES, Math.max(FEWEST_SAMPLES, batchSize.fitting));
  const samples: Opened[] = [];
  let batchesSinceFirst = 0;
  for await (const { refs } of listRecords(redis, layout, mapping.identity, signal)) {
    const records = refs.filter((ref) => mapping.identity.idsOf(ref).length > 0).slice(0, wanted);
    for (const found of records.length > 0 ? await layout.read(redis, records) : []) {
      const opened =
        found === null || found instanceof WrongType ? undefined : attempt(() => mapping.shape.open(found));
      if (opened && opened.slots.size > 0 && !opened.isNull) samples.push(opened);
    }
    if (samples.length >= wanted || (samples.length > 0 && ++batchesSinceFirst > SAMPLES)) break;
  }
  // The fullest record is the best model for a new one.
  return new Style(samples.sort((a, b) => b.slots.size - a.slots.size));
}

/** Turns comparisons into guarded changes. Manual repairs and engines share it. It writes nothing. */
export class Planner {
  readonly #bound: BoundMapping;
  /** Learned when first needed. */
  #style: Promise<Style> | undefined;

  constructor(bound: BoundMapping) {
    this.#bound = bound;
  }

  /** One result for each comparison, in order; an empty one where there is nothing to do. */
  async plan(
    comparisons: Comparison[],
    policyOf: (comparison: Comparison) => Policy,
    signal?: AbortSignal,
  ): Promise<Planned[]> {
    const bound = this.#bound;
    if (!this.#style && comparisons.some((comparison) => needsStyle(bound, comparison, policyOf(comparison)))) {
      this.#style = learnStyle(bound, signal);
      this.#style.catch(() => {
        this.#style = undefined;
      });
    }
    const style = (await this.#style) ?? NO_STYLE;
    const planned = comparisons.map((comparison) => {
      if (comparison.status === 'unreadable') {
        return problemWith(bound, comparison.ref, 'skipped', msg('sync.unreadableLeft', { reason: comparison.reason }));
      }
      const policy = policyOf(comparison);
      if (policy.to === 'sql') return planToSql(bound, comparison, policy);
      return planToRedis(bound, comparison, policy, style);
    });
    return keepingSpringIndexes(bound, planned);
  }
}
