import type { CompareState, FindingFilter } from '../../../shared/api/compare.ts';
import type { Coverage } from '../../../shared/api/overview.ts';
import { connected } from '../../../shared/dialect.ts';
import {
  comparedCount,
  DRIFT_STATUSES,
  driftCount,
  type FieldDifference,
  type Finding,
  type Shown,
} from '../../../shared/findings.ts';
import type { Reader } from '../../../shared/language.ts';
import { excerptOf, type Piece, visiblePieces } from '../../../shared/visible-text.ts';
import type { BoundMapping } from '../../workspace/mappings.ts';
import { COUNTED } from './finding.ts';
import { notComparedSentences, problemText, uncoveredSentence, type Wording, wordingFor } from './report-text.ts';

/** A report is for reading; the CSV and JSON exports hold everything. */
export const REPORTED_FINDINGS = 2000;
const EXCERPT = { limit: 500, lead: 120 };

export interface ReportSection extends Pick<CompareState, 'counts' | 'patterns' | 'notCompared' | 'notes'> {
  bound: BoundMapping;
  findings: Finding[];
  /** What chose `findings`. Without one, they are all the drift. */
  filter?: FindingFilter;
  /** The pass covered every record. */
  complete: boolean;
}

class Html {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

function render(part: unknown): string {
  if (part instanceof Html) return part.text;
  if (Array.isArray(part)) return part.map(render).join('');
  return part === undefined || part === false
    ? ''
    : String(part).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Whatever is put in stays text, unless it is itself made by this tag. */
const html = (texts: TemplateStringsArray, ...parts: unknown[]): Html =>
  new Html(texts.map((text, at) => text + render(parts[at])).join(''));

const STYLE = new Html(`
:root { color-scheme: light dark; background: Canvas; font: 14px/1.5 system-ui, sans-serif; word-break: keep-all; }
body { max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin: 2rem 0 0; } p { margin: .3rem 0; }
table { width: 100%; margin-top: .8rem; border-collapse: collapse; table-layout: fixed; }
th, td { padding: .3rem .8rem .3rem 0; border-top: 1px solid #8884; text-align: left; vertical-align: top; }
th:nth-child(1) { width: 11%; } th:nth-child(2) { width: 19%; } th:nth-child(3) { width: 13%; } th:nth-child(6) { width: 9%; }
td, p { overflow-wrap: anywhere; }
code { font: 13px ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; unicode-bidi: isolate; }
td > code.value { background: #8882; }
mark { color: inherit; background: #f2bd4b55; } code > i { font-style: normal; }
i, .dim { color: light-dark(#5a6270, #9aa3b2); }
.redis { color: light-dark(#b3362a, #ff8a7a); } .sql { color: light-dark(#1c5fb8, #74b3ff); }
.drift { color: light-dark(#8a5a00, #f2bd4b); } .clean { color: light-dark(#14733f, #5fd394); }`);

const visible = (pieces: Piece[]) => pieces.map(({ text, standIn }) => (standIn ? html`<i>${text}</i>` : text));

const name = (text: string) => html`<code>${visible(visiblePieces(text))}</code>`;

function valueCell(value: Shown | undefined, against: Shown | undefined, words: Wording): Html {
  if (!value)
    return html`<td><i>${value === undefined ? words.say('report.absent') : value === null ? 'NULL' : words.say('report.empty')}</i>`;
  const { skipped, head, change, tail, more } = excerptOf(value, against ?? value, EXCERPT);
  const marked = change.length > 0 && html`<mark>${visible(change)}</mark>`;
  return html`<td>${skipped > 0 && '…'}<code class="value">${visible(head)}${marked}${visible(tail)}</code>${more > 0 && '…'}`;
}

function valueCells(difference: FieldDifference, words: Wording): Html[] {
  const { redis, sql } = difference;
  const told = problemText(difference, words);
  return [
    told.redis ? html`<td><i>${told.redis}</i>` : valueCell(redis, sql, words),
    told.sql ? html`<td><i>${told.sql}</i>` : valueCell(sql, redis, words),
  ];
}

function filterSentence({ statuses, ...texts }: FindingFilter, words: Wording): string | false {
  const isAllDrift = String(statuses) === String(DRIFT_STATUSES);
  const chosen = {
    statuses: isAllDrift ? '' : statuses.map((status) => words.say(`status.${status}`)).join(', '),
    ...texts,
  };
  const parts = (['statuses', 'column', 'cause', 'search'] as const).flatMap((filter) => {
    const word = words.say(`report.${filter}Filter`);
    const value = chosen[filter];
    return value ? `${word} “${value}”` : [];
  });
  return parts.length > 0 && words.say('report.filtered', { filters: parts.join(', ') });
}

function findingRows({ status, label, memberLabel, fields, reason, ttlMs }: Finding, words: Wording): Html {
  const lines = Math.max(1, fields.length);
  const expiry =
    ttlMs === null
      ? words.say('report.never')
      : ttlMs !== undefined && words.say('report.seconds', { count: words.count(Math.ceil(ttlMs / 1000)) });
  const [first, ...rest] = fields.map((each) => html`<td>${name(each.field)}${valueCells(each, words)}`);
  return html`<tr><td rowspan="${lines}">${words.say(`status.${status}`)}<td rowspan="${lines}">${name(label)} ${memberLabel !== undefined && name(memberLabel)}
${first ?? html`<td colspan="3" class="dim">${reason && words.message(reason)}`}<td rowspan="${lines}">${expiry}${rest.map((cells) => html`<tr>${cells}`)}\n`;
}

function section(result: ReportSection, words: Wording): Html {
  const { bound, counts, patterns, notCompared, notes, findings, filter, complete } = result;
  const { mapping, redis, table } = bound;
  const { key, member, truth } = mapping.settings;
  const { count } = words;
  const drift = driftCount(counts);
  const tally = COUNTED.flatMap((status) => {
    const number = counts[status];
    return number > 0 ? words.say('report.tally', { count: count(number), status: words.say(`status.${status}`) }) : [];
  });
  const shown = findings.slice(0, REPORTED_FINDINGS);
  const isEmpty = comparedCount(result) === 0;
  const isClean = complete && !isEmpty && counts.equal === comparedCount(result) && notCompared.length === 0;
  const remarks = [
    !complete && words.say('report.unfinished'),
    complete && isEmpty && words.say('report.noRecords'),
    ...notComparedSentences(notCompared, words),
    patterns.byColumn.length > 0 &&
      words.say('report.byField', {
        fields: patterns.byColumn.map((field) => `${field.column} ${count(field.count)}`).join(', '),
      }),
    patterns.neverExpire > 0 && words.say('report.neverExpire', { count: count(patterns.neverExpire) }),
    ...patterns.timeShifts.map(({ column, timezone }) => words.say('report.timeShift', { column, zone: timezone })),
    ...notes.map(words.message),
    filter && filterSentence(filter, words),
    shown.length < Math.max(drift, findings.length) && words.say('report.listed', { count: count(shown.length) }),
  ];
  return html`<h2>${mapping.name}</h2>
<p><code class="redis">${key}${member && ` ${member}`}</code> (${redis.label}) ↔ <code class="sql">${table.info.name}</code> (${table.sql.label}).
${truth && words.say('report.truth', { side: truth === 'sql' ? connected.sqlName : 'Redis' })}
<p><b class="${isClean ? 'clean' : 'drift'}">${isEmpty ? words.say('report.nothingCompared') : words.say('report.drift', { count: count(drift) })}</b> <span class="dim">${tally.join(', ')}</span>
${remarks.map((remark) => remark && html`<p>${remark}`)}
${shown.length > 0 && html`<table><thead><tr><th>${words.say('report.statusColumn')}<th>${words.say('report.keyColumn')}<th>${words.say('report.fieldColumn')}<th class="redis">Redis<th class="sql">${connected.sqlName}<th>${words.say('report.expiryColumn')}<tbody>\n${shown.map((finding) => findingRows(finding, words))}</table>`}\n`;
}

interface ReportOptions {
  reader?: Reader;
  /** For a report on every mapping: the keys that they leave out are then named. */
  coverage?: Coverage;
}

/** One file to attach to a ticket. It runs no script and loads nothing. Its time names its zone. */
export function driftReport(
  sections: ReportSection[],
  comparedAt: number,
  { reader, coverage }: ReportOptions,
): string {
  const { language, locale, timeZone } = reader ?? { language: 'en', locale: 'en', timeZone: 'UTC' };
  const words = wordingFor(language, locale);
  const uncovered = coverage && uncoveredSentence(coverage, words);
  const time = new Date(comparedAt).toLocaleString(locale, {
    dateStyle: 'long',
    timeStyle: 'long',
    hourCycle: 'h23',
    timeZone,
  });
  return html`<!doctype html>
<html lang="${language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${words.say('report.title')}</title>
<style>${STYLE}</style>
<main>
<h1>${words.say('report.title')}</h1>
<p class="dim">${words.say('report.comparedAt', { time })}
${uncovered && html`<p>${uncovered}`}
${sections.map((each) => section(each, words))}</main>
</html>
`.text;
}
