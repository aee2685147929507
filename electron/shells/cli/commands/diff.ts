import { writeFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { connected } from '../../../../shared/dialect.ts';
import { durationMs } from '../../../../shared/duration.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import { comparedCount, driftCount, type Finding, noCounts } from '../../../../shared/findings.ts';
import { count } from '../../../../shared/wording.ts';
import { sampleCoverage } from '../../../features/overview/coverage/coverage.ts';
import type { ScanStores } from '../../../features/overview/coverage/scan.ts';
import { keptFinding } from '../../../pipeline/compare/abridged.ts';
import { COUNTED, findingLine, findingOf, REPLICA_NOTE, statusName } from '../../../pipeline/compare/finding.ts';
import { Patterns } from '../../../pipeline/compare/patterns.ts';
import { driftReport, REPORTED_FINDINGS, type ReportSection } from '../../../pipeline/compare/report.ts';
import {
  notComparedSentences,
  problemText,
  uncoveredSentence,
  wordingFor,
} from '../../../pipeline/compare/report-text.ts';
import { NotCompared } from '../../../pipeline/compare/results.ts';
import { type DriftOptions, findDrift } from '../../../pipeline/compare/settle.ts';
import type { BoundMapping } from '../../../workspace/mappings.ts';
import { UNLIMITED } from '../../../workspace/pace.ts';
import { addCommand, type CommonOptions, EXIT } from '../command.ts';
import { noteEmptyDatabase } from '../empty-database.ts';
import { printJson, printNote, printTable, printText } from '../output.ts';
import { withProgress } from '../progress.ts';
import { openUrls, type UrlOptions, type Urls, urlsOf } from '../urls.ts';
import { chooseMappings, withOpen, withWorkspace } from '../with-workspace.ts';
import { moreLines, recordName, TABLE_LINES, valueText } from '../wording.ts';

const WORDS = wordingFor('en');

function findingLines({ status, label, memberLabel, fields, reason }: Finding): string[][] {
  const start = [statusName(status), recordName(label, memberLabel)];
  if (fields.length === 0) return [[...start, '', '', '', status === 'unreadable' ? String(reason ?? '') : '']];
  return fields.map((difference, index) => {
    const { field, redis, sql } = difference;
    const told = problemText(difference, WORDS);
    return [
      ...(index ? ['', ''] : start),
      field,
      told.redis ?? valueText(redis, sql),
      told.sql ?? valueText(sql, redis),
    ];
  });
}

function printReport({ bound: { mapping }, counts, findings, patterns, notCompared, notes }: ReportSection): void {
  const shown = findings.slice(0, TABLE_LINES);
  if (shown.length > 0)
    printTable(['STATUS', 'KEY', 'FIELD', 'REDIS', connected.sqlName.toUpperCase()], shown.flatMap(findingLines));
  const hidden = driftCount(counts) + counts.unsettled - shown.length;
  if (hidden > 0) printText(moreLines(hidden));
  const parts = COUNTED.map((status) => [counts[status], statusName(status)] as const);
  const tally = parts
    .filter(([number], index) => number > 0 || index === 0)
    .map(([number, word]) => `${count(number)} ${word}`);
  const isEmpty = comparedCount({ counts }) === 0;
  printText(`${mapping.name}: ${(isEmpty ? tally.with(0, 'nothing to compare') : tally).join(', ')}`);
  if (isEmpty) printText(`  No key in Redis is a record of ${mapping.settings.key}`);
  for (const sentence of notComparedSentences(notCompared, WORDS)) printText(`  ${sentence}`);
  const { byColumn, neverExpire, timeShifts } = patterns;
  if (byColumn.length > 0)
    printText(`  By field: ${byColumn.map((field) => `${field.column} ${count(field.count)}`).join(', ')}`);
  if (neverExpire > 0) printText(`  Stale with no expiry: ${count(neverExpire)}`);
  for (const { column, timezone } of timeShifts)
    printText(`  Every difference in ${column} would be explained by timezone: ${timezone}`);
  for (const note of notes) printText(`  ${note}`);
  if (shown.length > 0) printText('');
}

interface Options extends CommonOptions, UrlOptions {
  settle: string;
  report?: string;
  allowEmpty?: boolean;
}

interface Job extends Options {
  settleMs: number;
  startedAt: number;
}

async function diff(
  bound: BoundMapping,
  { json, settleMs }: Job,
  options: DriftOptions,
  report?: (progress: number) => void,
): Promise<ReportSection> {
  const { name } = bound.mapping;
  const counts = noCounts();
  const patterns = new Patterns(bound.mapping);
  const notCompared = new NotCompared();
  const shown: Finding[] = [];
  for await (const { comparisons, progress } of findDrift(bound, { ...options, settleMs })) {
    const findings: Finding[] = [];
    for (const comparison of comparisons) {
      const { status } = comparison;
      if (status === 'absent') continue;
      counts[status]++;
      notCompared.add(comparison);
      if (status === 'equal' || status === 'skipped') continue;
      const finding = findingOf(bound, comparison, status);
      findings.push(finding);
      patterns.count(finding, 1);
      if (status === 'different') patterns.noteTimes(comparison);
      if (shown.length < REPORTED_FINDINGS) shown.push(keptFinding(finding, comparison).kept);
    }
    if (json) printJson(...findings.map((finding) => findingLine(name, finding)));
    report?.(progress);
  }
  const notes = bound.onReplica ? [`${REPLICA_NOTE}.`] : [];
  return {
    bound,
    counts,
    findings: shown,
    patterns: patterns.summary,
    notCompared: notCompared.paths,
    notes,
    complete: true,
  };
}

/** Says what was left out, writes the report, and gives the exit status. */
async function conclude(
  stores: ScanStores,
  results: ReportSection[],
  { json, report, allowEmpty, startedAt }: Job,
  { isWhole, advice, signal }: { isWhole: boolean; advice?: string; signal: AbortSignal },
): Promise<number> {
  if (json)
    printJson(
      ...results.map(({ bound, counts, notCompared }) => ({
        type: 'summary',
        mapping: bound.mapping.name,
        ...counts,
        notCompared,
      })),
    );

  const isEmpty = results.every((result) => comparedCount(result) === 0);
  const saysCoverage = isEmpty || (isWhole && (!json || report));
  const compared = results.filter((result) => comparedCount(result) > 0).map(({ bound }) => bound);
  const coverage = saysCoverage ? await sampleCoverage(stores, compared, signal) : undefined;
  const uncovered = coverage && uncoveredSentence(coverage, WORDS);
  const keysAreElsewhere = await noteEmptyDatabase(stores.redis);
  if (report) await writeFile(report, driftReport(results, startedAt, { coverage }), { mode: 0o600 });

  if (isEmpty && !allowEmpty && (uncovered || keysAreElsewhere || !coverage)) {
    const sentences = ['No record was compared.', uncovered, 'If that is expected, use --allow-empty.'];
    throw new KeyrowError('refused', sentences.filter(Boolean).join(' '));
  }
  if (uncovered && !json) printText([uncovered, advice].filter(Boolean).join(' '));
  return results.some(({ counts }) => driftCount(counts) > 0) ? EXIT.remaining : EXIT.done;
}

const diffWorkspace = (names: string[], job: Job) =>
  withWorkspace(job, async (workspace, signal) => {
    const results: ReportSection[] = [];
    for (const bound of await chooseMappings(workspace, names, { onePass: true, signal })) {
      const result = await withProgress(bound.mapping.name, (report) => diff(bound, job, { signal }, report));
      if (!job.json) printReport(result);
      results.push(result);
    }
    const advice = 'keyrow coverage says why.';
    return conclude(workspace, results, job, { isWhole: names.length === 0, advice, signal });
  });

const diffUrls = (urls: Urls, names: string[], job: Job) =>
  withOpen(openUrls(urls), async (stores, signal) => {
    const { compareGuesses } = await import('../guessed-mappings.ts');
    const { results, redis } = await compareGuesses(
      stores,
      { names, thorough: job.thorough, say: job.json ? printNote : printText, signal },
      (bound, options) => diff(bound, job, options),
    );
    if (!job.json) for (const result of results) printReport(result);
    return conclude({ redis, pace: UNLIMITED }, results, job, { isWhole: names.length === 0, signal });
  });

export function register(program: Command): void {
  addCommand(program, 'diff [mappings...]', 'compare Redis with the database; it only reads')
    .option('--redis <url>', 'with --sql, read no workspace file and compare by the mappings that the data supports')
    .option('--sql <url>', 'such as mysql://user@127.0.0.1:3306/shop, or postgres://…')
    .option('--thorough', 'with URLs, look at every key and try every table for mappings, however long it takes')
    .option('--settle <duration>', 'how long a difference must stand still to count as drift', '1s')
    .option('--report <file>', 'also write an HTML report, to attach to a ticket')
    .option('--allow-empty', 'pass even if no record was compared while Redis holds keys')
    .action((names: string[], options: Options, command: Command) => {
      const job = { ...options, settleMs: durationMs(options.settle), startedAt: Date.now() };
      const urls = urlsOf(options);
      if (urls && command.getOptionValueSource('config') === 'cli') {
        throw new KeyrowError('invalid', 'Give either --redis and --sql, or --config. With URLs no file is read.');
      }
      if (!urls && options.thorough) throw new KeyrowError('invalid', '--thorough needs --redis and --sql.');
      return urls ? diffUrls(urls, names, job) : diffWorkspace(names, job);
    });
}
