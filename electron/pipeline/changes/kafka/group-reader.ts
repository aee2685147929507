import { setTimeout as sleep } from 'node:timers/promises';
import type { Consumer } from '@platformatic/kafka';
import { WordedError } from '../../../../shared/errors.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { KafkaClients } from './clients.ts';

type FetchResponsePartition = Awaited<ReturnType<Consumer['fetch']>>['responses'][number]['partitions'][number];

const IDLE_MS = 250;
const CONTROL_BATCH = 0x20;
const LATEST = -1n;
const EARLIEST = -2n;
/** Bounds both memory and the time that parsing one answer holds the thread. */
const FETCH_BYTES = 2 ** 20;
/** Duplicates and messages of aborted transactions only cause a needless re-read. */
const READ_UNCOMMITTED = 0;

export interface Fetched {
  partition: number;
  offset: bigint;
  value: Buffer | null | undefined;
  /** Epoch milliseconds, on the producer's clock. */
  sentAt: number;
}

export interface Round {
  messages: Fetched[];
  /** Set if a partition was taken up at its end: whatever came before is unknown. */
  gap?: 'new' | 'expired';
  /** Messages that still wait on this member's partitions. */
  lag: number;
  /** Whether everything that those partitions held when they were assigned has been read. */
  caughtUp: boolean;
  /** For each of them, the offset to commit once this round's changes are written. */
  offsets: Map<number, bigint>;
}

interface Cursor {
  next: bigint;
  end: bigint;
  endWhenAssigned: bigint;
}

/**
 * One member of a consumer group. It fetches only when asked and commits only when told, and it takes up a partition
 * at the group's committed offset, so whatever another member left unwritten is read again.
 */
export class GroupReader {
  readonly #member: Consumer;
  readonly #fetcher: Consumer;
  readonly #topic: string;
  readonly #cursors = new Map<number, Cursor>();
  #partitionCount = 0;
  #rebalanced = true;
  #failure: unknown;

  constructor({ member, fetcher }: KafkaClients, topic: string) {
    this.#member = member;
    this.#fetcher = fetcher;
    this.#topic = topic;
    member.on('consumer:group:join', () => {
      this.#rebalanced = true;
    });
    member.on('error', (error) => {
      this.#failure = error;
    });
    // The library would go on asking a coordinator that is gone.
    member.on('consumer:heartbeat:error', ({ error }) => {
      this.#failure = error;
    });
  }

  async join(): Promise<void> {
    const { topics } = await this.#member.metadata({ topics: [this.#topic] });
    this.#partitionCount = topics.get(this.#topic)?.partitionsCount ?? 0;
    this.#member.topics.track(this.#topic);
    await this.#member.joinGroup();
  }

