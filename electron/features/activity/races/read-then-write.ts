import QuickLRU from 'quick-lru';
import { joinWords } from '../../../../shared/console/words.ts';
import { isNamedCounter, isNamedLock } from '../../../../shared/key-shape.ts';
import type { Step } from '../steps.ts';
import { type Access, accessesOf, isRead, overlap } from './access.ts';
import { type Detector, KEPT_CLIENTS, KEPT_KEYS, type RaceOccurrence, RELATED_MS, type Report } from './occurrence.ts';

const NUMBER = /^-?\d+(\.\d+)?$/;
const ISO_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:/;
const DAY_MS = 86_400_000;

interface Write extends Access {
  /** Its place in the server's order. */
  order: number;
}

interface Read extends Write {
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
const verdictOn = (candidate: Candidate): RaceClass | undefined =>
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

/** A write is tied to a read only within this many steps of its client. */
const RELATED_STEPS = 8;
const LOCKED_STEPS = 32;
/** For each key. Every field that a command sets is one. */
const KEPT_WRITES = 64;

interface Client {
  steps: number;
  watching: boolean;
  lock?: { key: string; step: number };
  reads: Read[];
}

/**
 * Finds a write that depends on an earlier read with nothing to hold the two together. `MONITOR` shows no replies, so
 * the dependence is inferred, and narrowly: filling a cache after a miss, and saving text, are not reported.
 * A read under `WATCH` that is followed by a transaction is guarded, and so is a script, which can check for itself.
 * Under a lock, only an interleaving that was really seen is reported.
 */
export function readThenWrite(report: Report): Detector {
  const clients = new QuickLRU<string, Client>({ maxSize: KEPT_CLIENTS });
  const writes = new QuickLRU<string, Write[]>({ maxSize: KEPT_KEYS });
  let order = 0;

  function judge(client: Client, step: Step, write: Access, inStep: Access[]): RaceOccurrence | undefined {
    const read = client.reads.findLast((earlier) => earlier.key === write.key && overlap(earlier, write));
    if (!read || write.line.at - read.line.at > RELATED_MS) return undefined;
    if (step.kind === 'script' || (step.kind === 'transaction' && read.watched && client.watching)) return undefined;
    const later = (writes.get(write.key) ?? []).filter((other) => other.order > read.order);
    const own = later.filter(({ line }) => line.client === step.client);
    if (own.some((other) => overlap(other, write))) return undefined;
    const since = later.filter(({ line }) => line.client !== step.client);
    const saved = [...own, ...inStep].filter(({ key, effect }) => key === write.key && effect === 'set');
    const verdict = verdictOn({ read, write, since, saved });
    if (!verdict) return undefined;
    const { kind, fix, between, isDoubtful } = verdict;
    const happened = between.length > 0 && !isDoubtful;
    if (client.lock && !happened) return undefined;
    const evidence = [read.line, ...new Set(between.slice(0, 3).map(({ line }) => line)), write.line];
    return { kind, fix, key: write.key, client: step.client, happened, evidence };
  }

  function record(client: Client, write: Access): void {
    // After `HGETALL`, the write of one field leaves the read standing for the others.
    const isSpent = (read: Read) =>
      read.key === write.key &&
      overlap(read, write) &&
      (read.effect === 'peek' || write.part === undefined || read.part !== undefined);
    client.reads = client.reads.filter((read) => !isSpent(read));
    writes.set(write.key, [...(writes.get(write.key) ?? []).slice(1 - KEPT_WRITES), { ...write, order }]);
    if (write.effect === 'delete') {
      if (client.lock?.key === write.key) client.lock = undefined;
    } else if (write.effect === 'claim' || (write.line.client === 'lua' && isNamedLock(write.key))) {
      client.lock = { key: write.key, step: client.steps };
    }
  }

  return (step) => {
    const client = clients.get(step.client) ?? { steps: 0, watching: false, reads: [] };
    clients.set(step.client, client);
    client.steps++;
    client.reads = client.reads.filter((read) => client.steps - read.step <= RELATED_STEPS).slice(-64);
    if (client.lock && client.steps - client.lock.step > LOCKED_STEPS) client.lock = undefined;
    const accesses = step.commands.flatMap(accessesOf);
    // One for each key, however many of its fields the step writes.
    const occurrences = new Map<string, RaceOccurrence>();
    for (const access of accesses) {
      order++;
      if (access.effect === 'expire') {
        for (const write of writes.get(access.key) ?? []) {
          write.lifetimeMs = access.line.at - write.line.at + (access.lifetimeMs ?? 0);
        }
      } else if (!isRead(access)) {
        const occurrence = judge(client, step, access, accesses);
        const known = occurrences.get(access.key);
        if (occurrence && (!known || (occurrence.happened && !known.happened))) occurrences.set(access.key, occurrence);
        record(client, access);
      } else if (step.kind === 'command') {
        const earlier = writes.get(access.key) ?? [];
        client.reads.push({ ...access, order, step: client.steps, watched: client.watching, earlier });
      }
    }
    for (const occurrence of occurrences.values()) report(occurrence);
    if (step.kind === 'transaction') client.reads = [];
    if (step.head.name === 'WATCH') client.watching = true;
    else if (step.head.name === 'UNWATCH' || step.kind === 'transaction') client.watching = false;
    else if (/^FLUSH(DB|ALL)$/.test(step.head.name)) writes.clear();
  };
}
