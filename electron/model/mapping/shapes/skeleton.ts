import { LosslessNumber } from 'lossless-json';
import { itemAt } from '../../../../shared/batches.ts';
import { type Bytes, textOf } from '../../../../shared/bytes.ts';
import type { ColumnKind } from '../../../../shared/tables.ts';
import { attempt } from '../../codecs/codec.ts';
import { parseJson } from '../../codecs/json.ts';
import type { Binding, Bindings } from '../bindings.ts';
import { memberPath } from '../related-items.ts';
import { openItems } from './items.ts';
import type { Opened, Row } from './shape.ts';

const PLAIN_TEXT = String.raw`[^"\\\x00-\x1f]*`;
const STRING = String.raw`"${PLAIN_TEXT}(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})${PLAIN_TEXT})*"`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;
/** With Jackson's `[2026,1,31]`, whose length varies. */
const SCALAR = String.raw`${STRING}|${NUMBER}|true|false|null|\[(?:0|[1-9]\d*)(?:,(?:0|[1-9]\d*))+\]`;
/** Member names and class names belong to the structure; the one group takes a value. */
const TOKEN = new RegExp(String.raw`"@class"\s*:\s*${STRING}|${STRING}\s*:|\[\s*"[\w$[;]+\.[\w$.;]+"|(${SCALAR})`, 'g');

const READS_TEXT = new Set<ColumnKind>(['integer', 'decimal', 'float', 'datetime', 'timestamp', 'date']);

const MAX_LENGTH = 20_000;
const MAX_GROUPS = 1000;
/** For each shape of rows. */
const MAX_SKELETONS = 4;
const MAX_ATTEMPTS = 20;
const MAX_SHAPES = 300;

/** Which groups of a pattern take the values of one row, and of the rows related to it. */
interface Places {
  /** `group` is 0 where documents of this structure lack the value. If it takes nothing, the one before it has. */
  values: { binding: Binding; group: number }[];
  /** For each relation, its items in the order of their rows. */
  related: Places[][];
}

interface Skeleton {
  pattern: RegExp;
  places: Places;
  unmapped: string[];
}

