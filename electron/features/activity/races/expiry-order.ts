import QuickLRU from 'quick-lru';
import type { Bytes } from '../../../../shared/bytes.ts';
import { showCommand } from '../../../../shared/console/secrets.ts';
import { joinWords } from '../../../../shared/console/words.ts';
import type { Step } from '../steps.ts';
import { type Access, accessesOf } from './access.ts';
import { type Detector, KEPT_CLIENTS, KEPT_KEYS, type RaceOccurrence, RELATED_MS, type Report } from './occurrence.ts';

/** Asks the server whether a key exists without a TTL. False where it cannot say. */
export type LacksTtl = (key: Bytes) => Promise<boolean>;

interface Previous extends Access {
  step: Step;
  /** Its client had just used the key, or it had been written and given a TTL that has not run out. */
  keyLikelyExisted: boolean;
}

const creates = ({ effect, part }: Access): boolean => effect === 'change' || (effect === 'set' && part !== undefined);

/**
 * Finds a TTL that comes apart from its write. After `SETNX`, a crash in between leaves the key for ever, which the
 * stream cannot show. Before the write, `EXPIRE` does nothing if the key is absent, which the key's TTL then proves.
 */
export function expiryOrder(report: Report, lacksTtl: LacksTtl): Detector {
  const previousOf = new QuickLRU<string, Previous>({ maxSize: KEPT_CLIENTS });
  const livesUntil = new QuickLRU<string, number>({ maxSize: KEPT_KEYS });

  function judge(previous: Previous, access: Access, step: Step): void {
    const key = joinWords([access.key]);
    const found = { key: access.key, client: step.client, happened: false, evidence: [previous.line, access.line] };
    if (previous.effect === 'claim' && !previous.lifetimeMs && access.effect === 'expire' && previous.step !== step) {
      report({
        ...found,
        kind: 'setThenExpire',
        fix: `SET ${key} <value> NX PX ${Math.round(access.lifetimeMs ?? 0)}`,
      });
    } else if (previous.effect === 'expire' && creates(access) && !previous.keyLikelyExisted) {
      const lines = ['MULTI', showCommand(access.line.words), showCommand(previous.line.words), 'EXEC'];
      const occurrence: RaceOccurrence = { ...found, kind: 'earlyExpire', fix: lines.join('\n') };
      void lacksTtl(access.key).then((happened) => report({ ...occurrence, happened }));
    }
  }

  return (step) => {
    for (const access of step.commands.flatMap(accessesOf)) {
      const { key, effect, line, lifetimeMs } = access;
      const last = previousOf.get(step.client);
      const previous = last?.key === key && line.at - last.line.at <= RELATED_MS ? last : undefined;
      if (previous) judge(previous, access, step);
      const alive = (livesUntil.get(key) ?? 0) > line.at;
      const justUsed = previous !== undefined && previous.effect !== 'delete' && previous.effect !== 'expire';
      previousOf.set(step.client, { ...access, step, keyLikelyExisted: alive || justUsed });
      if (effect === 'delete' && access.part === undefined) livesUntil.set(key, 0);
      else if (lifetimeMs && (effect !== 'expire' || alive || justUsed)) livesUntil.set(key, line.at + lifetimeMs);
      else if (!alive && (creates(access) || effect === 'set')) livesUntil.set(key, Number.POSITIVE_INFINITY);
    }
  };
}
