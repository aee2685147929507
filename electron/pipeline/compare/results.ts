import type { FindingFilter } from '../../../shared/api/compare.ts';
import { type Cause, type Finding, isDrift, noCounts, type RecordRef, refId } from '../../../shared/findings.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import { Spool } from '../../workspace/spool.ts';
import { keptFinding } from './abridged.ts';
import type { Comparison } from './comparison.ts';
import { findingOf } from './finding.ts';
import { Patterns } from './patterns.ts';
import { RefSet } from './ref-set.ts';

const KEPT_FINDINGS = 250_000;
const KEPT_FIELDS = 1_000_000;
const KEPT_EQUAL = 1000;
const KEPT_PATHS = 200;

/** Collects the paths of cached data that nothing checked. Records may name their members freely, so it is capped. */
export class NotCompared {
  readonly #paths = new Set<string>();

  add({ notCompared }: Comparison): void {
    if (!notCompared) return;
    for (const path of notCompared) if (this.#paths.size < KEPT_PATHS) this.#paths.add(path);
  }

  get paths(): string[] {
    return [...this.#paths].sort();
  }
}

/** What one comparison has found. A record that is compared again replaces its earlier verdict, and keeps its place. */
export class Results {
  readonly counts = noCounts();
  readonly patterns: Patterns;
  readonly notCompared = new NotCompared();
  /** Some findings are counted but not kept. */
  overflowed = false;
  revision = 0;
  readonly #bound: BoundMapping;
  readonly #findings = new Map<string, Finding>();
  /** Every record in `counts`. Those without a finding are equal. */
  readonly #counted = new RefSet();
  readonly #spool = new Spool();
  readonly #wholeFields = new WeakMap<Finding, () => string>();
  #keptEqual = 0;
  #keptFields = 0;
  #lastListing: { filter: string; findings: Finding[] } | undefined;

  constructor(bound: BoundMapping) {
    this.#bound = bound;
    this.patterns = new Patterns(bound.mapping);
  }

  add(comparison: Comparison, cause?: Cause): void {
    const { ref, status } = comparison;
    if (status === 'skipped') this.counts.skipped++;
    if (status === 'skipped') return;
    const wasCounted = status === 'absent' ? this.#counted.delete(ref) : !this.#counted.add(ref);
    if (wasCounted) this.#retract(ref, status === 'absent' || status === 'equal');
    if (status === 'absent') return;
    this.counts[status]++;
    this.notCompared.add(comparison);
    if (status === 'equal' && this.#keptEqual >= KEPT_EQUAL) return;

    const finding = findingOf(this.#bound, comparison, status);
    if (cause) finding.cause = cause;
    this.patterns.count(finding, 1);
    if (status === 'different') this.patterns.noteTimes(comparison);
    const hasRoom = this.kept < KEPT_FINDINGS && this.#keptFields < KEPT_FIELDS;
    if (hasRoom || status === 'equal' || this.#findings.has(refId(ref))) {
      if (status === 'equal') this.#keptEqual++;
      const { kept, isCut } = keptFinding(finding, comparison);
      if (isCut) this.#wholeFields.set(kept, this.#spool.add(JSON.stringify(finding.fields)));
      this.#findings.set(refId(ref), kept);
      this.#keptFields += finding.fields.length;
    } else this.overflowed = true;
    this.#changed();
  }

  /** How many findings it holds, besides equal ones. */
  get kept(): number {
    return this.#findings.size - this.#keptEqual;
  }

  isDrift(ref: RecordRef): boolean {
    return isDrift(this.#findings.get(refId(ref))?.status ?? 'equal');
  }

  /** In the order found. */
  list(filter: FindingFilter): Finding[] {
    const id = JSON.stringify(filter);
    if (this.#lastListing?.filter === id) return this.#lastListing.findings;
    const { statuses, column, cause: wanted, search = '' } = filter;
    const findings = [...this.#findings.values()].filter(
      ({ status, fields, cause, label, memberLabel }) =>
        statuses.includes(status) &&
        (wanted === undefined || cause === wanted) &&
        (column === undefined || fields.some((field) => field.column === column)) &&
        (label.includes(search) || !!memberLabel?.includes(search)),
    );
    this.#lastListing = { filter: id, findings };
    return findings;
  }

  /** Listed findings, one at a time, with none of their values cut. */
  *whole(findings: Finding[]): Generator<Finding> {
    for (const finding of findings) {
      const read = this.#wholeFields.get(finding);
      yield read ? { ...finding, fields: JSON.parse(read()) } : finding;
    }
  }

  #retract(ref: RecordRef, leavesList: boolean): void {
    const old = this.#findings.get(refId(ref));
    this.counts[old?.status ?? 'equal']--;
    if (!old) return;
    this.patterns.count(old, -1);
    this.#keptFields -= old.fields.length;
    if (old.status === 'equal') this.#keptEqual--;
    if (leavesList || old.status === 'equal') this.#findings.delete(refId(ref));
    this.#changed();
  }

  #changed(): void {
    this.revision++;
    this.#lastListing = undefined;
  }
}
