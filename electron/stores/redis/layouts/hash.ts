import { inBatches, itemAt } from '../../../../shared/batches.ts';
import { type Bytes, utf8 } from '../../../../shared/bytes.ts';
import { firstItems, secondItems } from '../../../../shared/pairs.ts';
import { pairsOf } from '../../../model/mapping/shapes/hash.ts';
import { type GuardCheck, MAX_ARGUMENTS } from '../guarded-change.ts';
import type { Command } from '../store.ts';
import { type Layout, readEach } from './layout.ts';

const ZERO = utf8('0');

const inCommands = (words: Bytes[]): Bytes[][] =>
  words.length > 0 && words.length <= MAX_ARGUMENTS ? [words] : inBatches(words, MAX_ARGUMENTS);

const command = (name: Uppercase<string>, key: Bytes, words: Bytes[]) =>
  [name, key].concat(words) as unknown as Command;

/** The fields and values to set, and the fields to remove. */
function differences(before: Bytes[], after: Bytes[]): { set: Bytes[]; removed: Bytes[] } {
  if (before.length === 0) return { set: after, removed: before };
  const set: Bytes[] = [];
  let at = 0;
  // A rewrite keeps the order of the fields, so few need looking up.
  for (; at < after.length && before[at] === after[at]; at += 2) {
    if (before[at + 1] !== after[at + 1]) set.push(itemAt(after, at), itemAt(after, at + 1));
  }
  if (at === before.length) return { set: set.concat(after.slice(at)), removed: [] };
  const [old, wanted] = [pairsOf(before.slice(at)), pairsOf(after.slice(at))];
  for (const [field, value] of wanted) if (old.get(field) !== value) set.push(field, value);
  return { set, removed: [...old.keys()].filter((field) => !wanted.has(field)) };
}

export const hashLayout: Layout = {
  keyType: 'hash',

  read: (redis, refs) => readEach(redis, refs, ({ key }) => ['HGETALL', key]),

  checks({ key }, stored) {
    if (!Array.isArray(stored)) return [{ read: ['HLEN', key], reply: ZERO }];
    const checks: GuardCheck[] = [{ read: ['HLEN', key], reply: String(stored.length / 2) as Bytes }];
    for (const pairs of inCommands(stored)) {
      checks.push({ read: command('HMGET', key, firstItems(pairs)), reply: secondItems(pairs) });
    }
    return checks;
  },

  writes({ key }, before, after) {
    if (after === null) return [['DEL', key]];
    const { set, removed } = differences((before ?? []) as Bytes[], after as Bytes[]);
    // Setting comes first, so that the hash is never empty and never loses its expiry.
    const writes = inCommands(set).map((pairs) => command('HSET', key, pairs));
    for (const fields of inCommands(removed)) writes.push(command('HDEL', key, fields));
    return writes;
  },
};
