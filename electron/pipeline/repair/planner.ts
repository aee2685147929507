import { Style } from '../../model/mapping/style.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import type { Comparison } from '../compare/comparison.ts';
import { learnStyle } from '../compare/learn-style.ts';
import { problemWith } from './naming.ts';
import type { Planned, Policy } from './policy.ts';
import { keepingSpringIndexes } from './spring-indexes.ts';
import { needsStyle, planToRedis } from './to-redis.ts';
import { planToSql } from './to-sql.ts';

const NO_STYLE = new Style([]);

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
        return problemWith(
          bound,
          comparison.ref,
          'skipped',
          `Unreadable, so it is left as it is. ${comparison.reason}.`,
        );
      }
      const policy = policyOf(comparison);
      if (policy.to === 'sql') return planToSql(bound, comparison, policy);
      return planToRedis(bound, comparison, policy, style);
    });
    return keepingSpringIndexes(bound, planned);
  }
}
