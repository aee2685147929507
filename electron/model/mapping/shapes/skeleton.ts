import { LosslessNumber } from 'lossless-json';
import { type Bytes, textOf } from '../../../../shared/bytes.ts';
import { attempt } from '../../codecs/codec.ts';
import { parseJson } from '../../codecs/json.ts';
import type { Binding, Bindings } from '../bindings.ts';
import type { ColumnKind } from '../types/kinds.ts';
import type { Opened, Row } from './shape.ts';

const STRING = String.raw`"[^"\\\x00-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\x00-\x1f]*)*"`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?`;
/** With Jackson's `[2026,1,31]`, whose length varies. */
const SCALAR = String.raw`${STRING}|${NUMBER}|true|false|null|\[(?:0|[1-9]\d*)(?:,(?:0|[1-9]\d*))+\]`;
/** Member names and class names belong to the structure; the one group takes a value. */
const TOKEN = new RegExp(String.raw`"@class"\s*:\s*${STRING}|${STRING}\s*:|\[\s*"[\w$[;]+\.[\w$.;]+"|(${SCALAR})`, 'g');

const READS_TEXT = new Set<ColumnKind>(['integer', 'decimal', 'float', 'datetime', 'timestamp', 'date']);

const MAX_LENGTH = 20_000;
const MAX_VALUES = 200;
const MAX_SKELETONS = 6;
const MAX_ATTEMPTS = 30;

interface Skeleton {
  pattern: RegExp;
  /** For each binding, the group that takes its value; undefined where documents of this structure lack it. */
  groups: (number | undefined)[];
  unmapped: string[];
}

const escapeRegExp = (text: string) =>
  text.replace(/[^\w":,]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

function equalsCell(
  { kind, type, optional }: Binding,
  token: Bytes | undefined,
  cell: Bytes | null | undefined,
): boolean {
  if (token === undefined || token === 'null') return cell === null || (optional && token === undefined);
  if (cell === null || cell === undefined) return false;
  if (token[0] !== '"') {
    if (token === cell) return true;
    // These kinds read a number or a boolean just as they read its text, so it need not be parsed.
    if (READS_TEXT.has(kind)) return type.match({ value: token, bare: false }, cell) !== undefined;
  } else if (kind === 'text' && token.length === cell.length + 2 && token.startsWith(cell, 1) && !cell.includes('\\'))
    return true;
  const text = textOf(token);
  return text !== undefined && type.match({ value: parseJson(text), bare: false }, cell) !== undefined;
}

/**
 * An application writes its documents in one or two structures, with only the values changing. Each structure that is met
 * becomes a regular expression, which picks the values out several times faster than a parser builds a tree. It only ever
 * confirms equality: any other document takes the full path.
 */
export class Skeletons {
  readonly #bindings: Bindings;
  readonly #open: (stored: Bytes) => Opened;
  readonly #known: Skeleton[] = [];
  #attempts = 0;

  constructor(bindings: Bindings, open: (stored: Bytes) => Opened) {
    this.#bindings = bindings;
    this.#open = open;
  }

  /** As `Shape.confirmEqual`. */
  confirm(stored: Bytes, row: Row): readonly string[] | undefined {
    if (stored.length > MAX_LENGTH) return undefined;
    for (const { pattern, groups, unmapped } of this.#known) {
      const tokens = pattern.exec(stored) as Bytes[] | null;
      if (!tokens) continue;
      const isEqual = (binding: Binding, at: number) =>
        equalsCell(binding, tokens[groups[at] ?? -1], row[binding.position]);
      return this.#bindings.all.every(isEqual) ? unmapped : undefined;
    }
    if (this.#known.length < MAX_SKELETONS && this.#attempts++ < MAX_ATTEMPTS) this.#learn(stored);
    return undefined;
  }

  /** Numbers the values and opens the result in the ordinary way, so each column tells which value is its own. */
  #learn(stored: Bytes): void {
    if (stored[0] !== '{' && stored[0] !== '[') return;
    const structure: string[] = [];
    let end = 0;
    for (const { 1: value, index } of stored.matchAll(TOKEN)) {
      if (value === undefined) continue;
      structure.push(stored.slice(end, index));
      end = index + value.length;
    }
    if (structure.push(stored.slice(end)) > MAX_VALUES) return;

    const numbered = structure.map((text, at) => (at === 0 ? text : `${at}${text}`)).join('') as Bytes;
    // What a wrapper means may depend on its values, as with Go's `Valid`.
    const opened = attempt(() => (this.#open(stored).isWrapped ? undefined : this.#open(numbered)));
    const values = this.#bindings.all.map((binding) => opened?.slots.get(binding)?.held.value);
    if (!opened || opened.isNull || opened.isWrapped) return;
    if (!values.every((value) => value === undefined || value instanceof LosslessNumber)) return;
    const pattern = new RegExp(`^${structure.map(escapeRegExp).join(`(${SCALAR})`)}$`);
    const groups = values.map((value) => value && Number(value.value));
    this.#known.push({ pattern, groups, unmapped: this.#bindings.unmapped(opened.extras) });
  }
}
