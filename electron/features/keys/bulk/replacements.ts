import { type Message, msg } from '../../../../shared/messages/message.ts';
import type { Plan } from '../../../pipeline/repair/plan.ts';
import { labelOf } from '../cells.ts';
import type { Image } from '../images/contents.ts';
import { readImages } from '../images/read.ts';
import { replaceForGood, replaceKey, undoLimits } from '../images/replace.ts';
import type { KeyState } from '../key-state.ts';

const NAMED_LIMITS = 3;

export function leaveKey(plan: Plan, { key }: Pick<KeyState, 'key'>, reason: Message | Error): void {
  const failed = reason instanceof Error;
  plan.leave({ key: labelOf(key), outcome: failed ? 'failed' : 'skipped', reason: failed ? reason.message : reason });
}

/** Adds whole-key changes to a plan, each with its before-image. A key that can have none makes the plan need force. */
export class Replacements {
  readonly #plan: Plan;
  readonly #limitOf: ReturnType<typeof undoLimits>;
  #lost = 0;

  constructor(plan: Plan) {
    this.#plan = plan;
    this.#limitOf = undoLimits(plan.workspace.redis);
  }

  /** Without `afterOf`, the keys are deleted. */
  async add(states: KeyState[], afterOf?: (state: KeyState) => Image | undefined): Promise<void> {
    const plan = this.#plan;
    const { redis } = plan.workspace;
    const kept: KeyState[] = [];
    for (const state of states) {
      const limit = await this.#limitOf(state);
      if (limit === undefined) kept.push(state);
      else this.#addForGood(state, limit, afterOf?.(state));
    }
    for await (const { state, image, failure } of readImages(redis, kept)) {
      const after = afterOf?.(state);
      if (failure || !(image || after)) leaveKey(plan, state, failure ?? msg('keys.itNoLongerExists'));
      else plan.add(replaceKey(redis, state.key, image, after));
    }
  }

  #addForGood(state: KeyState, limit: Message, after: Image | undefined): void {
    const { needsForce, workspace } = this.#plan;
    this.#plan.add(replaceForGood(workspace.redis, state, after));
    const others = ++this.#lost - NAMED_LIMITS;
    if (others > 0)
      needsForce[NAMED_LIMITS] = msg('keys.sameGoesAnother', { keys: msg('common.keys', { count: others }) });
    else needsForce.push(msg('keys.undoCannotBringBack', { limit }));
  }
}
