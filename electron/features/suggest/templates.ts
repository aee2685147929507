import { utf8 } from '../../../shared/bytes.ts';
import type { ColumnInfo, TableInfo } from '../../../shared/tables.ts';
import { findColumn } from '../../model/mapping/columns.ts';
import { formatsReading } from '../../model/mapping/id-spelling.ts';
import { kindOf } from '../../model/mapping/types/kinds.ts';
import { affixesOf, type Family } from './families.ts';
import { ID_RUN } from './name-sample.ts';
import { largestFirst, MOSTLY, mostly } from './tally.ts';

/** Fixed text, or the texts that were seen in a variable place. */
type Part = string | string[];
/** The parts of a key, and of its member if it has one. */
export type Reading = Part[][];

const MAX_READINGS = 8;
const MAX_ID_COLUMNS = 4;
const DATE_FORMATS: [RegExp, string][] = [
  [/^\d{8}$/, ':yyyyMMdd'],
  [/^\d{10}$/, ':yyyyMMddHH'],
  [/^\d{12}$/, ':yyyyMMddHHmm'],
  [/^\d{6}$/, ':yyyyMM'],
  [/^\d{4}-\d\d$/, ':yyyy-MM'],
  [/^\d{4}-\d\d-\d\d$/, ':yyyy-MM-dd'],
];

/** `p7` is either `p` and the id 7, or an id as a whole. */
function waysToRead(texts: string[]): Part[][] {
  const split = texts.map((text) => text.split(ID_RUN));
  const [[fixed, alike] = ['', []]] = largestFirst(split, (runs) => runs.filter((_, at) => at % 2 === 0).join('\0'));
  const [model = []] = alike;
  if (model.length < 3 || fixed === '\0' || alike.length < MOSTLY * texts.length) return [[texts]];
  return [model.map((run, at) => (at % 2 ? alike.map((runs) => runs[at] ?? '') : run)), [texts]];
}

/** `eu-7` may be two columns. Numbers alone are already told apart by `waysToRead`. */
function joinedWords(texts: string[]): Part[][] {
  const split = texts.map((text) => text.split(/([-_.])/));
  const [[, alike] = ['', []]] = largestFirst(split, (runs) => runs.filter((_, at) => at % 2).join(''));
  const parts = alike[0]?.map((run, at): Part => (at % 2 ? run : alike.map((runs) => runs[at] ?? ''))) ?? [];
  const varying = parts.filter((part) => typeof part !== 'string').filter((seen) => new Set(seen).size > 1);
  const hasWord = varying.some((seen) => seen.some((text) => /\D/.test(text)));
  const fits = varying.length > 1 && varying.length <= MAX_ID_COLUMNS && alike.length >= MOSTLY * texts.length;
  return fits && hasWord ? [parts] : [];
}

/** `course.intro-to-art` is fixed text and an id, though no number shows where the id begins. */
function withinAffixes(texts: string[]): Part[][] {
  const [prefix, suffix] = affixesOf(texts);
  const inner = texts.map((text) => text.slice(prefix.length, text.length - suffix.length));
  return (prefix || suffix) && inner.some((text) => /\D/.test(text)) && !inner.includes('')
    ? [[prefix, inner, suffix]]
    : [];
}

const combine = <Item>(choices: Item[][][]): Item[][] =>
  choices.reduce<Item[][]>(
    (starts, ways) => starts.flatMap((start) => ways.map((way) => [...start, ...way])).slice(0, MAX_READINGS),
    [[]],
  );

const partsOf = ({ pieces, names }: Family): Part[][] =>
  combine(
    pieces.map((piece, at) => {
      if (piece !== undefined) return [[piece]];
      const texts = names.map((name) => name.pieces[at] ?? '');
      return [...waysToRead(texts), ...joinedWords(texts), ...withinAffixes(texts)];
    }),
  );

export const readingsOf = (families: Family[]): Reading[] =>
  combine(families.map((family) => partsOf(family).map((parts) => [parts])));

/** The ways in which `texts` may spell a column, the plain one first. */
function placeholders(column: ColumnInfo, texts: string[]): string[] {
  const kind = kindOf(column);
  const few = texts.slice(0, 10);
  const are = (pattern: RegExp) => mostly(few, (text) => pattern.test(text));
  if (/[{}:]/.test(column.name) || (kind === 'integer' && !are(/^-?\d+$/))) return [];
  if (['integer', 'text', 'binary', 'decimal'].includes(kind)) {
    const others = formatsReading(
      column,
      few.map((text) => utf8(text)),
    );
    return [`{${column.name}}`, ...others.map((format) => `{${column.name}:${format}}`)];
  }
  const format = ['date', 'datetime', 'timestamp'].includes(kind)
    ? DATE_FORMATS.find(([shape]) => are(shape))
    : undefined;
  return format ? [`{${column.name}${kind === 'date' && format[1] === ':yyyy-MM-dd' ? '' : format[1]}}`] : [];
}

const escapeBraces = (text: string) => text.replace(/[{}]/g, '$&$&');

/** Every way to put each column in one variable place. A place that never varied may stay as fixed text. */
function* fill([part, ...rest]: Part[], columns: ColumnInfo[]): Generator<string[]> {
  if (part === undefined) {
    if (columns.length === 0) yield [];
    return;
  }
  const texts = typeof part === 'string' ? [part] : part;
  if (texts.every((text) => text === texts[0])) {
    for (const after of fill(rest, columns)) yield [escapeBraces(texts[0] ?? ''), ...after];
  }
  for (const column of typeof part === 'string' ? [] : columns) {
    const others = columns.filter((other) => other !== column);
    for (const text of placeholders(column, texts)) for (const after of fill(rest, others)) yield [text, ...after];
  }
}

/** The templates that spell these names from one of the choices of columns. */
export function* templatesOver(
  readings: Reading[],
  choices: ColumnInfo[][],
): Generator<{ key: string; member?: string }> {
  for (const columns of choices) {
    for (const [key = [], member] of readings) {
      for (const filled of fill([...key, ...(member ?? [])], columns)) {
        const memberText = filled.slice(key.length).join('');
        yield { key: filled.slice(0, key.length).join(''), ...(member && { member: memberText }) };
      }
    }
  }
}

/** Those over one of the table's unique keys. */
export const templatesFor = (readings: Reading[], table: TableInfo) =>
  templatesOver(
    readings,
    table.uniqueKeys
      .filter((names) => names.length <= MAX_ID_COLUMNS)
      .map((names) => names.map((name) => findColumn(table, name))),
  );

/** The template of `rows: any`. */
export function anyTemplate(family: Family): string {
  const [parts = []] = partsOf(family);
  const isFixed = (part: Part) =>
    typeof part === 'string' || (part.length > 1 && part.every((text) => text === part[0]));
  return parts
    .map((part) => (isFixed(part) ? escapeBraces(typeof part === 'string' ? part : (part[0] ?? '')) : '{*}'))
    .join('');
}