  /** Waits a moment for messages if none are there. */
  async read(): Promise<Round> {
    if (this.#failure) throw this.#failure;
    const taking = this.#rebalanced;
    const gap = taking ? await this.#takeUp() : undefined;
    const messages = taking ? [] : await this.#fetch();
    const cursors = [...this.#cursors.values()];
    return {
      messages,
      gap,
      lag: cursors.reduce((sum, { next, end }) => sum + Math.max(0, Number(end - next)), 0),
      caughtUp: cursors.every(({ next, endWhenAssigned }) => next >= endWhenAssigned),
      offsets: new Map(Array.from(this.#cursors, ([partition, { next }]) => [partition, next])),
    };
  }

  /** Leaves out partitions that have gone to another member. */
  async commit(offsets: Map<number, bigint>): Promise<void> {
    const owned = this.#assigned().flatMap((partition) => {
      const offset = offsets.get(partition);
      return offset === undefined ? [] : [{ topic: this.#topic, partition, offset, leaderEpoch: -1 }];
    });
    if (owned.length > 0) await this.#member.commit({ offsets: owned });
  }

  #assigned(): number[] {
    return this.#member.assignments?.find(({ topic }) => topic === this.#topic)?.partitions ?? [];
  }

  async #takeUp(): Promise<Round['gap']> {
    this.#rebalanced = false;
    const [topic, assigned] = [this.#topic, this.#assigned()];
    const offsetsAt = async (timestamp: bigint) =>
      (await this.#fetcher.listOffsets({ topics: [topic], timestamp, isolationLevel: READ_UNCOMMITTED })).get(topic);
    for (const partition of this.#cursors.keys()) if (!assigned.includes(partition)) this.#cursors.delete(partition);
    const partitions = assigned.filter((partition) => !this.#cursors.has(partition));
    if (partitions.length === 0) return undefined;

    const committed = (await this.#member.listCommittedOffsets({ topics: [{ topic, partitions }] })).get(topic);
    const [starts, ends] = [await offsetsAt(EARLIEST), await offsetsAt(LATEST)];
    let gap: Round['gap'];
    for (const partition of partitions) {
      const [saved = -1n, start = 0n, end = 0n] = [committed, starts, ends].map((offsets) => offsets?.[partition]);
      const usable = saved >= start && saved <= end;
      if (!usable) gap = saved < 0n ? (gap ?? 'new') : 'expired';
      this.#cursors.set(partition, { next: usable ? saved : end, end, endWhenAssigned: end });
    }
    return gap;
  }

  async #fetch(): Promise<Fetched[]> {
    const topic = (await this.#fetcher.metadata({ topics: [this.#topic] })).topics.get(this.#topic);
    if (!topic) throw new WordedError(msg('changes.topicGone'));
    // The library does not rebalance when a topic grows, and nobody would read the new partitions.
    if (topic.partitionsCount > this.#partitionCount) throw new WordedError(msg('changes.topicGrew'));
    if (this.#cursors.size === 0) {
      await sleep(IDLE_MS);
      return [];
    }

    const leaderOf = (partition: number) => topic.partitions[partition]?.leader ?? -1;
    const leaders = new Set([...this.#cursors.keys()].map(leaderOf));
    // A round lasts as long as its idlest broker waits.
    const behind = [...this.#cursors.values()].some(({ next, end }) => next < end);
    const maxWaitTime = behind ? 0 : IDLE_MS / leaders.size;
    const answers = [...leaders].map((node) => {
      const partitions = [...this.#cursors]
        .filter(([partition]) => leaderOf(partition) === node)
        .map(([partition, { next }]) => ({
          partition,
          fetchOffset: next,
          partitionMaxBytes: Math.ceil(FETCH_BYTES / this.#cursors.size),
          currentLeaderEpoch: -1,
          lastFetchedEpoch: -1,
        }));
      const topics = [{ topicId: topic.id, partitions }];
      return this.#fetcher.fetch({
        node,
        topics,
        maxWaitTime: Math.ceil(maxWaitTime),
        maxBytes: FETCH_BYTES,
        isolationLevel: READ_UNCOMMITTED,
      });
    });
    const responses = (await Promise.all(answers)).flatMap(({ responses }) => responses);
    return responses.flatMap(({ partitions }) => partitions.flatMap((answer) => this.#advance(answer)));
  }

  #advance({ partitionIndex: partition, highWatermark, records = [] }: FetchResponsePartition): Fetched[] {
    const cursor = this.#cursors.get(partition);
    if (!cursor) return [];
    const messages: Fetched[] = [];
    for (const batch of records) {
      for (const { offsetDelta, timestampDelta, value } of batch.attributes & CONTROL_BATCH ? [] : batch.records) {
        const offset = batch.firstOffset + BigInt(offsetDelta);
        if (offset >= cursor.next)
          messages.push({ partition, offset, value, sentAt: Number(batch.firstTimestamp + timestampDelta) });
      }
      cursor.next = batch.firstOffset + BigInt(batch.lastOffsetDelta) + 1n;
    }
    cursor.end = highWatermark;
    // A broker sends a message above the size limit only for the first partition asked, so each gets its turn there.
    if (records.length > 0 && this.#cursors.delete(partition)) this.#cursors.set(partition, cursor);
    return messages;
  }
}
