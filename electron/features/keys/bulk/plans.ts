import { DateTime } from 'luxon';
import { wordingOf } from '../../../../shared/errors.ts';
import type { Expiry } from '../../../../shared/keys/edits.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import { Plan, type Planning } from '../../../pipeline/repair/plan.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { labelOf } from '../cells.ts';
import { type KeyTitle, momentOf } from '../editing/editor.ts';
import { expiryChanges } from '../editing/expiry.ts';
import type { Image } from '../images/contents.ts';
import { readImages } from '../images/read.ts';
import { replaceForGood, replaceKey, undoLimits } from '../images/replace.ts';
import type { KeyState } from '../key-state.ts';
import type { Selected } from './selected.ts';

const OWN_STATE = msg('keys.keysUnder');

export function warnOfOwnKeys({ warnings }: Plan, states: KeyState[]): void {
  if (!warnings.includes(OWN_STATE) && states.some(({ key }) => key.startsWith('keyrow:'))) warnings.push(OWN_STATE);
}

const NAMED_LIMITS = 3;

export function leaveKey(plan: Plan, { key }: Pick<KeyState, 'key'>, reason: Message | Error): void {
  const failed = reason instanceof Error;
  plan.leave({
    key: labelOf(key),
    outcome: failed ? 'failed' : 'skipped',
    reason: failed ? wordingOf(reason) : reason,
  });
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
      needsForce[NAMED_LIMITS] = msg('keys.likewiseOthers', { keys: msg('common.keys', { count: others }) });
    else needsForce.push(msg('keys.undoCannotBringBack', { limit }));
  }
}

function planFor(workspace: Workspace, title: KeyTitle, keys: Selected): Plan {
  const plan = new Plan(workspace, msg(title, { key: keys.description }));
  if (keys.partial) plan.warnings.push(msg('keys.scanIncomplete'));
  return plan;
}

export async function* planDelete(workspace: Workspace, keys: Selected): Planning {
  const plan = planFor(workspace, 'keys.delete', keys);
  const replacements = new Replacements(plan);
  for await (const { states, progress } of keys.batches()) {
    warnOfOwnKeys(plan, states);
    await replacements.add(states);
    yield progress;
  }
  return plan;
}

export async function* planExpiry(workspace: Workspace, keys: Selected, expiry: Expiry): Planning {
  const expiresAt = momentOf(expiry);
  const plan = planFor(workspace, expiry ? 'keys.setExpiry' : 'keys.removeExpiry', keys);
  if (expiresAt !== undefined) {
    // Digits alone read the same in every language.
    const moment = DateTime.fromMillis(expiresAt).toFormat('yyyy-MM-dd HH:mm:ss ZZ', { locale: 'en' });
    plan.warnings.push(msg('keys.keysExpire', { moment }));
  }
  const changeOf = await expiryChanges(workspace.redis);
  for await (const { states, progress } of keys.batches()) {
    warnOfOwnKeys(plan, states);
    for (const state of states) {
      if (state.failure || state.type === 'none') leaveKey(plan, state, state.failure ?? msg('keys.itNoLongerExists'));
      else if (!expiry && state.expiresAt === undefined) leaveKey(plan, state, msg('keys.itHasNoExpiry'));
      else plan.add(changeOf(state, expiresAt));
    }
    yield progress;
  }
  return plan;
}
