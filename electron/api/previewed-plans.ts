import { randomUUID } from 'node:crypto';
import type { PlanningEvent } from '../../shared/api/plans.ts';
import { KeyrowError } from '../../shared/errors.ts';
import { msg } from '../../shared/messages/message.ts';
import type { Plan, Planning } from '../pipeline/repair/plan.ts';
import { withProgress } from './progress.ts';

/** A page that is reloaded never discards its plan, so only the latest few are kept. */
const KEPT_PLANS = 8;

/** The plans that the window has previewed, and may yet apply. */
export class PreviewedPlans {
  /** `ended` is there once the plan has been started, and never rejects. */
  readonly #plans = new Map<string, { plan: Plan; ended?: Promise<void> }>();

  get(id: string) {
    const held = this.#plans.get(id);
    if (!held) throw new KeyrowError('invalid', msg('common.previewExpired'));
    return held;
  }

  discard(id: string): void {
    this.#plans.delete(id);
  }

  /** The body of any handler that makes a plan: streams its progress, then holds it for `plans.apply`. */
  async *preview(planning: Planning): AsyncGenerator<PlanningEvent> {
    const plan = yield* withProgress(planning);
    const id = randomUUID();
    this.#plans.set(id, { plan });
    for (const old of [...this.#plans.keys()].slice(0, -KEPT_PLANS)) this.discard(old);
    yield { type: 'plan', id, summary: plan.summary };
  }
}
