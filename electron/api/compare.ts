import type { FindingFilter, FindingSort } from '../../shared/api/compare.ts';
import { utf8 } from '../../shared/bytes.ts';
import { KeyrowError } from '../../shared/errors.ts';
import {
  DRIFT_STATUSES,
  type Finding,
  leadField,
  type RecordRef,
  type RecordView,
  refId,
  STATUSES,
} from '../../shared/findings.ts';
import { msg } from '../../shared/messages/message.ts';
import { keepPlaces, type SortValue, sortRows } from '../../shared/sorting.ts';
import { sampleCoverage } from '../features/overview/coverage/coverage.ts';
import type { Identity } from '../model/mapping/identity.ts';
import type { Comparisons } from '../pipeline/compare/comparisons.ts';
import { exportFindings } from '../pipeline/compare/export.ts';
import { viewRecord, viewRecords } from '../pipeline/compare/record-view.ts';
import { driftReport } from '../pipeline/compare/report.ts';
import type { Results } from '../pipeline/compare/results.ts';
import { recentMapping, usableMappings } from '../workspace/mappings.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { handle } from './handle.ts';

const SORT_VALUES: Record<FindingSort['by'], (finding: Finding, column?: string) => SortValue> = {
  status: ({ status }) => STATUSES.indexOf(status),
  key: ({ label, memberLabel }) => (memberLabel === undefined ? label : `${label} ${memberLabel}`),
  field: (finding, column) => leadField(finding, column)?.column,
  redis: (finding, column) => leadField(finding, column)?.redis ?? undefined,
  sql: (finding, column) => leadField(finding, column)?.sql ?? undefined,
  ttl: ({ ttlMs }) => (ttlMs === null ? Number.POSITIVE_INFINITY : ttlMs),
};

interface SortedFindings {
  question: string;
  found: Finding[];
  rows: Finding[];
  isSorted: boolean;
}

/** Every page of a list comes from one sort. */
const lastListings = new WeakMap<Results, SortedFindings>();

/** The findings that pass a filter, in the order found or sorted. While `held`, a sorted list only grows at its end. */
function listFindings(results: Results, filter: FindingFilter, sort?: FindingSort, held = false): Finding[] {
  const found = results.list(filter);
  if (!sort) {
    lastListings.delete(results);
    return found;
  }
  const question = JSON.stringify([filter, sort]);
  const last = [lastListings.get(results)].find((listing) => listing?.question === question);
  if (last?.found === found && (held || last.isSorted)) return last.rows;

  const placed = last ? keepPlaces(last.rows, found, refId) : found;
  const isSorted = !last || !held;
  const read = (finding: Finding) => SORT_VALUES[sort.by](finding, filter.column);
  const rows = isSorted ? sortRows(placed, read, sort.descending) : placed;
  lastListings.set(results, { question, found, rows, isSorted });
  return rows;
}

const ALL_DRIFT: FindingFilter = { statuses: [...DRIFT_STATUSES] };

/** The records, in whichever mappings, that exist on at least one side. */
async function findRecords(
  workspace: Workspace,
  refIn: (identity: Identity) => RecordRef | undefined,
  signal?: AbortSignal,
): Promise<RecordView[]> {
  const views = (await usableMappings(workspace)).map((bound) => {
    const ref = refIn(bound.mapping.identity);
    return ref && bound.mapping.identity.idsOf(ref).length > 0 ? viewRecords(bound, [ref], signal) : [];
  });
  return (await Promise.all(views)).flat().filter((view) => view.hasKey || view.hasRow);
}

function sectionOf(
  comparisons: Comparisons,
  { mapping, filter, sort }: { mapping: string; filter: FindingFilter; sort?: FindingSort },
) {
  const [found, state] = [comparisons.found(mapping), comparisons.states[mapping]];
  if (!found || !state) throw new KeyrowError('invalid', msg('mapping.mappingNotComparedYet', { mapping }));
  const findings = listFindings(found.results, filter, sort);
  return { ...state, bound: found.bound, findings, filter, complete: state.phase === 'done' };
}

export const compareHandlers = {
  start: handle.compare.start.handler(({ input, context }) => context.comparisons.start(input.mapping, input.settleMs)),

  startAll: handle.compare.startAll.handler(({ input, context }) => context.comparisons.startAll(input.settleMs)),

  cancel: handle.compare.cancel.handler(({ input, context }) => context.comparisons.cancel(input.mapping)),

  recheck: handle.compare.recheck.handler(({ input: { mapping }, context: { comparisons } }) => {
    const drift = comparisons.found(mapping)?.results.list(ALL_DRIFT) ?? [];
    return comparisons.recheck(
      mapping,
      drift.map(({ key, member }) => ({ key, member })),
    );
  }),

  states: handle.compare.states.handler(({ context: { comparisons }, signal }) =>
    comparisons.changed.follow(() => comparisons.states, signal),
  ),

  findings: handle.compare.findings.handler(({ input: { mapping, filter, sort, held, page }, context }) => {
    const results = context.comparisons.found(mapping)?.results;
    const findings = results ? listFindings(results, filter, sort, held) : [];
    return { total: findings.length, rows: findings.slice(page.offset, page.offset + page.limit) };
  }),

  drifting: handle.compare.drifting.handler(({ input: { mapping, refs }, context }) => {
    const results = context.comparisons.found(mapping)?.results;
    return refs.filter((ref) => results?.isDrift(ref));
  }),

  record: handle.compare.record.handler(async ({ input, context, signal }) =>
    viewRecord(await recentMapping(context.workspace, input.mapping), input.ref, signal),
  ),

  lookUp: handle.compare.lookUp.handler(({ input, context, signal }) =>
    findRecords(context.workspace, (identity) => identity.refNamed(utf8(input.text)), signal),
  ),

  atKey: handle.compare.atKey.handler(({ input, context, signal }) =>
    findRecords(context.workspace, () => input, signal),
  ),

  export: handle.compare.export.handler(async function* ({ input: { format, reader, ...listing }, context }) {
    const section = sectionOf(context.comparisons, listing);
    if (format === 'html') return yield driftReport([section], section.startedAt, { reader });
    const results = context.comparisons.found(listing.mapping)?.results;
    yield* exportFindings(listing.mapping, results?.whole(section.findings) ?? [], format);
  }),

  report: handle.compare.report.handler(async ({ input: { mappings, reader }, context, signal }) => {
    const sections = mappings.map((mapping) => sectionOf(context.comparisons, { mapping, filter: ALL_DRIFT }));
    const compared = sections.map(({ bound }) => bound);
    const coverage = await sampleCoverage(context.workspace, compared, signal);
    return driftReport(sections, Math.min(...sections.map(({ startedAt }) => startedAt)), { reader, coverage });
  }),
};
