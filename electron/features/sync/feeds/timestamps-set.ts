import { itemAt } from '../../../../shared/batches.ts';
import type { Bytes } from '../../../../shared/bytes.ts';
import { hasCode } from '../../../../shared/errors.ts';
import type { RedisStore } from '../../../stores/redis/store.ts';

export interface Entry {
  member: Bytes;
  score: number;
}

/** An epoch of up to 11 digits is seconds, up to 14 milliseconds, else microseconds. One set may mix them. */
const UNITS = [
  { from: Number.NEGATIVE_INFINITY, below: 1e11, perMs: 0.001 },
  { from: 1e11, below: 1e14, perMs: 1 },
  { from: 1e14, below: Number.POSITIVE_INFINITY, perMs: 1000 },
];

/** A score as epoch milliseconds. */
export const timeOf = (score: number): number => score / (UNITS.find(({ below }) => score < below)?.perMs ?? 1000);

const spell = (score: number) => String(score).replace('Infinity', 'inf') as Bytes;
const excluding = (score: number) => (Number.isFinite(score) ? (`(${spell(score)}` as Bytes) : spell(score));

function entriesOf(reply: Bytes[]): Entry[] {
  const entries: Entry[] = [];
  for (let at = 0; at < reply.length; at += 2) {
    entries.push({ member: itemAt(reply, at), score: Number(itemAt(reply, at + 1).replace('inf', 'Infinity')) });
  }
  return entries;
}

const isAfter = (a: Entry, b: Entry) => a.score > b.score || (a.score === b.score && a.member > b.member);

/** A sorted set whose scores are times. It is only ever read. */
export class StampSet {
  readonly #redis: RedisStore;
  readonly #key: Bytes;
  readonly #pageSize: number;

  constructor(redis: RedisStore, key: Bytes, pageSize = 1000) {
    this.#redis = redis;
    this.#key = key;
    this.#pageSize = pageSize;
  }

  /** Epoch milliseconds on the set's own server, or on this machine where `TIME` is forbidden. */
  async now(): Promise<number> {
    try {
      const [seconds, micros] = await (await this.#redis.masterOf(this.#key)).call<Bytes[]>('TIME');
      return Number(seconds) * 1000 + Number(micros) / 1000;
    } catch (error) {
      if (hasCode(error, 'denied')) return Date.now();
      throw error;
    }
  }

  /** The score of the latest entry that is not in the future. */
  async latest(now: number): Promise<number | undefined> {
    const tops = UNITS.map(async ({ from, perMs }) => {
      const range = [spell(now * perMs), spell(from)];
      return entriesOf(await this.#redis.call('ZREVRANGEBYSCORE', this.#key, ...range, 'WITHSCORES', 'LIMIT', 0, 1));
    });
    const scores = (await Promise.all(tops)).flat().map(({ score }) => score);
    return scores.sort((a, b) => timeOf(b) - timeOf(a))[0];
  }

  /** Those of `members` that have no entry. */
  async lacking(members: Bytes[]): Promise<Set<Bytes>> {
    const scores =
      members.length > 0 ? await this.#redis.batch(members.map((member) => ['ZSCORE', this.#key, member])) : [];
    return new Set(members.filter((_, at) => scores[at] === null));
  }

  /** How many entries are later than `score`, and the time of the earliest of them. */
  async after(score = Number.NEGATIVE_INFINITY): Promise<{ count: number; oldest: number }> {
    const parts = UNITS.map(async ({ from, below, perMs }) => {
      const start = score >= from && score < below ? score : timeOf(score) * perMs;
      const range = [start < from ? spell(from) : excluding(start), excluding(below)];
      const count = Number(await this.#redis.call('ZCOUNT', this.#key, ...range));
      const [first] = count > 0 ? await this.#page(range, 0, 1) : [];
      return { count, oldest: first ? timeOf(first.score) : Number.POSITIVE_INFINITY };
    });
    return (await Promise.all(parts)).reduce((a, b) => ({
      count: a.count + b.count,
      oldest: Math.min(a.oldest, b.oldest),
    }));
  }

  /**
   * Pages of the entries from a time on, each unit's in order. An entry that stays put during the walk is never missed,
   * even among more equal scores than a page holds: a page is accepted only if it starts at or before the last entry
   * seen, which `OFFSET` alone cannot promise while other entries move away.
   */
  async *since(time = Number.NEGATIVE_INFINITY): AsyncGenerator<Entry[]> {
    for (const { from, below, perMs } of UNITS) {
      let last: Entry | undefined;
      for (let offset = 0, slack = 8; ; ) {
        const start = last?.score ?? Math.max(from, Math.floor(time * perMs));
        const page = await this.#page([spell(start), excluding(below)], offset, this.#pageSize);
        const anchor = last;
        if (anchor && offset > 0 && (page.length === 0 || isAfter(itemAt(page, 0), anchor))) {
          offset = Math.max(0, offset - slack);
          slack *= 2;
          continue;
        }
        const unseen = anchor ? page.filter((entry) => isAfter(entry, anchor)) : page;
        if (unseen.length > 0) yield unseen;
        if (page.length < this.#pageSize) break;
        last = unseen.at(-1) ?? last;
        const tied = page.filter(({ score }) => score === last?.score).length;
        offset = (last?.score === start ? offset : 0) + tied - 1;
        slack = 8;
      }
    }
  }

  async #page(range: Bytes[], offset: number, count: number): Promise<Entry[]> {
    return entriesOf(
      await this.#redis.call('ZRANGEBYSCORE', this.#key, ...range, 'WITHSCORES', 'LIMIT', offset, count),
    );
  }
}
