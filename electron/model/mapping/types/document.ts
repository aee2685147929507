import { type Bytes, showBytes, utf8 } from '../../../../shared/bytes.ts';
import { msg } from '../../../../shared/messages/message.ts';
import { attempt, type Value } from '../../codecs/codec.ts';
import { parseJson, stringifyJson } from '../../codecs/json.ts';
import { sameDocument, withoutTypes } from '../documents.ts';
import type { RedisValue } from '../held.ts';
import { type ColumnType, unfit } from './column-type.ts';

const parsed = (text: string): Value | undefined => attempt(() => parseJson(text));

/** An entity that keeps a JSON column as a string caches it as one, inside its own document. */
const isQuotedDocument = (value: Value | undefined): value is string =>
  typeof value === 'string' && /^\s*[[{]/.test(value) && parsed(value) !== undefined;

export const cellDocument = (cell: Bytes): Value | undefined => parsed(showBytes(cell));

/** Undefined if the value should be JSON text and is not. */
export function heldDocument({ value, bare }: RedisValue): Value | undefined {
  if (value instanceof Uint8Array) return undefined;
  return typeof value === 'string' && (bare || isQuotedDocument(value)) ? parsed(value) : value;
}

export function documentType(): ColumnType {
  return {
    match(held, cell) {
      if (typeof held.value === 'string' && utf8(held.value) === cell) return 'document';
      const expected = cellDocument(cell);
      const actual = heldDocument(held);
      if (expected === undefined || actual === undefined) return undefined;
      const isSame =
        sameDocument(actual, expected) ||
        sameDocument(withoutTypes(actual), expected) ||
        (!held.bare && held.value === expected);
      return isSame ? 'document' : undefined;
    },
    toCell(held) {
      const document = heldDocument(held);
      if (document === undefined) throw unfit(msg('mapping.isNotJson'));
      return utf8(stringifyJson(held.bare ? document : withoutTypes(document)));
    },
    spell(cell, { examples, bare }) {
      const [example = null] = examples;
      const document = cellDocument(cell);
      const isStructure = document instanceof Map || Array.isArray(document);
      if (bare || (isQuotedDocument(example) && isStructure)) return showBytes(cell);
      // The column does not say which class each nested object is, and the application needs to be told.
      return sameDocument(example, withoutTypes(example)) ? document : undefined;
    },
    show: showBytes,
  };
}
