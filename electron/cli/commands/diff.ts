import type { Command } from 'commander';
import { durationMs } from '../../../shared/duration.ts';
import { type Counts, driftCount, type Finding, noCounts } from '../../../shared/findings.ts';
import { findingLine, findingOf, REPLICA_NOTE } from '../../compare/finding.ts';
import { Patterns } from '../../compare/patterns.ts';
import { findDrift } from '../../compare/settle.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import { addCommand, type CommonOptions, EXIT } from '../command.ts';
import { printJson, printTable, printText } from '../output.ts';
import { withProgress } from '../progress.ts';
import { chooseMappings, withWorkspace } from '../with-workspace.ts';
import { count, moreLines, recordName, STATUS_WORDS, TABLE_LINES, valueText } from '../wording.ts';

function findingLines({ status, label, memberLabel, fields, reason }: Finding): string[][] {
  const start = [STATUS_WORDS[status], recordName(label, memberLabel)];
  if (fields.length === 0) return [[...start, '', '', '', status === 'unreadable' ? (reason ?? '') : '']];
  return fields.map(({ field, redis, sql }, index) => [
    ...(index ? ['', ''] : start),
    field,
    valueText(redis),
    valueText(sql),
  ]);
}

function printReport({ mapping, onReplica }: BoundMapping, counts: Counts, shown: Finding[], patterns: Patterns): void {
  if (shown.length > 0) printTable(['STATUS', 'KEY', 'FIELD', 'REDIS', 'MYSQL'], shown.flatMap(findingLines));
  const hidden = driftCount(counts) + counts.unsettled - shown.length;
  if (hidden > 0) printText(moreLines(hidden));
  const parts = Object.entries(STATUS_WORDS).map(([status, word]) => [counts[status as keyof Counts], word] as const);
  const tally = parts
    .filter(([number], index) => number > 0 || index === 0)
    .map(([number, word]) => `${count(number)} ${word}`);
  printText(`${mapping.name}: ${tally.join(', ')}`);
  const { byColumn, neverExpire, timeShifts } = patterns.summary;
  if (byColumn.length > 0)
    printText(`  By field: ${byColumn.map((field) => `${field.column} ${count(field.count)}`).join(', ')}`);
  if (neverExpire > 0) printText(`  Stale with no expiry: ${count(neverExpire)}`);
  for (const { column, timezone } of timeShifts)
    printText(`  Every difference in ${column} would be explained by timezone: ${timezone}`);
  if (onReplica) printText(`  ${REPLICA_NOTE}.`);
  if (shown.length > 0) printText('');
}

async function diff(
  bound: BoundMapping,
  { json, settleMs, signal }: { json?: boolean; settleMs: number; signal: AbortSignal },
): Promise<Counts> {
  const { name } = bound.mapping;
  const counts = noCounts();
  const patterns = new Patterns(bound.mapping);
  const shown: Finding[] = [];
  await withProgress(name, async (report) => {
    for await (const { comparisons, progress } of findDrift(bound, { settleMs, signal })) {
      const findings: Finding[] = [];
      for (const comparison of comparisons) {
        const { status } = comparison;
        if (status === 'absent' || status === 'busy') continue;
        counts[status]++;
        if (status !== 'equal' && status !== 'skipped') findings.push(findingOf(bound, comparison, status));
        if (status === 'different' && !json) patterns.noteTimes(comparison);
      }
      for (const finding of findings) patterns.count(finding, 1);
      shown.push(...findings.slice(0, TABLE_LINES - shown.length));
      if (json) printJson(...findings.map((finding) => findingLine(name, finding)));
      report(progress);
    }
  });
  if (!json) printReport(bound, counts, shown, patterns);
  return counts;
}

export function register(program: Command): void {
  addCommand(program, 'diff [mappings...]', 'compare Redis with MySQL; it only reads')
    .option('--settle <duration>', 'how long a difference must stand still to count as drift', '1s')
    .action((names: string[], options: CommonOptions & { settle: string }) => {
      const settleMs = durationMs(options.settle);
      return withWorkspace(options, async (workspace, signal) => {
        const summaries = [];
        for (const bound of await chooseMappings(workspace, names)) {
          summaries.push({
            type: 'summary',
            mapping: bound.mapping.name,
            ...(await diff(bound, { ...options, settleMs, signal })),
          });
        }
        if (options.json) printJson(...summaries);
        return summaries.some((counts) => driftCount(counts) > 0) ? EXIT.remaining : EXIT.done;
      });
    });
}
