import type { Cause } from '../../../../shared/findings.ts';
import { effectOf, isWrite } from '../key-effects.ts';
import type { KeyStep, RowStep } from '../recent-events.ts';
import { clearlyBefore, type Diagnosis, type Evidence, fillOf, unknown } from './evidence.ts';

/** Later than this after a commit, a write of the row's former value may as well be a new change back to it. */
const WRITE_BACK_MS = 60_000;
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
function evictedEarly(write: KeyStep | undefined, commit: RowStep, known: Evidence): 'yes' | 'no' | 'maybe' {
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
function mayHideEviction(commit: RowStep, known: Evidence): boolean {
  const fill = known.sharedKey ? known.keys.findLast(isWrite) : fillOf(known);
  return fill !== undefined && commit.at - fill.at <= SAME_WORK_MS;
}

const changesAnything = ({ event }: KeyStep) => effectOf(event) !== 'none';

/** The record was right at some time, and every row change since is known. */
const rowsAreKnown = ({ agreedAt, unheard }: Evidence) => agreedAt !== undefined && agreedAt >= unheard.sql;

/** What it is called when a row changes and its key is left alone. */
const neglectOf = ({ status }: Evidence): Cause => (status === 'onlyRedis' ? 'row-deleted' : 'never-invalidated');

function anyCause(doubt: 'keys' | 'rows' | 'earlier', known: Evidence): Diagnosis {
  const { status, value } = known;
  const early = status === 'different' && 'evicted-before-commit';
  return unknown(doubt, neglectOf(known), early, 'old-value-written-back', value !== 'old' && 'row-not-written');
}

/**
 * Redis was given a value that the row never had. A write that fills a cache, or that comes near a `commit`, is as likely
 * to be a copy of the row that went wrong.
 */
function withNewValue(write: KeyStep, known: Evidence, commit?: RowStep): Diagnosis {
  const { status, truth, lookAlike, sharedKey, matchedAt = -Infinity } = known;
  const isCopy = truth !== 'redis';
  const filled = isCopy && !sharedKey && (fillOf(known)?.at ?? -Infinity) > matchedAt;
  const nearCommit = isCopy && !!commit && Math.abs(write.at - commit.at) <= WRITE_BACK_MS;
  if (status === 'different' && (lookAlike || filled || nearCommit)) {
    return unknown('spelling', nearCommit && 'old-value-written-back', 'row-not-written');
  }
  return { cause: 'row-not-written', decisive: write };
}

function withoutRowChange(known: Evidence): Diagnosis {
  if (!rowsAreKnown(known)) return anyCause(known.agreedAt === undefined ? 'earlier' : 'rows', known);
  const write = known.keys.findLast(isWrite);
  if (write) return withNewValue(write, known);
  return known.unheard.redis > -Infinity ? anyCause('keys', known) : unknown('other');
}

/** Whether the key came into being after `commit`, so that all it holds was written since. */
function madeAfter(commit: RowStep, { keys, absentAtFirst, unheard }: Evidence): boolean {
  const removal = keys.findLastIndex(({ event }) => effectOf(event) === 'removal');
  if (removal === -1 && !(absentAtFirst && unheard.redis === -Infinity)) return false;
  if (removal !== -1 && (keys[removal]?.at ?? 0) < unheard.redis && unheard.redis > commit.earliest) return false;
  const first = keys.slice(removal + 1).find(isWrite);
  return first !== undefined && clearlyBefore(commit, first);
}

function writtenAfter(commit: RowStep, write: KeyStep, known: Evidence): Diagnosis {
  const { value, sharedKey, otherAim, matchedAt = -Infinity } = known;
  const neglect = neglectOf(known);
  if (value === 'new') return withNewValue(write, known, commit);
  if (value === 'unsure') return unknown('value', neglect, 'old-value-written-back', 'row-not-written');
  if (sharedKey) return unknown('member', neglect, 'old-value-written-back');
  // Once the key has caught up, it takes a write to differ again.
  if (matchedAt > commit.at || write.at - commit.at > WRITE_BACK_MS) {
    return unknown('value', matchedAt < commit.at && neglect, 'old-value-written-back', 'row-not-written');
  }
  if (effectOf(write.event) === 'fields' && !madeAfter(commit, known)) {
    if (known.unheard.redis > commit.earliest) return anyCause('keys', known);
    if (otherAim) return unknown('field', neglect, 'old-value-written-back');
  }
  return { cause: 'old-value-written-back', decisive: write };
}

/** Whether increments may have taken a field to the row's new value and back again. One alone cannot. */
function mayHaveCancelled(commit: RowStep, { keys, countable }: Evidence): boolean {
  const steps = keys.filter(({ event }) => effectOf(event) === 'step' && (countable || event !== 'hincrby'));
  return steps.length > 1 && steps.some(({ at }) => commit.at - at < WRITE_BACK_MS);
}

function afterRowChanges(commits: RowStep[], commit: RowStep, known: Evidence): Diagnosis {
  const { keys, value, sharedKey, status, matchedAt = -Infinity } = known;
  const neglect = neglectOf(known);
  const remade = keys.some((step) => effectOf(step.event) === 'removal' && !clearlyBefore(step, commit));
  // An increment that leaves a field at its old value was aimed at another field.
  const skipsSteps = value === 'old' && !remade && matchedAt < commit.at;
  const write = keys.findLast((step) => isWrite(step) && !(skipsSteps && effectOf(step.event) === 'step'));
  if (skipsSteps && status === 'different' && mayHaveCancelled(commit, known)) {
    return unknown(sharedKey ? 'member' : 'field', neglect, !!write && 'old-value-written-back', 'row-not-written');
  }
  // Where Redis comes first, a row change may be the late save of an earlier write, so its order says nothing.
  if (write && known.truth === 'redis' && status === 'different') {
    if (value === 'new') return withNewValue(write, known, commit);
    if (commit.at - write.at < WRITE_BACK_MS) return unknown('save', neglect, 'row-not-written');
  }
  if (write && clearlyBefore(commit, write)) return writtenAfter(commit, write, known);
  // A key that exists after its removal was written unheard.
  const lastEffect = effectOf(keys.findLast(changesAnything)?.event ?? '');
  if (known.unheard.redis > commit.earliest || lastEffect === 'removal') return anyCause('keys', known);

  const first = commits.find((row) => !write || !clearlyBefore(row, write)) ?? commit;
  const mayBeRefill = status === 'different' && value !== 'new';
  const early = mayBeRefill ? evictedEarly(write, first, known) : 'no';
  const hidden = mayBeRefill && mayHideEviction(first, known);
  const possibly = (early !== 'no' || hidden) && 'evicted-before-commit';
  if (write && !clearlyBefore(write, commit)) {
    const writtenBack = value !== 'new' && 'old-value-written-back';
    return unknown('close', neglect, possibly, writtenBack, value !== 'old' && 'row-not-written');
  }
  if (early === 'no' && hidden) return unknown('uncached', neglect, possibly);
  if (write && status === 'different' && value === 'new' && known.lookAlike) {
    return unknown('spelling', neglect, 'row-not-written');
  }
  if (early === 'no') return { cause: neglect, decisive: first };
  if (early === 'yes' && write && clearlyBefore(write, first))
    return { cause: 'evicted-before-commit', decisive: first };
  return unknown(sharedKey ? 'member' : 'eviction', neglect, possibly);
}

/** A key is missing, where every row should have one. */
function withoutKey(known: Evidence): Diagnosis {
  const [commit, last] = [known.rows.at(-1), known.keys.findLast(changesAnything)];
  if (known.unheard.redis > (commit?.earliest ?? known.agreedAt ?? -Infinity)) return unknown('keys');
  if (commit?.kind === 'insert' && (!last || clearlyBefore(last, commit))) {
    return { cause: 'never-invalidated', decisive: commit };
  }
  const removedLast = last?.event === 'del' && !known.sharedKey && (!commit || clearlyBefore(commit, last));
  if (removedLast && known.truth === 'redis' && rowsAreKnown(known))
    return { cause: 'row-not-written', decisive: last };
  return unknown('other');
}

/**
 * Names the cause of a record's drift by when Redis was last written against when the row last changed, and by the value
 * that it was left with. Wherever two causes fit what was heard, it names neither.
 */
export function judge(heard: Evidence): Diagnosis {
  const known = { ...heard, rows: heard.rows.filter(({ at }) => at > heard.unheard.sql) };
  const { status, rows, columns } = known;
  if (status === 'unreadable') return unknown('other');
  if (status === 'onlySql') return withoutKey(known);
  const mayBeRemade = known.absentAtFirst || known.keys.some(({ event }) => effectOf(event) === 'removal');
  if (known.incomplete && known.value !== 'old' && mayBeRemade && known.truth !== 'redis') return unknown('partial');
  const commits =
    status === 'onlyRedis'
      ? rows.filter(({ related }) => !related).slice(-1)
      : rows.filter(
          (row) =>
            known.causes?.includes(row) || (!row.related && row.changes.some(({ column }) => columns.includes(column))),
        );
  const commit = commits.at(-1);
  if (!commit) return withoutRowChange(known);
  if (status === 'different' || commit.kind === 'delete') return afterRowChanges(commits, commit, known);
  // The row is still there, so it has left the mapping's `where`, at a change that need not be the last.
  const untouched = !known.keys.some(changesAnything) && known.unheard.redis === -Infinity;
  return untouched ? { cause: 'never-invalidated', decisive: commit } : unknown('other');
}
