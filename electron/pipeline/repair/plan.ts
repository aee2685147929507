import type { PlanSummary, Problem } from '../../../shared/changes.ts';
import { type Message, pack, unpack } from '../../../shared/messages/message.ts';
import type { Side } from '../../../shared/settings/mapping.ts';
import type { Mapping } from '../../model/mapping/mapping.ts';
import type { Table } from '../../stores/sql/table.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { type Change, viewOf } from '../history/change.ts';
import { changePacker, changeUnpacker } from '../history/packed-change.ts';
import { actionOf, recordIn } from '../history/reversal.ts';
import { PackedList } from './packed-list.ts';
import type { Transfers } from './transfers.ts';
import type { WriteResult } from './write-result.ts';

/** Changes that have been worked out and not yet made. */
export class Plan {
  readonly workspace: Workspace;
  readonly title: Message;
  /** The table that row changes, and the bases of Redis changes, belong to. */
  readonly table: Table | undefined;
  /** The run that this takes back. */
  readonly undoes: string | undefined;
  /** Of that run's uncertain changes, those that were found not made. */
  neverMade: number | undefined;
  /** Set if that run drained counters, or took such a run back. */
  transfers: Transfers | undefined;
  readonly changes = new PackedList({ packer: changePacker, unpacker: () => changeUnpacker(this.#mapping) });
  /** What became of each change, by its position. Empty until it is applied, and for changes that were not reached. */
  readonly outcomes: WriteResult['outcome'][] = [];
  readonly problems = new PackedList({
    packer: () => (problem: Problem) => ({ ...problem, reason: pack(problem.reason) }),
    unpacker: () => (packed) => ({ ...packed, reason: unpack(packed.reason) }),
  });
  readonly problemCounts = { skipped: 0, failed: 0 };
  readonly warnings: Message[] = [];
  /** Reasons to refuse it unless forced. */
  readonly needsForce: Message[] = [];
  readonly #counts: PlanSummary['counts'] = {};
  readonly #acts: PlanSummary['acts'] = {};
  readonly #sides = new Set<Side>();
  #mapping: Mapping | undefined;

  constructor(workspace: Workspace, title: Message, { table, undoes }: { table?: Table; undoes?: string } = {}) {
    this.workspace = workspace;
    this.title = title;
    this.table = table;
    this.undoes = undoes;
  }

  add(change: Change): void {
    const action = actionOf(change);
    const record = recordIn(change);
    const act = record ? action : (viewOf(change).act ?? action);
    if (record) this.#mapping = record.mapping;
    this.changes.push(change);
    this.#sides.add(change.side);
    this.#counts[action] = (this.#counts[action] ?? 0) + 1;
    this.#acts[act] = (this.#acts[act] ?? 0) + 1;
  }

  /** Notes a record that stays as it is. */
  leave(problem: Problem): void {
    this.problems.push(problem);
    this.problemCounts[problem.outcome]++;
  }

  /** The changes that had this outcome, in order, from the `offset`th of them on. */
  *changesThatWere(outcome: WriteResult['outcome'], offset = 0): Generator<Change> {
    let passed = 0;
    let position = this.outcomes.findIndex((other) => other === outcome && passed++ === offset);
    for (const batch of position < 0 ? [] : this.changes.batches(position)) {
      for (const change of batch) if (this.outcomes[position++] === outcome) yield change;
    }
  }

  /** Whether its changes are each to another record of one mapping, so that their order does not matter. */
  get isOrderless(): boolean {
    return this.#mapping !== undefined;
  }

  get summary(): PlanSummary {
    return {
      title: this.title,
      targets: [...this.#sides].map((side) => ({ side, server: this.workspace[side]?.label ?? '' })),
      counts: { ...this.#counts },
      acts: { ...this.#acts },
      problemCount: this.problems.length,
      warnings: this.warnings,
      needsForce: this.needsForce,
    };
  }
}

/** Works out a plan, yielding its progress from 0 to 1. It writes nothing. */
export type Planning = AsyncGenerator<number, Plan>;
