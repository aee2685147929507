import { type Bytes, joinBytes, utf8 } from '../../../shared/bytes.ts';
import { KeyrowError } from '../../../shared/errors.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { IdSpelling } from './id-spelling.ts';

/** Cells of a mapping's id columns, in their order. */
export type Id = Bytes[];

export interface Placeholder {
  /** Which id column. */
  position: number;
  spelling: IdSpelling;
}

const TOKEN = /\{\{|\}\}|\{([^{}:]+)(?::([^{}]+))?\}|[{}]|[^{}]+/g;
/** Bounds the search for ways to split a key, which a key full of separators would make huge. */
const MAX_STEPS = 5000;

export const escapeGlob = (text: Bytes): Bytes => text.replace(/[*?[\]\\]/g, '\\$&') as Bytes;

/** The fixed text that a template begins with, which needs no table to tell. */
export const prefixOf = (source: string): Bytes => utf8(source.replace(/[{}].*/s, ''));

/** Fixed text around placeholders: `texts[0]`, `placeholders[0]`, `texts[1]`, and so on to the last text. */
export class Template {
  readonly texts: Bytes[] = [];
  readonly placeholders: Placeholder[] = [];

  constructor(source: string, resolve: (column: string, format?: string) => Placeholder) {
    let text = '';
    for (const [token, column, format] of source.matchAll(TOKEN)) {
      if (token === '{' || token === '}') {
        throw new KeyrowError('invalid', msg('mapping.strayBrace', { source, token }));
      }
      if (column === undefined) text += token === '{{' || token === '}}' ? token.slice(1) : token;
      else {
        this.texts.push(utf8(text));
        this.placeholders.push(resolve(column.trim(), format));
        text = '';
      }
    }
    this.texts.push(utf8(text));
  }

  /** Matches whatever fits the fixed text. */
  get glob(): Bytes {
    return this.texts.map(escapeGlob).join('*') as Bytes;
  }

  fits(text: Bytes): boolean {
    const { texts } = this;
    if (texts.length === 1) return text === texts[0];
    let at = 0;
    for (let index = 0; index < texts.length; index++) {
      const fixed = texts[index] as Bytes;
      if (fixed === '') continue;
      const found = index === 0 ? 0 : index === texts.length - 1 ? text.length - fixed.length : text.indexOf(fixed, at);
      if (found < at || !text.startsWith(fixed, found)) return false;
      at = found + fixed.length;
    }
    return true;
  }

  spell(id: readonly (Bytes | null)[]): Bytes | undefined {
    let text: string = this.texts[0] ?? '';
    for (let index = 0; index < this.placeholders.length; index++) {
      const { position, spelling } = this.placeholders[index] as Placeholder;
      const cell = id[position];
      const spelled = cell === null || cell === undefined ? undefined : spelling.spell(cell);
      if (spelled === undefined) return undefined;
      text += spelled + this.texts[index + 1];
    }
    return text as Bytes;
  }

  /** Every way to complete `known` so that it spells `text`. There are several where an id can hold the fixed text. */
  parse(text: Bytes, known: Id = []): Id[] {
    const [prefix = joinBytes()] = this.texts;
    if (!text.startsWith(prefix)) return [];
    const found: Id[] = [];
    let steps = 0;
    const extend = (index: number, at: number, id: Id): void => {
      const placeholder = this.placeholders[index];
      const after = this.texts[index + 1];
      if (!placeholder || after === undefined) {
        if (at === text.length) found.push(id);
        return;
      }
      const last = text.length - after.length;
      const first = index === this.placeholders.length - 1 ? Math.max(at, last) : at;
      for (let end = first; end <= last && steps < MAX_STEPS; end++) {
        if (!text.startsWith(after, end)) continue;
        steps++;
        const cell = placeholder.spelling.parse(text.slice(at, end) as Bytes);
        if (cell === undefined || (id[placeholder.position] ?? cell) !== cell) continue;
        const longer = id.slice();
        longer[placeholder.position] = cell;
        extend(index + 1, end + after.length, longer);
      }
    };
    extend(0, prefix.length, known);
    return found;
  }
}
