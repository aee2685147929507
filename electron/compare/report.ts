import type { CompareState } from '../../shared/api/compare.ts';
import { type Counts, driftCount, type Finding, type Shown } from '../../shared/findings.ts';
import { count } from '../../shared/wording.ts';
import type { BoundMapping } from '../workspace/mappings.ts';
import { STATUS_WORDS } from './finding.ts';

/** A report is for reading; the CSV and JSON exports hold everything. */
export const REPORTED_FINDINGS = 2000;
const VALUE_LENGTH = 500;

export interface ReportSection extends Pick<CompareState, 'counts' | 'patterns' | 'notes'> {
  bound: BoundMapping;
  findings: Finding[];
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
:root { color-scheme: light dark; font: 14px/1.5 system-ui, sans-serif; }
body { max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin: 2rem 0 0; } p { margin: .3rem 0; }
table { width: 100%; margin-top: .8rem; border-collapse: collapse; }
th, td { padding: .3rem .8rem .3rem 0; border-top: 1px solid #8884; text-align: left; vertical-align: top; }
td:first-child { white-space: nowrap; }
code { font: 13px ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; unicode-bidi: isolate; }
td > code.value { background: #8882; }
i, .dim { color: light-dark(#5a6270, #9aa3b2); }
.redis { color: light-dark(#b3362a, #ff8a7a); } .sql { color: light-dark(#1c5fb8, #74b3ff); }
.drift { color: light-dark(#8a5a00, #f2bd4b); } .clean { color: light-dark(#14733f, #5fd394); }`);

function valueCell(value: Shown | undefined): Html {
  if (!value) return html`<td><i>${value === undefined ? 'absent' : value === null ? 'NULL' : 'empty'}</i>`;
  return html`<td><code class="value">${value.slice(0, VALUE_LENGTH)}</code>${value.length > VALUE_LENGTH && '…'}`;
}

function findingRows({ status, label, memberLabel, fields, reason, ttlMs }: Finding): Html {
  const lines = Math.max(1, fields.length);
  const expiry = ttlMs === null ? 'never' : ttlMs !== undefined && `${count(Math.ceil(ttlMs / 1000))} s`;
  const [first, ...rest] = fields.map(
    ({ field, redis, sql }) => html`<td><code>${field}</code>${valueCell(redis)}${valueCell(sql)}`,
  );
  return html`<tr><td rowspan="${lines}">${STATUS_WORDS[status]}<td rowspan="${lines}"><code>${label}${memberLabel !== undefined && ` ${memberLabel}`}</code>
${first ?? html`<td colspan="3" class="dim">${reason}`}<td rowspan="${lines}">${expiry}${rest.map((cells) => html`<tr>${cells}`)}\n`;
}

function section({
  bound: { mapping, redis, table },
  counts,
  patterns,
  notes,
  findings,
  complete,
}: ReportSection): Html {
  const { key, member, truth } = mapping.settings;
  const drift = driftCount(counts);
  const tally = Object.entries(STATUS_WORDS).flatMap(([status, word]) => {
    const number = counts[status as keyof Counts];
    return number > 0 ? `${count(number)} ${word}` : [];
  });
  const shown = findings.slice(0, REPORTED_FINDINGS);
  const remarks = [
    !complete && 'The comparison did not finish, so there may be more.',
    patterns.byColumn.length > 0 &&
      `By field: ${patterns.byColumn.map((field) => `${field.column} ${count(field.count)}`).join(', ')}.`,
    patterns.neverExpire > 0 && `Stale with no expiry: ${count(patterns.neverExpire)}.`,
    ...patterns.timeShifts.map(
      ({ column, timezone }) => `Every difference in ${column} would be explained by timezone: ${timezone}.`,
    ),
    ...notes,
    shown.length < drift && `${count(shown.length)} records are listed.`,
  ];
  return html`<h2>${mapping.name}</h2>
<p><code class="redis">${key}${member && ` ${member}`}</code> on ${redis.label} against <code class="sql">${table.info.name}</code> on ${table.sql.label}.
${truth && `${truth === 'sql' ? 'MySQL' : 'Redis'} is the truth.`}
<p><b class="${drift === 0 && complete ? 'clean' : 'drift'}">Drift: ${count(drift)}</b> <span class="dim">${tally.join(', ')}</span>
${remarks.map((remark) => remark && html`<p>${remark}`)}
${shown.length > 0 && html`<table><thead><tr><th>Status<th>Key<th>Field<th class="redis">Redis<th class="sql">MySQL<th>Expires in<tbody>\n${shown.map(findingRows)}</table>`}\n`;
}

/** One file to attach to a ticket. It runs no script and loads nothing. */
export const driftReport = (sections: ReportSection[], comparedAt: number): string =>
  html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Drift report</title>
<style>${STYLE}</style>
<main>
<h1>Drift report</h1>
<p class="dim">Compared by Keyrow at ${new Date(comparedAt).toISOString().slice(0, 19).replace('T', ' ')} UTC.
${sections.map(section)}</main>
</html>
`.text;
