import { isDeepStrictEqual } from 'node:util';
import { type Bytes, showBytes, textOf, utf8 } from '../../../../shared/bytes.ts';
import { KeyrowError } from '../../../../shared/errors.ts';
import type { DecodedValue } from '../../../../shared/keys/values.ts';
import { type Message, msg } from '../../../../shared/messages/message.ts';
import { attempt, type Content } from '../../../model/codecs/codec.ts';
import { decode, guess } from '../../../model/codecs/decode.ts';
import { encode } from '../../../model/codecs/encode.ts';
import { parseJson, stringifyJson } from '../../../model/codecs/json.ts';
import { EDITABLE_BYTES } from './values.ts';

/** A serializer's string is edited as it stands; anything else that it holds, as JSON. */
const isStructured = (content: Content): boolean => content.kind === 'value' && typeof content.value !== 'string';

function textFor(content: Content): string {
  if (content.kind === 'bytes') return showBytes(content.bytes);
  return typeof content.value === 'string' ? content.value : stringifyJson(content.value, 2);
}

function contentFor(text: string, like: Content): Content {
  if (like.kind === 'bytes') return { kind: 'bytes', bytes: utf8(text) };
  return { kind: 'value', value: isStructured(like) ? parseJson(text) : text };
}

/** Editing is offered only if the text, left as it is, would be written back as the very same content. */
function whyReadOnly(bytes: Bytes, content: Content, encoding: string, text: string): Message | undefined {
  if (text.length > EDITABLE_BYTES) return msg('keys.onlyStartValueShown');
  if (content.kind === 'bytes' && textOf(content.bytes) === undefined) return msg('keys.insideNotText');
  const again = attempt(() => encode(contentFor(text, content), encoding, bytes));
  if (again !== undefined && isDeepStrictEqual(decode(again, encoding).content, content)) return undefined;
  return msg('keys.cannotWriteValueBack', { encoding });
}

export function decodeValue(bytes: Bytes, wanted?: string): DecodedValue | null {
  const { content, encoding } = wanted === undefined ? guess(bytes) : decode(bytes, wanted);
  if (encoding === 'text') return null;
  const text = textFor(content);
  const readOnly = whyReadOnly(bytes, content, encoding, text);
  return { encoding, text: text.slice(0, EDITABLE_BYTES), structured: isStructured(content), readOnly };
}

export function encodeValue(text: string, encoding: string, before: Bytes): Bytes {
  const bytes = encode(contentFor(text, decode(before, encoding).content), encoding, before);
  if (bytes !== undefined) return bytes;
  throw new KeyrowError('invalid', msg('keys.cannotWrittenTypesValueNow', { encoding }));
}
