import type { RecordRef } from '../../../../shared/findings.ts';
import { msg } from '../../../../shared/messages/message.ts';
import type { LookupStep } from '../../../model/mapping/dependencies.ts';
import type { Id } from '../../../model/mapping/template.ts';
import type { EventEffect } from '../../../pipeline/changes/followed-mapping.ts';
import { lookUpRecords } from '../../../stores/sql/record-lookup.ts';
import { groupKey } from '../../../stores/sql/related-rows.ts';
import type { BoundMapping } from '../../../workspace/mappings.ts';
import type { FeedSink } from '../feed.ts';
import { PacedPasses } from './paced-passes.ts';

const MOST_WAITING = 50_000;
const TOO_MANY = msg('sync.relatedChangeTooWide');

interface Batch {
  starts: Map<LookupStep[], Map<string, Id>>;
  size: number;
  heldBack?: () => void;
}

/**
 * Reports what a log's events mean for a mapping, looking up the records of related rows in batches. The feed's progress
 * is held back until the changes before it are reported, so a checkpoint never passes a lookup that is pending.
 *
 * A lookup reads the tables as they are by then. That loses nothing: a row on its way that has moved since, or does not
 * show yet, is a change of its own, which names the records on both sides.
 */
export class ChangeReporter {
  readonly passes: PacedPasses;
  readonly #run: { bound: BoundMapping; sink: FeedSink<never>; signal: AbortSignal };
  #next: Batch | undefined;
  #current: Batch | undefined;

  constructor(run: { bound: BoundMapping; sink: FeedSink<never>; signal: AbortSignal }) {
    this.#run = run;
    this.passes = new PacedPasses(run);
  }

  report({ refs, lookups = [], missed, truncated }: EventEffect): void {
    if (refs) this.#changed(refs);
    if (missed) this.passes.request(missed, truncated);
    for (const { steps, start } of lookups) {
      if (!this.#next && !this.#current) queueMicrotask(() => void this.#work());
      this.#next ??= { starts: new Map(), size: 0 };
      const starts = this.#next.starts.get(steps) ?? new Map<string, Id>();
      if (starts.has(groupKey(start))) continue;
      if (this.#next.size++ >= MOST_WAITING) this.passes.request(TOO_MANY);
      else this.#next.starts.set(steps, starts.set(groupKey(start), start));
    }
  }

  /** Calls `report` once all that came before is reported. It replaces a report that waits. */
  progress(report: () => void): void {
    const pending = this.#next ?? this.#current;
    if (pending) pending.heldBack = report;
    else this.passes.progress(report);
  }

  #changed(refs: RecordRef[]): void {
    this.#run.sink.changed(refs.map((ref) => ({ ref })));
  }

  async #work(): Promise<void> {
    for (let batch = this.#next; batch; batch = this.#next) {
      [this.#current, this.#next] = [batch, undefined];
      for (const [steps, starts] of batch.starts) await this.#lookUp(steps, [...starts.values()]);
      if (this.#run.signal.aborted) return;
      if (batch.heldBack) this.passes.progress(batch.heldBack);
    }
    this.#current = undefined;
  }

  async #lookUp(steps: LookupStep[], starts: Id[]): Promise<void> {
    const { bound, sink, signal } = this.#run;
    try {
      await sink.room();
      const found = await lookUpRecords(bound.table.sql, steps, starts, signal);
      if (found) this.#changed(found.flat().flatMap((id) => bound.mapping.identity.refOf(id) ?? []));
      else this.passes.request(TOO_MANY);
    } catch {
      // If the failure lasts, the pass meets it too, and the runner reports it.
      if (!signal.aborted) this.passes.request(msg('sync.relatedLookupFailed'));
    }
  }
}
