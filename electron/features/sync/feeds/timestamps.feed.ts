import { itemAt } from '../../../../shared/batches.ts';
import { utf8 } from '../../../../shared/bytes.ts';
import { durationMs } from '../../../../shared/duration.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { RecordRef } from '../../../../shared/findings.ts';
import { joined, type Message, msg } from '../../../../shared/messages/message.ts';
import { DEFAULT_FULL_PASS_EVERY, DEFAULT_OVERLAP, DEFAULT_POLL_EVERY } from '../../../../shared/settings/feed.ts';
import { preciseNow } from '../../../pipeline/changes/precise-now.ts';
import { scanRefs } from '../../../pipeline/compare/scan.ts';
import { massRemoval } from '../../../pipeline/repair/rules.ts';
import type { Feed, FeedChange, FeedContext, FeedRun } from '../feed.ts';
import { evictionRisk } from '../redis-mark.ts';
import { pause } from '../waiting.ts';
import { checkTimestamps, refOfMember } from './timestamps-checks.ts';
import { NO_DELETES, presenceOf } from './timestamps-removals.ts';
import { type Entry, StampSet, timeOf } from './timestamps-set.ts';
import { OverlapWindow } from './timestamps-window.ts';

export interface StampPosition {
  /** The latest score that was read and was not in the future. Absent while there has been none. */
  score?: number;
  /** When the last full pass started, in epoch milliseconds. */
  passedAt: number;
  /** A record was seen to have an expiry. It is kept because, once that record is gone, nothing else shows the danger. */
  expiry?: Message;
}

const setOf = ({ workspace, settings }: FeedContext<'timestamps'>) =>
  new StampSet(workspace.redis, utf8(settings.zset));

/** Members that name no record of this mapping are passed over: one set may serve several. */
const recordsOf = ({ bound }: FeedContext<'timestamps'>, page: Entry[]) =>
  page.flatMap((entry) => {
    const ref = refOfMember(bound, entry.member);
    return ref ? [{ entry, ref }] : [];
  });

const COARSEST_TICK_MS = 1000;

const timeOfCursor = ({ score = Number.NEGATIVE_INFINITY }: StampPosition) => timeOf(score);

const refusal = (cause: Message) => new KeyrowError('refused', joined([cause, NO_DELETES]));

class Poller {
  readonly #run: FeedRun<'timestamps', StampPosition>;
  readonly #set: StampSet;
  readonly #overlapMs: number;
  readonly #window: OverlapWindow;
  #position: StampPosition;
  /** The first pass has its own way with what the first poll finds gone. */
  #isCoveredByPass: boolean;
  /** When the cursor last moved, on the monotonic clock. */
  #movedAt = performance.now();
  /** A poll has read the overlap after the last late write was due, so only an entry past the cursor can be new. */
  #isSettled = false;

  constructor(run: FeedRun<'timestamps', StampPosition>, position: StampPosition) {
    this.#run = run;
    this.#set = setOf(run);
    this.#overlapMs = durationMs(run.settings.overlap ?? DEFAULT_OVERLAP);
    this.#window = new OverlapWindow(this.#overlapMs + COARSEST_TICK_MS, timeOfCursor(position));
    this.#isCoveredByPass = !run.checkpoint?.position;
    this.#position = position;
  }

