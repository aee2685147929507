import { joinWords } from '../../../shared/console/words.ts';
import { isNamedLock } from '../../../shared/key-shape.ts';
import { type Access, overlap } from './access.ts';
import type { Sighting } from './sighting.ts';

const NUMBER = /^-?\d+(\.\d+)?$/;

export interface Write extends Access {
  /** Its place in the server's order. */
  order: number;
}

export interface Read extends Write {
  step: number;
  watched: boolean;
  /** The last write seen before it. */
  after: Write | undefined;
}

/** `between` holds the other clients' writes that made the read stale. */
type Verdict = Pick<Sighting, 'kind' | 'fix'> & { between: Write[] };

/** Whether `write` depends on `read`. `since` holds the writes to the key that came between the two. */
export const verdictOn = (read: Read, write: Access, since: Write[]): Verdict | undefined =>
  peekThenPop(read, write, since) ?? checkThenSet(read, write, since) ?? lostUpdate(read, write, since);

const target = ({ key, part }: Access): string => joinWords(part === undefined ? [key] : [key, part]);

const overwrites = (since: Write[], write: Access): Write[] =>
  since.filter((other) => other.effect !== 'delete' && overlap(other, write));

function peekThenPop(read: Read, write: Access, since: Write[]): Verdict | undefined {
  if (read.effect !== 'peek' || write.effect !== 'take' || write.line.name === 'ZREMRANGEBYSCORE') return undefined;
  const { name, words } = read.line;
  const reversed = name.startsWith('ZREV') || words.slice(4).some((word) => /^rev$/i.test(word));
  const pop = reversed === (words[2] === '-1') ? 'ZPOPMIN' : 'ZPOPMAX';
  const between = since.filter((other) => other.effect === 'take' && overlap(other, write));
  return { kind: 'peekThenPop', fix: `${pop} ${joinWords([write.key])}`, between };
}

function checkThenSet(read: Read, write: Access, since: Write[]): Verdict | undefined {
  const checks = read.effect === 'check' || (read.effect === 'read' && isNamedLock(read.key));
  if (!checks || write.effect !== 'set' || read.part !== write.part) return undefined;
  const fix = write.part === undefined ? `SET ${target(write)} <value> NX` : `HSETNX ${target(write)} <value>`;
  return { kind: 'checkThenSet', fix: write.lifetimeMs ? `${fix} PX <ms>` : fix, between: overwrites(since, write) };
}

function lostUpdate(read: Read, write: Access, since: Write[]): Verdict | undefined {
  if (read.effect !== 'read' || write.effect !== 'set' || !NUMBER.test(write.value ?? '')) return undefined;
  // A record written whole is a cache fill or a save, though some of its fields are numbers.
  if (read.part !== write.part && write.line.words.length > 4) return undefined;
  const between = overwrites(since, write);
  const { after } = read;
  // With no earlier write to go by, two clients that each set a TTL are taken to have missed the cache together.
  const counts = after ? movesOn(after, read, write) : between.length > 0 && !write.lifetimeMs;
  return counts ? { kind: 'lostUpdate', fix: incrementFor(write), between } : undefined;
}

/** Whether the read found a value, and the write is another one. A value that lapsed is refilled, not counted on. */
function movesOn(earlier: Write, read: Read, write: Access): boolean {
  const mayHaveLapsed = earlier.lifetimeMs !== undefined && read.line.at - earlier.line.at >= earlier.lifetimeMs;
  return earlier.effect !== 'delete' && !mayHaveLapsed && earlier.value !== write.value;
}

function incrementFor(write: Access): string {
  const { key, part, value, line } = write;
  if (line.name === 'ZADD' && part !== undefined) return `ZINCRBY ${joinWords([key])} <amount> ${joinWords([part])}`;
  return `${part === undefined ? '' : 'H'}INCRBY${value?.includes('.') ? 'FLOAT' : ''} ${target(write)} <amount>`;
}
