import { stringify } from 'csv-stringify/sync';
import type { FieldDifference, Finding, Shown } from '../../../shared/findings.ts';
import { findingLine } from './finding.ts';
import { problemText, wordingFor } from './report-text.ts';

const PIECE = { findings: 1000, characters: 1_000_000 };
/** Scripts read these by place too, so a new one goes at the end. */
const CSV_COLUMNS = [
  'mapping',
  'status',
  'key',
  'member',
  'field',
  'column',
  'redis',
  'sql',
  'ttl_seconds',
  'reason',
  'cause',
];

/** Keeps NULL, absent and empty apart, which a bare cell cannot. */
const cellOf = (value: Shown | undefined): string => (value === undefined ? '(absent)' : (value ?? '(NULL)'));

const WORDS = wordingFor('en');

function cellsOf(difference: FieldDifference): string[] {
  const told = problemText(difference, WORDS);
  return (['redis', 'sql'] as const).map((side) => (told[side] ? `(${told[side]})` : cellOf(difference[side])));
}

/** What a spreadsheet would take for a formula, in ASCII or at full width. A negative number is only a number. */
const FORMULA = /^(?!-\d+(?:\.\d+)?(?:e[+-]?\d+)?$)[=+\-@\t\r\uff1d\uff0b\uff0d\uff20]/i;

const inertCell = (text: string): string => (FORMULA.test(text) ? `'${text}` : text);

function csvRows(mapping: string, { status, label, memberLabel, fields, ttlMs, reason, cause }: Finding): unknown[][] {
  const ttl = typeof ttlMs === 'number' ? Math.ceil(ttlMs / 1000) : undefined;
  const differences = fields.map((each) => [each.field, each.column, ...cellsOf(each)]);
  return (differences.length > 0 ? differences : [['', '', '', '']]).map((cells) => [
    mapping,
    status,
    label,
    memberLabel,
    ...cells,
    ttl,
    reason,
    cause,
  ]);
}

function* inPieces(findings: Iterable<Finding>): Generator<Finding[]> {
  let [piece, characters]: [Finding[], number] = [[], 0];
  for (const finding of findings) {
    for (const { redis, sql } of finding.fields) characters += (redis?.length ?? 0) + (sql?.length ?? 0);
    if (piece.push(finding) < PIECE.findings && characters < PIECE.characters) continue;
    yield piece;
    [piece, characters] = [[], 0];
  }
  if (piece.length > 0) yield piece;
}

/** A file of findings, in pieces. CSV has a line per differing field, and no cell that a spreadsheet would run. */
export function* exportFindings(
  mapping: string,
  findings: Iterable<Finding>,
  format: 'csv' | 'json',
): Generator<string> {
  yield format === 'csv' ? stringify([CSV_COLUMNS], { bom: true }) : '[';
  let index = 0;
  for (const piece of inPieces(findings)) {
    if (format === 'csv')
      yield stringify(
        piece.flatMap((finding) => csvRows(mapping, finding)),
        { cast: { string: inertCell } },
      );
    else
      yield `${index++ > 0 ? ',' : ''}\n${piece.map((finding) => JSON.stringify(findingLine(mapping, finding))).join(',\n')}`;
  }
  if (format === 'json') yield '\n]\n';
}
