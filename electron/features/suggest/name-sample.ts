import { type Bytes, textOf } from '../../../shared/bytes.ts';
import { guess } from '../../model/codecs/decode.ts';
import { scalarText } from '../../model/mapping/held.ts';

/** How many records stand for a family of keys. */
export const SAMPLE_SIZE = 200;
const MAX_SHAPES = 30_000;
const MAX_SIBLINGS = 1000;
const MAX_LENGTH = 300;

/** In a shape, stands for something that looks like an id. */
export const ID = '\0';
/** An id inside a longer word: a UUID, a day or a number. */
export const ID_RUN = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\d{4}-\d\d-\d\d|\d+)/i;
const LAST_ID_RUN = new RegExp(`${ID_RUN.source}(?=\\D*$)`, 'i');
const WHOLE_ID = new RegExp(`^(?:-?${ID_RUN.source}|(?=.*\\d)(?:[\\da-f]{6,}|[\\da-z]{20,})|.+@.+\\..+)$`, 'i');
const SEPARATOR = /([:/|#{}]+)/;
const PRINTABLE = /^[ -~]*$/;

/** A key, a hash field or a sorted-set member. */
export interface Name {
  raw: Bytes;
  /** Its text: segments, with the separators between them at the odd places. */
  pieces: string[];
}

/** Names that are alike but for their ids. */
export interface Shape {
  chain: string;
  pieces: string[];
  count: number;
  names: Name[];
}

function readName(raw: Bytes): { text: string | undefined; chain: string } {
  if (PRINTABLE.test(raw)) return { text: raw, chain: 'text' };
  const { content, encoding } = guess(raw);
  return { text: content.kind === 'bytes' ? textOf(content.bytes) : scalarText(content.value), chain: encoding };
}

function split(text: string, isKey: boolean): string[] {
  const pieces = text.split(SEPARATOR);
  // `user_ann` has no better separator. In `order_item_7` the number shows where the id is.
  const words = isKey && pieces.length === 1 && /^([a-z]+)([_.-])(\D+)$/i.exec(text);
  return words && !WHOLE_ID.test(text) ? words.slice(1) : pieces;
}

/** Digits within a word count as an id only where nothing else can be one: `v2:product:7` keeps its `v2`. */
function shapeOf(pieces: string[]): string[] {
  const shape = pieces.map((piece, at) => (at % 2 === 0 && WHOLE_ID.test(piece) ? ID : piece));
  const last = shape.findLastIndex((piece) => piece === ID || ID_RUN.test(piece));
  if (last >= 0) shape[last] = shape[last]?.replace(LAST_ID_RUN, ID) ?? ID;
  return shape;
}

/** Keeps the first few names of each shape, in bounded memory. `SCAN` gives names in no order, so those are a fair sample. */
export class NameSample {
  readonly #shapes = new Map<string, Shape>();
  readonly #siblings = new Map<string, number>();
  readonly #ofKeys: boolean;

  constructor(of: 'keys' | 'members') {
    this.#ofKeys = of === 'keys';
  }

  get shapes(): Shape[] {
    return [...this.#shapes.values()];
  }

  add(raw: Bytes): void {
    if (raw.length > MAX_LENGTH) return;
    const { text, chain } = readName(raw);
    if (!text) return;
    const pieces = split(text, this.#ofKeys);
    const shape = this.#shapeFor(chain, shapeOf(pieces));
    if (!shape) return;
    shape.count++;
    if (shape.names.length < SAMPLE_SIZE && !shape.names.some((name) => name.raw === raw)) {
      shape.names.push({ raw, pieces });
    }
  }

  #shapeFor(chain: string, pieces: string[]): Shape | undefined {
    const signature = `${chain} ${pieces.join('')}`;
    const known = this.#shapes.get(signature);
    if (known || this.#shapes.size >= MAX_SHAPES) return known;
    const parent = `${chain} ${pieces.slice(0, -1).join('')}`;
    const siblings = this.#siblings.get(parent) ?? 0;
    // So many different endings are ids, whatever they look like.
    if (siblings >= MAX_SIBLINGS && pieces.at(-1) !== ID) return this.#shapeFor(chain, pieces.with(-1, ID));
    this.#siblings.set(parent, siblings + 1);
    const shape = { chain, pieces, count: 0, names: [] };
    this.#shapes.set(signature, shape);
    return shape;
  }
}
