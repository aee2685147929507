import { type Bytes, fromArray, textOf, utf8 } from '../../../shared/bytes.ts';
import { msg } from '../../../shared/messages/message.ts';
import type { MappingSettings } from '../../../shared/settings/mapping.ts';
import { DecodeError } from '../codecs/codec.ts';
import { guess, isReadable } from '../codecs/decode.ts';
import type { Binding } from './bindings.ts';
import type { Slot } from './shapes/shape.ts';

/** Serializers begin with a tag or a length. Text may begin with white space, or with a terminal's `ESC [`. */
const BINARY_START = /^\n?[^\P{Cc}\t\n\r](?!\[)/u;
const PHP_SCALAR = /^(?:s:\d+:".*"|[idb]:[^;]+|N);$/s;

function looksSerialized(bytes: Bytes, { kind, column }: Binding): boolean {
  const text = textOf(bytes);
  if (isReadable(bytes)) return PHP_SCALAR.test(bytes);
  if (kind !== 'text' || guess(bytes).encoding !== 'text') return true;
  return text === undefined
    ? column.charset !== 'latin1' || /[^ -~\xa0-\xff\t\n\r]/.test(bytes)
    : BINARY_START.test(text);
}

/**
 * Throws `DecodeError` if a value that is not its cell's is in some encoding, rather than the column's text or number:
 * it must be neither saved nor replaced. A column may itself hold such bytes, which its cell then shows.
 */
export function assertDecoded(
  slot: Slot | undefined,
  binding: Binding,
  cell: Bytes | null,
  { encoding }: MappingSettings,
): void {
  if (!slot || binding.kind === 'binary' || binding.column.type.variant === 'bit') return;
  const { value, bare } = slot.held;
  const isUndeclared = typeof value === 'string' && bare && !encoding?.value?.endsWith('text');
  const bytes = value instanceof Uint8Array ? fromArray(value) : isUndeclared ? utf8(value) : undefined;
  if (bytes === undefined || !looksSerialized(bytes, binding) || (cell && looksSerialized(cell, binding))) return;
  throw new DecodeError(msg('mapping.notTextOrNumber'));
}