  async poll(): Promise<void> {
    const { sink, signal, settings } = this.#run;
    let { score, passedAt } = this.#position;
    if (!this.#isSettled || (await this.#set.after(score)).count > 0) score = await this.#read();
    if (signal.aborted) return;

    if (Math.abs(Date.now() - passedAt) >= durationMs(settings.fullPassEvery ?? DEFAULT_FULL_PASS_EVERY)) {
      sink.missed(msg('sync.lookingForLateWrites'));
      passedAt = Date.now();
    }
    this.#position = { score, passedAt };
    sink.behind({});
    sink.reached(this.#position);
    sink.caughtUp();
  }

  /** Reports the entries from one overlap before the cursor, and resolves to the new cursor. */
  async #read(): Promise<number | undefined> {
    const { sink, signal } = this.#run;
    const startedAt = performance.now();
    const saved = timeOfCursor(this.#position);
    const now = await this.#set.now();
    const skewMs = preciseNow() - now;
    let latest = this.#position.score;

    for await (const page of this.#set.since(saved - this.#overlapMs)) {
      const times = page.map(({ score }) => timeOf(score));
      const firstNew = times.find((time) => time > saved) ?? now;
      sink.changed(
        await this.#changesIn(page, (time) => time > saved && time <= now),
        Math.min(now, firstNew) + skewMs,
      );
      const top = page.findLast((_, index) => itemAt(times, index) <= now)?.score;
      if (top !== undefined && (latest === undefined || timeOf(top) > timeOf(latest))) latest = top;
      if (top !== undefined) this.#window.forgetBefore(timeOf(top) - this.#overlapMs - COARSEST_TICK_MS);
      if (sink.full) {
        sink.behind({ count: (await this.#set.after(latest)).count });
        await sink.room();
      }
      if (signal.aborted) return latest;
    }
    await this.#reportVanished();
    if (latest !== this.#position.score) this.#movedAt = performance.now();
    this.#isSettled = startedAt - this.#movedAt > this.#overlapMs + COARSEST_TICK_MS && this.#window.isSettled;
    return latest;
  }

  async #changesIn(page: Entry[], isNew: (time: number) => boolean): Promise<FeedChange[]> {
    const { workspace, bound, settings, sink } = this.#run;
    const records = recordsOf(this.#run, page);
    if (!settings.deletes) {
      return records.map(({ entry, ref }) => ({ ref, cause: isNew(timeOf(entry.score)) ? 'stampedWrite' : 'written' }));
    }
    const refs = records.map(({ ref }) => ref);
    const { absent, expiry } = await presenceOf(workspace.redis, bound.mapping.settings.layout, refs);
    if (expiry) {
      sink.reached({ ...this.#position, expiry });
      await sink.written();
      throw refusal(expiry);
    }
    // Keyrow takes an entry out before it removes the record, which may both have happened since the page was read.
    const withdrawn = await this.#set.lacking(
      records.filter((_, index) => absent[index]).map(({ entry }) => entry.member),
    );
    const changes = records.flatMap(({ entry, ref }, index): FeedChange[] => {
      if (withdrawn.has(entry.member)) return [];
      const isAbsent = itemAt(absent, index);
      if (this.#window.see(entry, ref, isAbsent, Date.now())) return [{ ref, cause: 'stampedRemoval' }];
      return isAbsent ? [] : [{ ref }];
    });
    if (changes.some(({ cause }) => cause)) await this.#assertNoEviction();
    return changes;
  }

  async #reportVanished(): Promise<void> {
    const { sink, settings, bound } = this.#run;
    const { refs, outOf, accept } = this.#window.endPoll();
    let rows = 0;
    for await (const { comparisons } of massRemoval('sql', refs.length, outOf) ? scanRefs(bound, refs) : []) {
      rows += comparisons.filter(({ status }) => status === 'onlySql').length;
    }
    if (refs.length > 0 && !massRemoval('sql', rows, outOf)) {
      await this.#assertNoEviction();
      accept();
      sink.changed(refs.map((ref) => ({ ref, cause: 'stampedRemoval' })));
    } else if (rows > 0 && !this.#isCoveredByPass) {
      const went = msg('sync.unstampedRemovals', { records: msg('common.records', { count: rows }) });
      const label = msg('sync.upToScore', { zset: settings.zset, score: this.#position.score });
      sink.park({ label, reason: msg('sync.ifMeant', { went }) });
    }
    this.#isCoveredByPass = false;
  }

  async #assertNoEviction(): Promise<void> {
    const risk = await evictionRisk(this.#run.workspace.redis);
    if (risk) throw refusal(risk);
  }
}

/** Polls a sorted set that is scored by update time, from a little before where it got to. */
const timestamps: Feed<'timestamps', StampPosition> = {
  name: 'timestamps',
  check: checkTimestamps,
  describe: ({ score }) => (score === undefined ? msg('sync.noEntryYet') : msg('sync.score', { score })),

  async follow(run) {
    const { settings, signal, sink } = run;
    const saved = run.checkpoint?.position;
    if (saved?.expiry && settings.deletes) throw refusal(saved.expiry);
    const set = setOf(run);
    const poller = new Poller(run, saved ?? { score: await set.latest(await set.now()), passedAt: Date.now() });
    sink.opened({ resumed: Boolean(saved) });
    while (!signal.aborted) {
      const startedAt = Date.now();
      await poller.poll();
      await pause(durationMs(settings.every ?? DEFAULT_POLL_EVERY) - (Date.now() - startedAt), signal);
    }
  },

  async *removals(context) {
    if (!context.settings.deletes) return;
    for await (const page of setOf(context).since()) {
      const refs: RecordRef[] = recordsOf(context, page).map(({ ref }) => ref);
      const { absent } = await presenceOf(context.workspace.redis, context.bound.mapping.settings.layout, refs);
      yield refs.filter((_, index) => absent[index]);
    }
  },
};

export default timestamps;
