import { effectOf, isWrite } from '../key-effects.ts';
import type { KeyStep, RowStep } from '../recent-events.ts';
import { clearlyBefore, type Evidence, fillOf } from './evidence.ts';

/** An eviction further than this from a commit is not taken to be part of the same piece of work. */
const SAME_WORK_MS = 10_000;
/** An application that evicts after its commit does so within this. */
const PROMPT_MS = 1000;

const MEMBER_REMOVALS = ['hdel', 'zrem', 'del'];

/** Whether `del` was the eviction for an earlier change, rather than for the one to come. */
function answersEarlierChange(del: KeyStep, commit: RowStep, { keys, rows }: Evidence): 'yes' | 'no' | 'maybe' {
  const earlier = rows.findLast((row) => row !== commit && !clearlyBefore(del, row));
  if (!earlier || del.at - earlier.at > SAME_WORK_MS) return 'no';
  const before = keys.slice(0, keys.indexOf(del));
  const since = before.filter((step) => clearlyBefore(earlier, step));
  if (since.some(({ event }) => event === 'del')) return 'no';
  // A change whose key was absent leaves no trace of its eviction, only the refill that follows.
  if (since.some(isWrite)) return del.at - earlier.at > PROMPT_MS ? 'no' : 'maybe';
  const hadItsOwn = before.some(({ event, at }) => event === 'del' && Math.abs(earlier.at - at) <= SAME_WORK_MS);
  if (del.at - earlier.at > PROMPT_MS) return hadItsOwn ? 'no' : 'maybe';
  return hadItsOwn ? 'maybe' : 'yes';
}

/** Whether the key was evicted for `commit` ahead of it, and so refilled by `write` with what was about to change. */
export function evictedEarly(write: KeyStep | undefined, commit: RowStep, known: Evidence): 'yes' | 'no' | 'maybe' {
  const recent = known.keys.filter(({ at }) => commit.at - at <= SAME_WORK_MS);
  const mayHaveMissed = known.unheard.redis > commit.at - SAME_WORK_MS;
  if (known.sharedKey)
    return mayHaveMissed || recent.some(({ event }) => MEMBER_REMOVALS.includes(event)) ? 'maybe' : 'no';
  const removal = recent.findLast(({ event }) => effectOf(event) === 'removal');
  if (!write || !removal) return mayHaveMissed ? 'maybe' : 'no';
  if (removal.event !== 'del') return 'no';
  const answers = answersEarlierChange(removal, commit, known);
  if (answers === 'yes') return 'no';
  // A `del` and a write in one breath are as likely to be one client replacing the key.
  const refill = recent.slice(recent.indexOf(removal)).find(isWrite) ?? write;
  return answers === 'no' && clearlyBefore(removal, refill) ? 'yes' : 'maybe';
}

/** Evicting what is absent raises no event, so any fill shortly before `commit` may have followed an unheard eviction. */
export function mayHideEviction(commit: RowStep, known: Evidence): boolean {
  const fill = known.sharedKey ? known.keys.findLast(isWrite) : fillOf(known);
  return fill !== undefined && commit.at - fill.at <= SAME_WORK_MS;
}