const escapeRegExp = (text: string) =>
  text.replace(/[^\w":,]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** For a string without escapes, given without its quotes. */
function isSameText({ kind, type }: Binding, content: Bytes, cell: Bytes): boolean {
  if (content === cell && (kind === 'text' || kind === 'integer' || kind === 'decimal')) return true;
  const value = textOf(content);
  return value !== undefined && type.match({ value, bare: false }, cell) !== undefined;
}

function isSameToken({ kind, type }: Binding, token: Bytes, cell: Bytes): boolean {
  // These kinds read a number or a boolean just as they read its text, so it need not be parsed.
  if (READS_TEXT.has(kind) && token[0] !== '"' && token[0] !== '[')
    return type.match({ value: token, bare: false }, cell) !== undefined;
  const text = textOf(token);
  return text !== undefined && type.match({ value: parseJson(text), bare: false }, cell) !== undefined;
}

function areEqual({ values, related }: Places, tokens: (Bytes | undefined)[], row: Row): boolean {
  for (let at = 0; at < values.length; at++) {
    const { binding, group } = values[at] as Places['values'][number];
    const cell = row[binding.position] ?? null;
    const token = tokens[group];
    if (group === 0) {
      if (cell !== null && !binding.optional) return false;
    } else if (token === 'null' || cell === null) {
      if (token !== 'null' || cell !== null) return false;
    } else if (token === undefined) {
      if (!isSameText(binding, tokens[group - 1] as Bytes, cell)) return false;
    } else if (!(token === cell && token[0] !== '"') && !isSameToken(binding, token, cell)) return false;
  }
  for (let at = 0; at < related.length; at++) {
    const items = related[at] as Places[];
    const rows = row.related?.[at] as Row[];
    for (let index = 0; index < items.length; index++) {
      if (!areEqual(items[index] as Places, tokens, rows[index] as Row)) return false;
    }
  }
  return true;
}

/** How many rows each relation has, at every depth. */
function shapeOf({ related }: Row): string {
  let shape = '';
  for (const rows of related ?? []) {
    shape += `(${rows.length}`;
    if (rows[0]?.related) for (const row of rows) shape += shapeOf(row);
  }
  return shape;
}

/** Undefined unless every compared value is one of the numbers put in, and every list has an item for each row. */
function placesIn(
  bindings: Bindings,
  opened: Opened,
  row: Row,
  path: string,
  unmapped: Set<string>,
): Places | undefined {
  const values = bindings.all.map((binding) => opened.slots.get(binding)?.held.value);
  const isPlain = !opened.isNull && !opened.isWrapped && !opened.isPartial && !bindings.all.some(({ codes }) => codes);
  if (!isPlain || !values.every((value) => value === undefined || value instanceof LosslessNumber)) return undefined;
  for (const name of bindings.unmapped(opened.extras)) unmapped.add(memberPath(path, name));
  const related = bindings.relations.map((relation, at) => {
    if (!relation.isMember) return [];
    const [member, rows = []] = [opened.related?.get(relation), row.related?.[at]];
    const { byItemIds, limit = Infinity } = relation.join;
    const isStructure = member instanceof Map || Array.isArray(member);
    const items = isStructure && !byItemIds && rows.length <= limit ? openItems(relation, member) : undefined;
    if (items?.length !== rows.length) return [undefined];
    const own = `${memberPath(path, relation.name)}${relation.kind === 'many' ? '[]' : ''}`;
    return items.map((item, index) => placesIn(relation.bindings, item, itemAt(rows, index), own, unmapped));
  });
  if (!related.every((items) => items.every((places) => places !== undefined))) return undefined;
  return {
    values: bindings.all.map((binding, at) => ({ binding, group: Number(values[at]?.value ?? 0) })),
    related: related as Places[][],
  };
}

/**
 * An application writes its documents in few structures, with only the values and the lengths of lists changing. Each
 * structure that is met becomes a regular expression, which picks the values out several times faster than a parser builds
 * a tree. It only ever confirms equality, of items in the order of their rows: any other document takes the full path.
 */
export class Skeletons {
  readonly #bindings: Bindings;
  readonly #open: (stored: Bytes) => Opened;
  readonly #byShape = new Map<string, { known: Skeleton[]; attempts: number }>();

  constructor(bindings: Bindings, open: (stored: Bytes) => Opened) {
    this.#bindings = bindings;
    this.#open = open;
  }

  /** As `Shape.confirmEqual`. */
  confirm(stored: Bytes, row: Row): readonly string[] | undefined {
    if (stored.length > MAX_LENGTH) return undefined;
    const shape = shapeOf(row);
    const alike = this.#byShape.get(shape) ?? { known: [], attempts: 0 };
    for (const { pattern, places, unmapped } of alike.known) {
      const tokens = pattern.exec(stored) as Bytes[] | null;
      if (tokens) return areEqual(places, tokens, row) ? unmapped : undefined;
    }
    if (this.#byShape.size < MAX_SHAPES) this.#byShape.set(shape, alike);
    // Compiling pays only for a shape that recurs.
    const isWorthIt = alike.known.length < MAX_SKELETONS && ++alike.attempts > 1 && alike.attempts <= MAX_ATTEMPTS;
    const learned = isWorthIt ? attempt(() => this.#learn(stored, row)) : undefined;
    if (learned) alike.known.push(learned);
    return undefined;
  }

  /** Numbers the values and opens the result in the ordinary way, so each column tells which value is its own. */
  #learn(stored: Bytes, row: Row): Skeleton | undefined {
    if (stored[0] !== '{' && stored[0] !== '[') return undefined;
    let [source, numbered, end, group] = ['', '', 0, 0];
    for (const { 1: value, index } of stored.matchAll(TOKEN)) {
      if (value === undefined) continue;
      const [structure, isString] = [stored.slice(end, index), value[0] === '"'];
      group += isString ? 2 : 1;
      source += `${escapeRegExp(structure)}(?:${isString ? `"(${PLAIN_TEXT})"|` : ''}(${SCALAR}))`;
      numbered += structure + group;
      end = index + value.length;
    }
    // What a wrapper means may depend on its values, as with Go's `Valid`.
    if (group > MAX_GROUPS || this.#open(stored).isWrapped) return undefined;

    const unmapped = new Set<string>();
    const places = placesIn(this.#bindings, this.#open((numbered + stored.slice(end)) as Bytes), row, '', unmapped);
    source = `^${source}${escapeRegExp(stored.slice(end))}$`;
    return places && { pattern: new RegExp(source), places, unmapped: [...unmapped] };
  }
}
