import { joinWords } from '../../../../shared/console/words.ts';
import { isNamedCounter, isNamedLock } from '../../../../shared/key-shape.ts';
import { type Access, overlap } from './access.ts';
import type { RaceOccurrence } from './occurrence.ts';

const NUMBER = /^-?\d+(\.\d+)?$/;
const ISO_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:/;
const DAY_MS = 86_400_000;

export interface Write extends Access {
  /** Its place in the server's order. */
  order: number;
}

export interface Read extends Write {
  step: number;
  watched: boolean;
  /** The latest writes to its key that were seen before it, oldest first. */
  earlier: readonly Write[];
}

/** One client's read and its later write of the same thing, which may depend on the read. */
interface Candidate {
  read: Read;
  write: Access;
  /** Other clients' writes to the key that came between the two. */
  since: Write[];
  /** All that the client has set in the key since the read, and sets in this step. `write` is among them. */
  saved: Access[];
}

interface RaceClass extends Pick<RaceOccurrence, 'kind' | 'fix'> {
  /** The other clients' writes that made the read stale. */
  between: Write[];
  /** Harmless work looks the same, so it does not count as having happened. */
  isDoubtful?: boolean;
}

/** What goes wrong if the write depends on the read. Undefined where nothing says that it does. */
export const verdictOn = (candidate: Candidate): RaceClass | undefined =>
  peekThenPop(candidate) ?? checkThenSet(candidate) ?? lostUpdate(candidate);

const targetOf = ({ key, part }: Access): string => joinWords(part === undefined ? [key] : [key, part]);

const overwrites = ({ since, write }: Candidate): Write[] =>
  since.filter((other) => other.effect !== 'delete' && overlap(other, write));

function peekThenPop({ read, write, since }: Candidate): RaceClass | undefined {
  if (read.effect !== 'peek' || write.effect !== 'take' || write.line.name === 'ZREMRANGEBYSCORE') return undefined;
  const { name, words } = read.line;
  const reversed = name.startsWith('ZREV') || words.slice(4).some((word) => /^rev$/i.test(word));
  const pop = reversed === (words[2] === '-1') ? 'ZPOPMIN' : 'ZPOPMAX';
  const between = since.filter((other) => other.effect === 'take' && overlap(other, write));
  return { kind: 'peekThenPop', fix: `${pop} ${joinWords([write.key])}`, between };
}

function checkThenSet(candidate: Candidate): RaceClass | undefined {
  const { read, write } = candidate;
  const checks = read.effect === 'check' || (read.effect === 'read' && isNamedLock(read.key));
  if (!checks || write.effect !== 'set' || read.part !== write.part) return undefined;
  const fix = write.part === undefined ? `SET ${targetOf(write)} <value> NX` : `HSETNX ${targetOf(write)} <value>`;
  return { kind: 'checkThenSet', fix: write.lifetimeMs ? `${fix} PX <ms>` : fix, between: overwrites(candidate) };
}

/** A stamp such as `updatedAt`, in seconds, milliseconds or microseconds. It differs in every write, and counts nothing. */
const isTime = ({ value, line }: Access): boolean =>
  ISO_TIME.test(value ?? '') || [1000, 1, 0.001].some((unitMs) => Math.abs(Number(value) * unitMs - line.at) < DAY_MS);

const isAmount = (write: Access): boolean => NUMBER.test(write.value ?? '') && !isTime(write);

/**
 * A number that is read and then overwritten. Filling a cache after a miss takes the same commands, and `MONITOR` does not
 * show whether the read found anything, so each case below needs a sign that it is no fill.
 */
function lostUpdate(candidate: Candidate): RaceClass | undefined {
  const { read, write, saved } = candidate;
  if (read.effect !== 'read' || write.effect !== 'set' || !isAmount(write)) return undefined;
  const between = overwrites(candidate);
  const verdict: RaceClass = { kind: 'lostUpdate', fix: incrementFor(write), between };
  // Nobody increments a cached copy.
  if (between.some(({ effect }) => effect === 'change')) return verdict;

  const differs = (other: Access | undefined) => other?.effect === 'set' && other.value !== write.value;
  const earlier = read.earlier.findLast(({ part }) => part === undefined || part === write.part);
  if (earlier && !wasGone(earlier, read)) {
    return earlier.value !== write.value || between.some(differs) ? verdict : undefined;
  }
  if (between.length === 0) return undefined;

  // Clients that miss together write the same thing, and as a rule it is a record or has a TTL.
  const isRecord = saved.length > 1;
  if (!earlier && (differs(between[0]) || !(isRecord || write.lifetimeMs))) return verdict;
  // So do clients that count from the same number. Only the name, or a record of numbers alone, then tells them apart.
  const looksCounted = isRecord
    ? saved.every((field) => isAmount(field) || isTime(field))
    : isNamedCounter(`${write.key} ${write.part ?? ''}`);
  return looksCounted ? { ...verdict, isDoubtful: true } : undefined;
}

/** Whether what `earlier` left was deleted, or may have expired, by the time of the read. */
const wasGone = ({ effect, lifetimeMs = Number.POSITIVE_INFINITY, line }: Access, read: Access): boolean =>
  effect === 'delete' || read.line.at - line.at >= lifetimeMs;

function incrementFor(write: Access): string {
  const { key, part, value, line } = write;
  if (line.name === 'ZADD' && part !== undefined) return `ZINCRBY ${joinWords([key])} <amount> ${joinWords([part])}`;
  return `${part === undefined ? '' : 'H'}INCRBY${value?.includes('.') ? 'FLOAT' : ''} ${targetOf(write)} <amount>`;
}
