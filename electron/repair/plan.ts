import type { PlanSummary, Problem } from '../../shared/changes.ts';
import type { Side } from '../../shared/settings/mapping.ts';
import type { Change } from '../history/change.ts';
import type { Table } from '../sql/table.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { PackedList } from './packed-list.ts';

/** Changes that have been worked out and not yet made. */
export class Plan {
  readonly workspace: Workspace;
  readonly title: string;
  /** The table that row changes, and the bases of Redis changes, belong to. */
  readonly table: Table | undefined;
  /** The run that this takes back. */
  readonly undoes: string | undefined;
  readonly changes = new PackedList<Change>();
  readonly problems = new PackedList<Problem>();
  readonly problemCounts = { skipped: 0, failed: 0 };
  readonly warnings: string[] = [];
  /** Reasons to refuse it unless forced. */
  readonly needsForce: string[] = [];
  readonly #counts: PlanSummary['counts'] = {};
  readonly #sides = new Set<Side>();

  constructor(workspace: Workspace, title: string, { table, undoes }: { table?: Table; undoes?: string } = {}) {
    this.workspace = workspace;
    this.title = title;
    this.table = table;
    this.undoes = undoes;
  }

  add(change: Change): void {
    this.changes.push(change);
    this.#sides.add(change.side);
    this.#counts[change.view.action] = (this.#counts[change.view.action] ?? 0) + 1;
  }

  /** Notes a record that stays as it is. */
  leave(problem: Problem): void {
    this.problems.push(problem);
    this.problemCounts[problem.outcome]++;
  }

  get summary(): PlanSummary {
    return {
      title: this.title,
      targets: [...this.#sides].map((side) => ({ side, server: this.workspace[side]?.label ?? '' })),
      counts: { ...this.#counts },
      problemCount: this.problems.length,
      warnings: this.warnings,
      needsForce: this.needsForce,
    };
  }
}

/** Works out a plan, yielding its progress from 0 to 1. It writes nothing. */
export type Planning = AsyncGenerator<number, Plan>;
