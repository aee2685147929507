import type { TableInfo } from '../../../shared/tables.ts';
import { looseName } from '../../model/mapping/columns.ts';
import type { Source } from './sources.ts';
import { countOf } from './tally.ts';

const singular = (word: string) => word.replace(/ies$/, 'y').replace(/(?:es|e|s)$/, '');
export const stem = (name: string): string => singular(looseName(name));

/** The words of a name such as `unitPrice` or `unit_price`, in lower case. */
export const wordsIn = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter(Boolean);

/** The stems of a name's words, alone and two in a row. */
export function stemsIn(name: string): Set<string> {
  const words = wordsIn(name);
  const phrases = [...words, ...words.map((word, at) => `${words[at - 1] ?? ''}${word}`)];
  return new Set(phrases.map(stem).filter((word) => /\p{L}/u.test(word)));
}

/** The stems of what a source's names say in their fixed text, alone and two in a row. */
export function wordsOf({ key, member }: Source): Set<string> {
  const segments = [key, member].flatMap((family) =>
    (family?.pieces ?? []).map((piece, at) => piece ?? family?.names[0]?.pieces[at]?.match(/^(.*\D)\d+$/)?.[1] ?? ''),
  );
  return new Set([...segments.map(stem).filter((word) => /\p{L}/u.test(word)), ...stemsIn(segments.join(' '))]);
}

export const isNamedBy = (words: Set<string>, name: string): boolean => words.has(stem(name));

/** A table's names, prepared once for the many sources that are held against it. */
export class TableNames {
  readonly table: TableInfo;
  readonly #stem: string;
  readonly #lastWord: string;
  readonly #columns: Set<string>;

  constructor(table: TableInfo) {
    this.table = table;
    this.#stem = stem(table.name);
    this.#lastWord = stem(
      wordsIn(table.name).findLast((word) => !/^(?:tbl?|t|m|mst|master|info|data)$/.test(word)) ?? table.name,
    );
    this.#columns = new Set(table.columns.map((column) => stem(column.name)));
  }

  /** Whether the words have its name, or its last word, as in `tb_user` or `shop_product`. */
  isNamedBy(words: Set<string>): boolean {
    return words.has(this.#stem) || words.has(this.#lastWord);
  }

  /** How much the names alone suggest this table. It only decides which tables are tried first. */
  likeness(words: Set<string>, fieldStems: string[]): number {
    const byTable = words.has(this.#stem) ? 4 + this.#stem.length / 100 : words.has(this.#lastWord) ? 2 : 0;
    const byColumn = [...words].some((word) => this.#columns.has(word)) ? 1 : 0;
    const shared = countOf(fieldStems, (field) => this.#columns.has(field));
    return byTable + byColumn + (4 * shared) / Math.max(fieldStems.length, this.#columns.size);
  }
}

export const stemsOf = (fields: Iterable<string>): string[] => [...new Set(Array.from(fields, stem))];
